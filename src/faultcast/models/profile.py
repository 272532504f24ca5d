"""What the training rows looked like, without keeping any of them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from faultcast.core.arrays import Floats

MAX_FAMILIES = 8
PERCENTILES = 101
_PERCENTS = np.linspace(0, 1, PERCENTILES)
_SAMPLE_ROWS = 2000


@dataclass(frozen=True, eq=False)
class FeatureProfile:
    """The spread of each column of the training matrix.

    Attributes
    ----------
    percentiles
        Shape (columns, 101); zeros for a column with no values.
    families
        Positions of columns that rise and fall together, such as the many measures of size.
    """

    percentiles: Floats
    families: list[list[int]]

    @classmethod
    def of(cls, X: Floats) -> Self:
        ordered = np.sort(X, axis=0)
        last = np.maximum(np.count_nonzero(~np.isnan(X), axis=0) - 1, 0)
        positions = np.rint(np.outer(_PERCENTS, last)).astype(np.intp)
        percentiles = np.nan_to_num(np.take_along_axis(ordered, positions, axis=0).T)
        sample = X[:: -(-len(X) // _SAMPLE_ROWS)]
        return cls(percentiles, _families(cls(percentiles, []).standing(sample)))

    @property
    def medians(self) -> Floats:
        return self.percentiles[:, 50]

    def standing(self, X: Floats) -> Floats:
        """Where each value stands among the training rows, from 0 to 1; missing is 0.5."""
        places = np.empty(X.shape)
        for column, marks in enumerate(self.percentiles):
            below = marks.searchsorted(X[:, column], "left")
            places[:, column] = below + marks.searchsorted(X[:, column], "right")
        return np.where(np.isnan(X), 0.5, places / (2 * len(_PERCENTS)))

    def synthetic_rows(self, count: int) -> Floats:
        """Made-up rows from small to large, the last with gaps."""
        generator = np.random.default_rng(0)
        width = len(self.percentiles)
        percents = np.linspace(5, 95, count)[:, None] + generator.normal(0, 20, (count, width))
        rows = self.percentiles[np.arange(width), np.clip(percents, 1, 99).astype(np.intp)]
        rows[-1, ::2] = np.nan
        return np.asarray(rows)


def _families(standing: Floats) -> list[list[int]]:
    from scipy.cluster.hierarchy import fcluster, linkage

    centred = standing - standing.mean(axis=0)
    varied = np.flatnonzero(np.linalg.norm(centred, axis=0) > 1e-9)
    if len(varied) < 2:
        return [varied.tolist()] if len(varied) else []
    unit = centred[:, varied] / np.linalg.norm(centred[:, varied], axis=0)
    distance = np.maximum(1 - np.abs(unit.T @ unit), 0)[np.triu_indices(len(varied), 1)]
    tree = linkage(distance, "complete")
    # Near copies always go together: changing one alone would show no effect.
    height = max(0.15, tree[-MAX_FAMILIES, 2] if len(tree) >= MAX_FAMILIES else 0)
    family_of = fcluster(tree, height, "distance")
    return [varied[family_of == family].tolist() for family in np.unique(family_of)]
