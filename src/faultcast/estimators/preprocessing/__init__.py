"""Steps that prepare rows for a learner."""

EXPORTS = {
    "BalancedClassifier": ".balancing",
    "LogScaler": ".log_scaler",
}
