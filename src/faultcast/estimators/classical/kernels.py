"""Kernels, and Nyström's features for tables too long for a full kernel matrix."""

from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.estimators.parameters import check_choice

KERNELS = ("rbf", "poly", "linear")
_BATCH_ROWS = 2048


@dataclass
class Kernel:
    """One of ``KERNELS``, with scikit-learn's meaning of each parameter."""

    name: str
    gamma: float
    degree: int = 3
    coef0: float = 0.0

    def __post_init__(self) -> None:
        check_choice("kernel", self.name, KERNELS)
        if self.gamma <= 0:
            raise ValueError(f"gamma must be above 0, not {self.gamma}.")

    def between(self, rows: Floats, centres: Floats) -> Floats:
        products = rows @ centres.T
        if self.name == "linear":
            return products
        if self.name == "poly":
            products *= self.gamma
            products += self.coef0
            products **= self.degree
            return products
        products *= 2 * self.gamma
        products -= self.gamma * (rows**2).sum(axis=1)[:, None]
        products -= self.gamma * (centres**2).sum(axis=1)
        return np.asarray(np.exp(np.minimum(products, 0, out=products), out=products))

    def expand(self, rows: Floats, centres: Floats, weights: Floats) -> Floats:
        """``between(rows, centres) @ weights``, in bounded memory."""
        batches = np.split(rows, range(_BATCH_ROWS, len(rows), _BATCH_ROWS))
        return np.concatenate([self.between(batch, centres) @ weights for batch in batches])

    def nystrom_basis(self, landmarks: Floats) -> Floats:
        """Weights that expand rows into features whose dot products approximate the kernel.

        Williams and Seeger, "Using the Nyström Method to Speed Up Kernel Machines".
        """
        values, vectors = np.linalg.eigh(self.between(landmarks, landmarks))
        values = np.maximum(values, 1e-12)
        kept = values > 1e-8 * values[-1]
        return np.asarray(vectors[:, kept] / np.sqrt(values[kept]))
