"""What every network shares: scaling, checks, and the way into the training loop."""

from abc import ABC, abstractmethod
from functools import partial
from importlib.util import find_spec
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np
from sklearn.preprocessing import StandardScaler
from sklearn.utils import check_scalar

from faultcast.core.arrays import Floats, Ints
from faultcast.core.errors import MissingExtraError
from faultcast.estimators.base import draw_seed
from faultcast.estimators.neural.batches import Batches, RowPool, padded_width
from faultcast.estimators.neural.layers import Weights

# Standard deviations beyond which a value is taken to be no more extreme.
_LIMIT = 8.0
# Each parameter's type, least and greatest value, and which of those two it may equal.
_RANGES = {
    "n_hidden": (Integral, 1, 4096, "both"),
    "n_components": (Integral, 1, 4096, "both"),
    "max_steps": (Integral, 1, None, "left"),
    "patience": (Integral, 1, None, "left"),
    "learning_rate": (Real, 0, None, "neither"),
    "corruption": (Real, 0, 1, "left"),
    "temperature": (Real, 0.02, None, "left"),
    "momentum": (Real, 0, 1, "both"),
    "alpha": (Real, 0, None, "left"),
    "unlabelled_weight": (Real, 0, None, "left"),
}


class Network(ABC):
    """A mixin for estimators. Each names its objective, and makes its weights and batches."""

    _objective: ClassVar[str]
    learning_rate: float
    max_steps: int
    patience: int
    random_state: Any

    @abstractmethod
    def _new_weights(self, generator: np.random.Generator, width: int) -> Weights: ...

    @abstractmethod
    def _draw(self, pool: RowPool, steps: int) -> Batches: ...

    def _train(self, X: Floats, y: Ints, **settings: float) -> Weights:
        for name, (kind, least, most, ends) in _RANGES.items():
            if hasattr(self, name):
                value = getattr(self, name)
                check_scalar(
                    value, name, kind, min_val=least, max_val=most, include_boundaries=ends
                )
        if not (find_spec("jax") and find_spec("optax")):
            raise MissingExtraError.needed_by("Training a network", "neural")
        from faultcast.estimators.neural.training import train

        scaler = StandardScaler().fit(X)
        self.mean_, self.scale_ = scaler.mean_, scaler.scale_
        generator = np.random.default_rng(draw_seed(self.random_state))
        width = padded_width(X.shape[1])
        training, held_out = RowPool.split(self._scaled(X), y, generator)
        columns = np.arange(width) < X.shape[1]
        weights, self.loss_curve_ = train(
            self._objective,
            self._new_weights(generator, width),
            {"learning_rate": self.learning_rate, "columns": columns, **settings},
            partial(self._draw, training),
            partial(self._draw, held_out),
            self.max_steps,
            self.patience,
        )
        return weights

    def _scaled(self, X: Floats) -> Floats:
        return np.asarray(np.clip((X - self.mean_) / self.scale_, -_LIMIT, _LIMIT))
