"""Filled and standardised columns, for the trees that combine features linearly."""

import numpy as np

from faultcast.core.arrays import Floats


class Standardiser:
    """Weighted means and deviations. A missing value becomes the mean, a constant column zero."""

    def __init__(self, X: Floats, weights: Floats) -> None:
        known = ~np.isnan(X)
        filled = np.where(known, X, 0.0)
        # Dividing by the largest magnitude first keeps squares from overflowing.
        largest = np.maximum(np.abs(filled).max(axis=0), np.finfo(float).tiny)
        filled /= largest
        present = np.maximum(weights @ known, np.finfo(float).tiny)
        mean = weights @ filled / present
        deviation = np.sqrt(weights @ ((filled - mean) * known) ** 2 / present)
        self.mean = mean * largest
        self.scale = np.where(deviation > 1e-12, deviation * largest, np.inf)

    def transform(self, X: Floats) -> Floats:
        scaled = (X - self.mean) / self.scale
        scaled[np.isnan(scaled)] = 0.0
        return np.ascontiguousarray(np.clip(scaled, -1e100, 1e100, out=scaled))
