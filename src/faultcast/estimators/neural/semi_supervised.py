"""Networks that learn from labelled and unlabelled rows at once."""

from abc import abstractmethod
from typing import Any, Self

import numpy as np
from scipy.special import softmax
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from faultcast.core.arrays import Floats
from faultcast.estimators.classical.unknown_labels import UNKNOWN, FewLabelsClassifier
from faultcast.estimators.neural.batches import BATCH_ROWS, Batches, RowPool
from faultcast.estimators.neural.layers import Weights, forward, new_layers, reading
from faultcast.estimators.neural.network import Network


class SemiSupervisedNetwork(Network, FewLabelsClassifier):
    """A classifier whose layers also serve a task that needs no labels.

    Each step sees both classes equally often; their true shares are put back when scoring.

    Parameters
    ----------
    n_components, n_hidden
        Widths of the code, or of the generator's noise, and of every hidden layer.
    corruption
        Share of a row's cells that are redrawn at each step, each from its own column.
    unlabelled_weight
        Weight of the unlabelled task against the labelled.
    alpha
        Penalty on the classifier's squared weights, divided by the rows of the rarer class.
    learning_rate
        Adam's step size.
    max_steps, patience
        Most steps to take, and most to take without progress on held-out rows.
    random_state
        Seed of the weights, the batches and the corruption.
    """

    def __init__(
        self,
        n_components: int = 16,
        n_hidden: int = 64,
        corruption: float = 0.5,
        unlabelled_weight: float = 1.0,
        alpha: float = 0.5,
        learning_rate: float = 0.005,
        max_steps: int = 400,
        patience: int = 75,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.n_hidden = n_hidden
        self.corruption = corruption
        self.unlabelled_weight = unlabelled_weight
        self.alpha = alpha
        self.learning_rate = learning_rate
        self.max_steps = max_steps
        self.patience = patience
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, y = self._training_data(X, y)
        counts = np.bincount(y[y != UNKNOWN])
        self.class_log_prior_ = np.log(counts / counts.sum())
        penalty = self.alpha / counts.min()
        self._keep(self._train(X, y, unlabelled_weight=self.unlabelled_weight, penalty=penalty))
        return self

    def predict_proba(self, X: Any) -> Floats:
        logits = self._logits(self._scaled(self._scoring_data(X)))
        return np.asarray(softmax(logits + self.class_log_prior_, axis=1))

    @abstractmethod
    def _keep(self, weights: Weights) -> None: ...

    @abstractmethod
    def _logits(self, scaled: Floats) -> Any: ...


class SemiSupervisedAutoencoder(SemiSupervisedNetwork):
    """A denoising autoencoder trained jointly with a linear classifier on its code.

    Ranzato and Szummer, "Semi-supervised Learning of Compact Document Representations with
    Deep Networks". The parameters are those of ``SemiSupervisedNetwork``.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [8], [9], [10]], [0, -1, -1, -1, -1, 1]
    >>> SemiSupervisedAutoencoder(random_state=0).fit(X, y).predict([[1], [9]]).tolist()
    [0, 1]
    """

    _objective = "semi-autoencoder"

    def _new_weights(self, generator: np.random.Generator, width: int) -> Weights:
        return {
            "encoder": new_layers(generator, width, self.n_hidden, self.n_components),
            "decoder": new_layers(generator, self.n_components, width),
            "head": new_layers(generator, self.n_components, 2),
        }

    def _draw(self, pool: RowPool, steps: int) -> Batches:
        rows = pool.rows(steps)
        return {
            "rows": rows,
            "corrupted": pool.corrupt(rows, self.corruption),
            "labelled": pool.corrupt(pool.labelled(steps), self.corruption),
        }

    def _keep(self, weights: Weights) -> None:
        self.encoder_ = reading(weights["encoder"], self.n_features_in_)
        self.head_ = weights["head"]

    def _logits(self, scaled: Floats) -> Any:
        return forward(self.head_, forward(self.encoder_, scaled))


class SemiSupervisedGAN(SemiSupervisedNetwork):
    """A discriminator with three outputs, the two classes and "generated".

    Unlabelled rows teach it to tell real rows from generated ones. The generator learns by
    matching the mean of the discriminator's hidden features.

    Salimans et al., "Improved Techniques for Training GANs". The parameters are those of
    ``SemiSupervisedNetwork``.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [8], [9], [10]], [0, -1, -1, -1, -1, 1]
    >>> SemiSupervisedGAN(random_state=0).fit(X, y).sample(3).shape
    (3, 1)
    """

    _objective = "semi-gan"

    def sample(self, n_samples: int = 1, random_state: Any = None) -> Floats:
        """Rows from the generator, in the units of the training rows."""
        check_is_fitted(self)
        noise = check_random_state(random_state).normal(size=(n_samples, self.n_components))
        scaled = forward(self.generator_, noise)[:, : self.n_features_in_]
        return np.asarray(scaled * self.scale_ + self.mean_)

    def _new_weights(self, generator: np.random.Generator, width: int) -> Weights:
        return {
            "generator": new_layers(generator, self.n_components, self.n_hidden, width),
            "discriminator": new_layers(generator, width, self.n_hidden, 3),
        }

    def _draw(self, pool: RowPool, steps: int) -> Batches:
        noise = pool.generator.standard_normal((steps, BATCH_ROWS, self.n_components), np.float32)
        return {
            "rows": pool.rows(steps),
            "noise": noise,
            "labelled": pool.corrupt(pool.labelled(steps), self.corruption),
        }

    def _keep(self, weights: Weights) -> None:
        self.discriminator_ = reading(weights["discriminator"], self.n_features_in_)
        self.generator_ = weights["generator"]

    def _logits(self, scaled: Floats) -> Any:
        return forward(self.discriminator_, scaled)[:, :2]
