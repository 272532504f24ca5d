"""Classical learners that scikit-learn does not give as we need them."""

EXPORTS = {
    "BestOfClassifier": ".best_of",
    "KernelSVM": ".svm",
    "NearestNeighbours": ".neighbours",
    "PlattClassifier": ".platt",
    "QuadraticDiscriminant": ".discriminant",
    "S3VM": ".s3vm",
    "StackedClassifier": ".stacking",
}
