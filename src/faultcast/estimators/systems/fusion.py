"""Fuzzy fusion of three ensembles."""

from typing import Any, Self

import numpy as np
from sklearn.naive_bayes import GaussianNB

from faultcast.core.arrays import Floats
from faultcast.estimators.base import TwoClassClassifier, draw_seed, seeded_clone
from faultcast.estimators.classical.stacking import StackedClassifier
from faultcast.estimators.classical.svm import KernelSVM
from faultcast.estimators.ensembles.bagging import BaggedClassifier
from faultcast.estimators.parameters import check_counts
from faultcast.estimators.preprocessing.balancing import balance_rows
from faultcast.estimators.systems.fuzzy import fused_risk
from faultcast.estimators.trees.c45 import C45Classifier

ENSEMBLES = ("bagging", "voting", "stacking")


class FuzzyFusionClassifier(TwoClassClassifier):
    """Bagging, voting and stacking of three classifiers, joined by eight fuzzy rules.

    Bagging is of C4.5. The vote is the mean probability of naive Bayes, a polynomial SVM and
    C4.5. Stacking puts C4.5 on top of the other two. Columns should lie in a unit range. From
    "Data and Ensemble Machine Learning Fusion Based Intelligent Software Defect Prediction
    System".

    Parameters
    ----------
    C, degree
        Of the SVM. The paper gives no degree, and WEKA's default is 1.
    confidence
        Of C4.5's pruning.
    n_estimators
        Trees in the bag.
    n_folds
        Folds that give stacking its held-out probabilities.
    balance
        How the training rows of every fit are balanced, also within those folds.
    random_state
        Seed of the bag, the folds and the balancing.

    Examples
    --------
    >>> X, y = [[row / 40] for row in range(40)], [0] * 30 + [1] * 10
    >>> FuzzyFusionClassifier(random_state=0).fit(X, y).predict([[0.1], [0.95]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        C: float = 1.0,
        degree: int = 1,
        confidence: float = 0.3,
        n_estimators: int = 10,
        n_folds: int = 5,
        balance: str = "none",
        random_state: Any = None,
    ) -> None:
        self.C = C
        self.degree = degree
        self.confidence = confidence
        self.n_estimators = n_estimators
        self.n_folds = n_folds
        self.balance = balance
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        check_counts(degree=self.degree, n_estimators=self.n_estimators, n_folds=self.n_folds)
        X, y = self._training_data(X, y)
        seed = draw_seed(self.random_state)
        tree = C45Classifier(confidence=self.confidence)
        svm = KernelSVM(C=self.C, kernel="poly", degree=self.degree, gamma=1.0)
        stacked = [("naive-bayes", GaussianNB()), ("svm", svm)]
        self.stacking_ = StackedClassifier(stacked, tree, self.n_folds, self.balance, seed)
        self.stacking_.fit(X, y)
        X, y = balance_rows(X, y, self.balance, seed)
        self.tree_ = seeded_clone(tree, seed).fit(X, y)
        bag = BaggedClassifier(tree, n_estimators=self.n_estimators, random_state=seed)
        self.bagging_ = bag.fit(X, y)
        self.members_chosen_ = list(ENSEMBLES)
        return self

    def member_risks(self, X: Any) -> dict[str, Floats]:
        """Probability of the second class by each classifier and by each ensemble."""
        X = self._scoring_data(X)
        bayes, svm = self.stacking_.estimators_
        voters = {"naive-bayes": bayes, "svm": svm, "c45": self.tree_}
        models = voters | {"bagging": self.bagging_, "stacking": self.stacking_}
        risks = {name: model.predict_proba(X)[:, 1] for name, model in models.items()}
        # Naive Bayes has no opinion where every column was constant.
        risks["naive-bayes"] = np.nan_to_num(risks["naive-bayes"], nan=0.5)
        return risks | {"voting": np.mean([risks[name] for name in voters], axis=0)}

    def predict_proba(self, X: Any) -> Floats:
        risks = self.member_risks(X)
        risk = fused_risk(np.column_stack([risks[name] for name in ENSEMBLES]))
        return np.column_stack([1 - risk, risk])
