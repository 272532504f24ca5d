"""A semi-supervised support vector machine."""

from typing import Any, Self

import numpy as np
from scipy.optimize import minimize

from faultcast.core.arrays import Floats
from faultcast.estimators.base import draw_seed
from faultcast.estimators.classical.kernels import Kernel
from faultcast.estimators.classical.platt import PlattCurve
from faultcast.estimators.classical.unknown_labels import UNKNOWN, FewLabelsClassifier
from faultcast.estimators.parameters import TINY, check_counts, check_numbers
from faultcast.estimators.preprocessing.balancing import balance_rows
from faultcast.estimators.threads import one_blas_thread

# The unlabelled loss is not convex, so its weight is raised in steps from the supervised answer.
_ANNEALING = (0.0, 1 / 64, 1 / 16, 1 / 4, 1.0)
_SHARPNESS = 3.0
_ITERATIONS = 60


class S3VM(FewLabelsClassifier):
    """An SVM whose boundary also keeps clear of the unlabelled rows.

    It minimises ``|w|^2 / 2 + C * (labelled loss + unlabelled_weight * unlabelled loss)``. The
    labelled loss is the squared hinge. The unlabelled one, ``exp(-3 f(x)^2)``, is highest on
    the boundary, and is scaled as if there were as many unlabelled rows as labelled. The mean
    of ``f`` over the unlabelled rows is held at the mean of the labels, as -1 and 1, so that
    they cannot all be pushed into one class.

    Chapelle and Zien, "Semi-Supervised Classification by Low Density Separation". The kernel
    goes through Nyström features, which keeps the cost linear in the rows.

    Parameters
    ----------
    C
        Weight of the losses against the width of the margin.
    unlabelled_weight
        Weight of the unlabelled loss against the labelled.
    kernel
        ``"rbf"``, ``"linear"`` or ``"poly"``, a cubic.
    gamma
        Sharpness of the kernel, in units of the table's total variance.
    n_landmarks
        Rows, labelled or not, that span the kernel's features.
    balance
        How the labelled rows are balanced; the constraint keeps their share from before that.
    random_state
        Seed of the landmarks and the balancing.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [8], [9], [10]], [0, -1, -1, -1, -1, 1]
    >>> S3VM(random_state=0).fit(X, y).predict([[2], [8]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        C: float = 0.3,
        unlabelled_weight: float = 0.3,
        kernel: str = "rbf",
        gamma: float = 0.1,
        n_landmarks: int = 200,
        balance: str = "none",
        random_state: Any = None,
    ) -> None:
        self.C = C
        self.unlabelled_weight = unlabelled_weight
        self.kernel = kernel
        self.gamma = gamma
        self.n_landmarks = n_landmarks
        self.balance = balance
        self.random_state = random_state

    @one_blas_thread()
    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        check_numbers(TINY, C=self.C, gamma=self.gamma)
        check_numbers(unlabelled_weight=self.unlabelled_weight)
        check_counts(n_landmarks=self.n_landmarks)
        seed = draw_seed(self.random_state)
        self.kernel_ = Kernel(self.kernel, self.gamma / float(X.var(axis=0).sum() or 1), coef0=1)
        self.centres_ = X[np.random.default_rng(seed).permutation(len(X))[: self.n_landmarks]]
        basis = self.kernel_.nystrom_basis(self.centres_)
        mean_label = 2 * y[y != UNKNOWN].mean() - 1

        X, y = balance_rows(X, y, self.balance, seed)
        known = y != UNKNOWN
        features = self.kernel_.expand(X, self.centres_, basis)
        # With centred features, fixing the intercept is the class-balance constraint.
        centre = (features if known.all() else features[~known]).mean(axis=0)
        features -= centre
        w = self._solve(features[known], 2.0 * y[known] - 1, features[~known], mean_label)
        self.weights_, self.intercept_ = basis @ w, float(mean_label - centre @ w)
        margins = features[known] @ w + mean_label
        self.curve_ = PlattCurve().fit(margins, y[known], np.ones(len(margins)))
        return self

    def margins(self, X: Any) -> Floats:
        """``f(x)`` of each row: 0 on the boundary, and -1 or 1 on the edges of the margin."""
        X = self._scoring_data(X)
        return self.kernel_.expand(X, self.centres_, self.weights_) + self.intercept_

    def predict_proba(self, X: Any) -> Floats:
        margins = self.margins(X)
        return self.curve_.probabilities(margins)

    def _solve(self, labelled: Floats, signs: Floats, unlabelled: Floats, offset: float) -> Floats:
        def objective(w: Floats, weight: float) -> tuple[float, Floats]:
            slack = np.maximum(1 - signs * (labelled @ w + offset), 0)
            margins = unlabelled @ w + offset
            closeness = weight * np.exp(-_SHARPNESS * margins**2)
            pull = (slack * signs) @ labelled + _SHARPNESS * (closeness * margins) @ unlabelled
            return w @ w / 2 + self.C * (slack @ slack + closeness.sum()), w - 2 * self.C * pull

        w = np.zeros(labelled.shape[1])
        full_weight = self.unlabelled_weight * len(labelled) / max(len(unlabelled), 1)
        for share in _ANNEALING:
            options = {"maxiter": _ITERATIONS}
            w = minimize(objective, w, (share * full_weight,), "L-BFGS-B", True, options=options).x
        return w
