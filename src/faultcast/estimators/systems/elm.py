"""The extreme learning machine."""

from collections.abc import Iterator
from typing import Any, Self

import numpy as np
from scipy.linalg import pinvh
from scipy.spatial.distance import cdist
from scipy.special import expit, softmax
from sklearn.utils import gen_batches
from sklearn.utils.class_weight import compute_sample_weight

from faultcast.core.arrays import Floats
from faultcast.estimators.base import ProbabilisticClassifier, draw_seed
from faultcast.estimators.parameters import check_choice, check_counts, check_numbers

_BATCH_ROWS = 4096
# The softmax of outputs this much sharper has, at even odds, the slope of the outputs.
_SHARPNESS = 2.0


class ELMClassifier(ProbabilisticClassifier):
    """One hidden layer of random nodes, with output weights found by least squares.

    Columns are standardised first. Huang, Zhu and Siew, "Extreme learning machine: Theory and
    applications"; Deng, Zheng and Chen, "Regularized extreme learning machine".

    Parameters
    ----------
    n_hidden
        Nodes in the hidden layer.
    nodes
        ``"additive"`` is a sigmoid of a random weighted sum, ``"radial"`` a Gaussian of random
        width round a random training row, and ``"mixed"`` has half of each.
    alpha
        Ridge penalty on the output weights; at 0 they come from the pseudo-inverse.
    class_weight
        ``"balanced"``, or a weight for each class.
    random_state
        Seed of the nodes.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [8], [9], [10]], [0, 0, 0, 1, 1, 1]
    >>> ELMClassifier(nodes="radial", random_state=0).fit(X, y).predict([[1], [9]]).tolist()
    [0, 1]
    """

    def __init__(
        self,
        n_hidden: int = 200,
        nodes: str = "additive",
        alpha: float = 10.0,
        class_weight: Any = None,
        random_state: Any = None,
    ) -> None:
        self.n_hidden = n_hidden
        self.nodes = nodes
        self.alpha = alpha
        self.class_weight = class_weight
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        check_counts(n_hidden=self.n_hidden)
        check_choice("nodes", self.nodes, ("additive", "radial", "mixed"))
        check_numbers(alpha=self.alpha)
        X, y = self._training_data(X, y)
        self.mean_, self.scale_ = X.mean(axis=0), np.where(np.ptp(X, axis=0), X.std(axis=0), 1)
        self._draw_nodes(X, np.random.default_rng(draw_seed(self.random_state)))

        weights = compute_sample_weight(self.class_weight, self.classes_[y])
        targets = np.eye(len(self.classes_))[y]
        # The last node is constant, and its weight is not penalised.
        gram = np.diag([float(self.alpha)] * self.n_hidden + [0.0])
        moments = np.zeros((len(gram), targets.shape[1]))
        for rows, hidden in self._hidden(X):
            gram += (hidden.T * weights[rows]) @ hidden
            moments += (hidden.T * weights[rows]) @ targets[rows]
        self.coef_ = np.linalg.solve(gram, moments) if self.alpha else pinvh(gram) @ moments
        return self

    def predict_proba(self, X: Any) -> Floats:
        batches = self._hidden(self._scoring_data(X))
        outputs = np.vstack([hidden @ self.coef_ for _, hidden in batches])
        return np.asarray(softmax(_SHARPNESS * outputs, axis=1))

    def _draw_nodes(self, X: Floats, generator: np.random.Generator) -> None:
        n_radial = {"additive": 0, "radial": self.n_hidden, "mixed": self.n_hidden // 2}[self.nodes]
        n_additive, n_features = self.n_hidden - n_radial, X.shape[1]
        # Scaled so that a sum reaches the bends of the sigmoid for any number of features.
        reach = 4 / np.sqrt(n_features)
        self.weights_ = generator.uniform(-reach, reach, (n_features, n_additive))
        self.biases_ = generator.uniform(-2, 2, n_additive)
        centres = X[np.resize(generator.permutation(len(X)), n_radial)]
        self.centres_ = (centres - self.mean_) / self.scale_
        self.widths_ = n_features * generator.uniform(0.5, 2, n_radial)

    def _hidden(self, X: Floats) -> Iterator[tuple[slice, Floats]]:
        for rows in gen_batches(len(X), _BATCH_ROWS):
            scaled = (X[rows] - self.mean_) / self.scale_
            additive = expit(scaled @ self.weights_ + self.biases_)
            radial = np.exp(-cdist(scaled, self.centres_, "sqeuclidean") / self.widths_)
            yield rows, np.column_stack([additive, radial, np.ones(len(scaled))])
