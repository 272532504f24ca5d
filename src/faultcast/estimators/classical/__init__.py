"""Classical learners that scikit-learn does not give as we need them."""

EXPORTS = {
    "KernelSVM": ".svm",
    "StackedClassifier": ".stacking",
}
