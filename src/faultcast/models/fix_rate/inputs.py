"""From a snapshot's features to the numbers that the networks read."""

from collections.abc import Sequence

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.snapshot import Snapshot

# Where the logarithm levels off, as a share of the repository's mean.
_FLOOR = 0.1
_TOTALS = ("fixes_h4", "fixes_h12", "fixes_h48", "edits_h4", "edits_h12", "edits_h48", "lines")


def relative(snapshot: Snapshot, names: Sequence[str]) -> Floats:
    """Each feature as the log of its ratio to the repository's mean; 0 is average."""
    values = np.stack([snapshot.features[name] for name in names], axis=1)
    least = 0.01
    return np.log(((values + least) / (values.mean(axis=0) + least) + _FLOOR) / (1 + _FLOOR))


def circumstances(snapshot: Snapshot) -> Floats:
    """The logs of how large, old, busy and often fixed the repository is as a whole."""
    totals = [snapshot.features[name].sum() for name in _TOTALS]
    days = min(snapshot.features["project_days"][0], 1500)
    return np.log1p([*totals, len(snapshot), days / 30])
