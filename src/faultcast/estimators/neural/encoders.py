"""Self-supervised encoders: transformers that need no labels."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassNamePrefixFeaturesOutMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted, validate_data

from faultcast.core.arrays import Floats
from faultcast.estimators.classical.unknown_labels import UNKNOWN
from faultcast.estimators.neural.batches import Batches, RowPool
from faultcast.estimators.neural.layers import Layers, Weights, forward, new_layers, reading
from faultcast.estimators.neural.network import Network


class Encoder(Network, ClassNamePrefixFeaturesOutMixin, TransformerMixin, BaseEstimator):
    """A network with one hidden layer, from a row to its embedding.

    Parameters
    ----------
    n_components, n_hidden
        Widths of the embedding and of every hidden layer.
    corruption
        Share of a row's cells that are redrawn, each from its own column, to make a view of it.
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
        corruption: float = 0.3,
        learning_rate: float = 0.005,
        max_steps: int = 400,
        patience: int = 75,
        random_state: Any = None,
    ) -> None:
        self.n_components = n_components
        self.n_hidden = n_hidden
        self.corruption = corruption
        self.learning_rate = learning_rate
        self.max_steps = max_steps
        self.patience = patience
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        X = validate_data(self, X, dtype=np.float64)
        weights = self._train(X, np.full(len(X), UNKNOWN), **self._settings())
        self.layers_ = reading(weights["encoder"], X.shape[1])
        self._n_features_out = self.n_components
        return self

    def transform(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = validate_data(self, X, dtype=np.float64, reset=False)
        return np.asarray(forward(self.layers_, self._scaled(X)))

    def _settings(self) -> dict[str, float]:
        return {}

    def _layers(self, generator: np.random.Generator, width: int) -> Layers:
        return new_layers(generator, width, self.n_hidden, self.n_components)

    def _draw(self, pool: RowPool, steps: int) -> Batches:
        rows = pool.rows(steps)
        return {view: pool.corrupt(rows, self.corruption) for view in ("first", "second")}


class Autoencoder(Encoder):
    """An embedding from which a corrupted row can be rebuilt.

    Vincent et al., "Extracting and Composing Robust Features with Denoising Autoencoders".
    The parameters are those of ``Encoder``.

    Examples
    --------
    >>> Autoencoder(n_components=2, max_steps=25).fit_transform(np.eye(5)).shape
    (5, 2)
    """

    _objective = "autoencoder"

    def _new_weights(self, generator: np.random.Generator, width: int) -> Weights:
        return {
            "encoder": self._layers(generator, width),
            "decoder": new_layers(generator, self.n_components, width),
        }

    def _draw(self, pool: RowPool, steps: int) -> Batches:
        rows = pool.rows(steps)
        return {"rows": rows, "corrupted": pool.corrupt(rows, self.corruption)}


class SimCLR(Encoder):
    """An embedding in which two views of a row are closer than views of different rows.

    Chen et al., "A Simple Framework for Contrastive Learning of Visual Representations".

    Parameters
    ----------
    temperature
        Scale of the cosine similarities; lower values attend to nearer neighbours. The other
        parameters are those of ``Encoder``.

    Examples
    --------
    >>> SimCLR(n_components=2, max_steps=25).fit_transform(np.eye(5)).shape
    (5, 2)
    """

    _objective = "simclr"

    def __init__(
        self,
        n_components: int = 16,
        n_hidden: int = 64,
        corruption: float = 0.3,
        temperature: float = 0.5,
        learning_rate: float = 0.005,
        max_steps: int = 400,
        patience: int = 75,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            n_components, n_hidden, corruption, learning_rate, max_steps, patience, random_state
        )
        self.temperature = temperature

    def _settings(self) -> dict[str, float]:
        return {"temperature": self.temperature}

    def _new_weights(self, generator: np.random.Generator, width: int) -> Weights:
        return {
            "encoder": self._layers(generator, width),
            "projector": self._layers(generator, self.n_components),
        }


class BYOL(Encoder):
    """An embedding of one view that predicts a slowly following copy's embedding of another.

    Grill et al., "Bootstrap Your Own Latent: A New Approach to Self-Supervised Learning".

    Parameters
    ----------
    momentum
        Share of its weights that the following copy keeps at each step. The other parameters
        are those of ``Encoder``.

    Examples
    --------
    >>> BYOL(n_components=2, max_steps=25).fit_transform(np.eye(5)).shape
    (5, 2)
    """

    _objective = "byol"

    def __init__(
        self,
        n_components: int = 16,
        n_hidden: int = 64,
        corruption: float = 0.3,
        momentum: float = 0.98,
        learning_rate: float = 0.005,
        max_steps: int = 400,
        patience: int = 75,
        random_state: Any = None,
    ) -> None:
        super().__init__(
            n_components, n_hidden, corruption, learning_rate, max_steps, patience, random_state
        )
        self.momentum = momentum

    def _settings(self) -> dict[str, float]:
        return {"momentum": self.momentum}

    def _new_weights(self, generator: np.random.Generator, width: int) -> Weights:
        encoder = self._layers(generator, width)
        projector = self._layers(generator, self.n_components)
        return {
            "encoder": encoder,
            "projector": projector,
            "predictor": self._layers(generator, self.n_components),
            "target_encoder": encoder,
            "target_projector": projector,
        }
