"""From a snapshot's features to the numbers that the regressions read."""

from collections.abc import Sequence

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.snapshot import Snapshot

# Below a tenth of the repository's mean, a feature is as good as absent.
_FLOOR = 0.1
# Nor do differences this small matter, however small the mean.
_NEGLIGIBLE = 0.05
_TOTALS = ("fixes_h4", "fixes_h12", "fixes_h48", "edits_h4", "edits_h12", "edits_h48", "lines")
_YOUTH_HALF_LIVES_IN_DAYS = (30, 365)
_DOUBT_HALF_LIFE_IN_DAYS = 45


def relative(snapshot: Snapshot, names: Sequence[str]) -> Floats:
    """Each feature as the log of its ratio to the mean, so that repositories are comparable."""
    values = np.stack([snapshot.features[name] for name in names]) + _NEGLIGIBLE
    return np.asarray(np.log(values / values.mean(axis=1, keepdims=True) + _FLOOR).T)


def circumstances(snapshot: Snapshot) -> Floats:
    """How often fixed, busy, large and young the repository is as a whole; and a constant."""
    totals = np.log1p([snapshot.features[name].sum() for name in _TOTALS])
    youth = np.exp2(-snapshot.project_days / np.array(_YOUTH_HALF_LIVES_IN_DAYS))
    return np.concatenate([totals, youth, youth * totals[-1], [1]])


def risk_terms(snapshot: Snapshot, expected: Floats) -> Floats:
    """The log of each row's expected fixes and a constant; then both again, for young projects.

    A young project's files are often rewritten or dropped, so its forecasts are less sure.
    """
    terms = np.stack([np.log(expected), np.ones(len(expected))], axis=1)
    return np.hstack([terms, terms * 2 ** (-snapshot.project_days / _DOUBT_HALF_LIFE_IN_DAYS)])
