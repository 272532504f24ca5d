"""The average-probability ensemble."""

from collections.abc import Sequence
from typing import Any, Self

import numpy as np
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression, SGDClassifier
from sklearn.naive_bayes import BernoulliNB, MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import MinMaxScaler

from faultcast.core.arrays import Floats
from faultcast.core.progress import track
from faultcast.estimators.base import TwoClassClassifier, draw_seed, seeded_clone
from faultcast.estimators.classical.svm import KernelSVM
from faultcast.estimators.parameters import check_counts, member_names
from faultcast.estimators.preprocessing.log_scaler import LogScaler
from faultcast.estimators.systems.elm import ELMClassifier
from faultcast.estimators.systems.members import fit_on_threads, gradient_boosting


def ensemble_members(n_estimators: int = 100) -> dict[str, Any]:
    """The eight learners, unfitted, for columns that ``LogScaler`` has prepared."""
    return {
        "random-forest": RandomForestClassifier(n_estimators),
        "gradient-boosting": gradient_boosting(n_estimators),
        "sgd": SGDClassifier("log_loss", alpha=0.05),
        "logistic": LogisticRegression(solver="newton-cholesky"),
        "weighted-svm": KernelSVM(class_weight="balanced"),
        # Its yes or no is whether a metric lies above its mean.
        "bernoulli-nb": BernoulliNB(),
        "multinomial-nb": make_pipeline(MinMaxScaler(clip=True), MultinomialNB()),
        "elm": ELMClassifier(class_weight="balanced"),
    }


class AverageProbabilityClassifier(TwoClassClassifier):
    """The mean probability of eight unlike learners, on logged and standardised metrics.

    From "Software Reliability Prediction Using Ensemble Learning on Selected Features in
    Imbalanced and Balanced Datasets".

    Parameters
    ----------
    members
        Names from ``ensemble_members``, as a list or between commas; by default all eight.
    n_estimators
        Trees in the forest, and rounds of boosting.
    n_jobs
        Threads that grow forests; the result does not depend on it.
    random_state
        Seed of every member.

    Examples
    --------
    >>> X, y = [[5], [9], [12], [400], [600], [900]], [0, 0, 0, 1, 1, 1]
    >>> model = AverageProbabilityClassifier(random_state=0).fit(X, y)
    >>> model.predict([[7], [700]]).tolist(), len(model.member_risks([[7]]))
    ([0, 1], 8)
    """

    def __init__(
        self,
        members: str | Sequence[str] | None = None,
        n_estimators: int = 100,
        n_jobs: int | None = None,
        random_state: Any = None,
    ) -> None:
        self.members = members
        self.n_estimators = n_estimators
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        check_counts(n_estimators=self.n_estimators)
        known = ensemble_members(self.n_estimators)
        self.members_chosen_ = member_names(self.members, known)
        X, y = self._training_data(X, y)
        self.scaler_ = LogScaler().fit(X)
        X, seed = self.scaler_.transform(X), draw_seed(self.random_state)
        self.estimators_ = [
            fit_on_threads(seeded_clone(known[name], seed), X, y, self.n_jobs)
            for name in track(self.members_chosen_, "Training members")
        ]
        return self

    def member_risks(self, X: Any) -> dict[str, Floats]:
        """Each member's probability of the second class."""
        X = self._scoring_data(X)
        scaled = self.scaler_.transform(X)
        members = zip(self.members_chosen_, self.estimators_, strict=True)
        return {name: member.predict_proba(scaled)[:, 1] for name, member in members}

    def predict_proba(self, X: Any) -> Floats:
        risk = np.mean(list(self.member_risks(X).values()), axis=0)
        return np.column_stack([1 - risk, risk])
