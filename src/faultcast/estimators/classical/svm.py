"""A kernel support vector machine with probabilities, at any size of table."""

from typing import Any, Self

import numpy as np
from sklearn.svm import SVC, LinearSVC
from sklearn.utils.class_weight import compute_class_weight

from faultcast.core.arrays import Floats, Ints
from faultcast.core.splits import inner_splits
from faultcast.estimators.base import TwoClassClassifier, checked_weights, draw_seed
from faultcast.estimators.classical.kernels import Kernel
from faultcast.estimators.classical.platt import PlattCurve

_PLATT_FOLDS = 3
# libsvm can take hours over a polynomial of unscaled columns.
_STEPS_PER_ROW = 200


class KernelSVM(TwoClassClassifier):
    """A soft-margin SVM whose margins become probabilities through Platt's sigmoid.

    Equal rows are merged into one weighted row. Up to ``max_exact_rows`` distinct rows, the
    solution is exact and the sigmoid is fitted on held-out margins. Above that, the same loss
    is minimised on Nyström features, in time and memory that are linear in the rows.

    Cortes and Vapnik, "Support-Vector Networks".

    Parameters
    ----------
    C, kernel, degree, gamma, coef0
        As in ``sklearn.svm.SVC``; ``kernel`` is ``"rbf"``, ``"poly"`` or ``"linear"``.
    class_weight
        ``"balanced"``, or a weight for each class. It weights the sigmoid too.
    max_exact_rows
        The size above which the kernel is approximated.
    n_landmarks
        Rows that span the approximation.
    random_state
        Seed of the sigmoid's folds and of the landmarks.

    Examples
    --------
    >>> X, y = [[0.0], [0.1], [0.2], [0.8], [0.9], [1.0]], [0, 0, 0, 1, 1, 1]
    >>> KernelSVM(random_state=0).fit(X, y).predict([[0.15], [0.85]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        C: float = 1.0,
        kernel: str = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        class_weight: Any = None,
        max_exact_rows: int = 4000,
        n_landmarks: int = 300,
        random_state: Any = None,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.class_weight = class_weight
        self.max_exact_rows = max_exact_rows
        self.n_landmarks = n_landmarks
        self.random_state = random_state

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        X, y = self._training_data(X, y)
        X, y, weights = _merge_copies(X, y, checked_weights(sample_weight, y))
        self.kernel_ = Kernel(self.kernel, self._gamma(X, weights), self.degree, self.coef0)
        weights *= compute_class_weight(
            self.class_weight, classes=self.classes_, y=self.classes_[y], sample_weight=weights
        )[y]
        solve = self._solve_exactly if len(y) <= self.max_exact_rows else self._solve_on_landmarks
        margins = solve(X, y, weights, draw_seed(self.random_state))
        self.curve_ = PlattCurve().fit(margins, y, weights)
        return self

    def predict_proba(self, X: Any) -> Floats:
        X = self._scoring_data(X)
        margins = self.kernel_.expand(X, self.centres_, self.weights_) + self.intercept_
        return self.curve_.probabilities(margins)

    def _gamma(self, X: Floats, weights: Floats) -> float:
        if self.gamma == "auto":
            return float(1 / X.shape[1])
        if self.gamma != "scale":
            return float(self.gamma)
        mean = np.average(X.mean(axis=1), weights=weights)
        return float(1 / (np.average(((X - mean) ** 2).sum(axis=1), weights=weights) or 1))

    def _solve_exactly(self, X: Floats, y: Ints, weights: Floats, seed: int) -> Floats:
        """Set the expansion, and return each row's held-out margin where it can have one."""
        gram = self.kernel_.between(X, X)
        machine = SVC(C=self.C, kernel="precomputed", max_iter=_STEPS_PER_ROW * len(y))
        machine.fit(gram, y, weights)
        self.centres_, self.weights_ = X[machine.support_], machine.dual_coef_[0].copy()
        self.intercept_ = float(machine.intercept_[0])
        margins: Floats = machine.decision_function(gram)
        for train, test in inner_splits(X, y, _PLATT_FOLDS, seed):
            machine.fit(gram[np.ix_(train, train)], y[train], weights[train])
            margins[test] = machine.decision_function(gram[np.ix_(test, train)])
        return margins

    def _solve_on_landmarks(self, X: Floats, y: Ints, weights: Floats, seed: int) -> Floats:
        """Set the expansion, and return the margins: so few weights barely overfit them."""
        self.centres_ = X[np.random.default_rng(seed).permutation(len(y))[: self.n_landmarks]]
        basis = self.kernel_.nystrom_basis(self.centres_)
        features = self.kernel_.expand(X, self.centres_, basis)
        # liblinear penalises the intercept, which centring keeps small.
        mean = features.mean(axis=0)
        features -= mean
        machine = LinearSVC(C=self.C, loss="hinge", tol=0.1, random_state=seed)
        machine.fit(features, y, weights)
        self.weights_ = basis @ machine.coef_[0]
        self.intercept_ = float(machine.intercept_[0] - mean @ machine.coef_[0])
        return np.asarray(machine.decision_function(features))


def _merge_copies(X: Floats, y: Ints, weights: Floats) -> tuple[Floats, Ints, Floats]:
    used = weights > 0
    rows, copy_of = np.unique(np.column_stack([X, y])[used], axis=0, return_inverse=True)
    merged = np.bincount(copy_of, weights[used]).astype(np.float64)
    return rows[:, :-1].copy(), rows[:, -1].astype(np.int64), merged
