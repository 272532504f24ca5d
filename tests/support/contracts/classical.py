from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from faultcast import estimators


def _members():
    return [("bayes", GaussianNB()), ("logistic", LogisticRegression())]


QUICK = {
    "StackedClassifier": lambda: estimators.StackedClassifier(_members(), n_folds=2),
}
