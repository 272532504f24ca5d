"""What every network shares: scaling, checks, and the way into the training loop."""

import math
from abc import ABC, abstractmethod
from functools import partial
from importlib.util import find_spec
from typing import Any, ClassVar

import numpy as np
from sklearn.preprocessing import StandardScaler

from faultcast.core.arrays import Floats, Ints
from faultcast.core.errors import MissingExtraError
from faultcast.estimators.base import draw_seed
from faultcast.estimators.neural.batches import Batches, RowPool, padded_width
from faultcast.estimators.neural.layers import Weights
from faultcast.estimators.parameters import TINY, check_counts, check_numbers

# Standard deviations beyond which a value is taken to be no more extreme.
_LIMIT = 8.0
_WIDEST = 4096
_COUNTS = ("n_hidden", "n_components", "max_steps", "patience")
_RANGES = {
    "n_hidden": (1, _WIDEST),
    "n_components": (1, _WIDEST),
    "learning_rate": (TINY, math.inf),
    "corruption": (0, 0.99),
    "temperature": (0.02, math.inf),
    "momentum": (0, 1),
    "alpha": (0, math.inf),
    "unlabelled_weight": (0, math.inf),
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
        check_counts(**{name: getattr(self, name) for name in _COUNTS})
        for name, (least, most) in _RANGES.items():
            if hasattr(self, name):
                check_numbers(least, most, **{name: getattr(self, name)})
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
