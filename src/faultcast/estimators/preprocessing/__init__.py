"""Steps that prepare rows for a learner."""

EXPORTS = {
    "BalancedClassifier": ".balancing",
    "ColumnNames": ".column_names",
    "LogScaler": ".log_scaler",
}
