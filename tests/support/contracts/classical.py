from sklearn.linear_model import LogisticRegression, RidgeClassifier
from sklearn.naive_bayes import GaussianNB

from faultcast import estimators

MINUS_ONE_IS_UNKNOWN = {
    "check_classifiers_classes": "-1 is no class, as in scikit-learn's SelfTrainingClassifier"
}


def _members():
    return [("bayes", GaussianNB()), ("logistic", LogisticRegression())]


QUICK = {
    "BestOfClassifier": lambda: estimators.BestOfClassifier(_members(), n_folds=2),
    "PlattClassifier": lambda: estimators.PlattClassifier(RidgeClassifier()),
    "StackedClassifier": lambda: estimators.StackedClassifier(_members(), n_folds=2),
}
EXCUSED = {"S3VM": MINUS_ONE_IS_UNKNOWN}
QUICK_RECIPES = {
    "adaboost": {"n_estimators": 10},
    "gradient-boosting": {"n_estimators": 15},
    "stacking": {"among": "logistic-minmax,knn,qda"},
    "best-of": {"among": "svm,knn,ridge"},
}
