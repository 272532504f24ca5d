"""Whether new metrics look like those that the model learnt from."""

from math import log, sqrt

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.errors import listed
from faultcast.models.model import Model

# Large tables differ significantly in every column, so a shift must also be this large.
LEAST_SHIFT = 0.25
FALSE_ALARMS = 0.01


def drift_warnings(model: Model, X: Floats) -> list[str]:
    """Names the metrics that have moved, by a two-sample Kolmogorov-Smirnov test of each."""
    numbers = model.schema.n_numbers
    moved, empty = [], []
    for column, name in enumerate(model.schema.encoded_names[:numbers]):
        values = np.sort(X[~np.isnan(X[:, column]), column])
        if not len(values):
            empty.append(name)
            continue
        shift = _shift(model.profile.percentiles[column], values)
        noise = 1 / len(values) + 1 / model.provenance.rows
        if abs(shift) > max(LEAST_SHIFT, sqrt(log(2 * numbers / FALSE_ALARMS) * noise / 2)):
            moved.append((-abs(shift), f"{name} ({'higher' if shift > 0 else 'lower'})"))
    warnings = []
    if moved:
        warnings.append(
            f"Drift in {len(moved)} of {numbers} metrics from the training data: "
            f"{listed((name for _, name in sorted(moved)), 4)}."
        )
    if empty:
        warnings.append(f"No module has a value for {listed(empty)}.")
    return warnings


def _shift(percentiles: Floats, ordered: Floats) -> float:
    """The widest gap between the two distribution functions; positive if the new lies higher."""
    gaps = np.concatenate(
        [
            percentiles.searchsorted(percentiles, side) / len(percentiles)
            - ordered.searchsorted(percentiles, side) / len(ordered)
            for side in ("left", "right")
        ]
    )
    return float(gaps[np.abs(gaps).argmax()])
