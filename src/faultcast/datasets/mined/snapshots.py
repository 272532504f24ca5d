"""One row for each file or function at each of some commits."""

import numpy as np
import polars as pl

from faultcast.core.snapshot import HORIZON, Snapshot
from faultcast.datasets.code_metrics import measure_blobs
from faultcast.datasets.mined.columns import label_columns, times
from faultcast.datasets.snapshots.files import file_snapshots
from faultcast.history.records import History
from faultcast.source.records import Units

_POSITIONS = ("line", "start_line", "end_line")


def file_table(history: History, moments: dict[int, str]) -> pl.DataFrame:
    """A file is defective if a fix changed it within a year of the moment."""
    snapshots = file_snapshots(history, list(moments))
    if not snapshots:
        return pl.DataFrame()
    trees = [history.tree(snapshot.commit) for snapshot in snapshots]
    files = [file for tree in trees for file in zip(tree.path, tree.blob, strict=True)]
    measured = measure_blobs(history.repository, history.settings, files)
    metrics = pl.DataFrame(Units.joined("file", [m.file for m in measured if m]).columns())
    known = np.array([m is not None for m in measured])
    rows = pl.Series(np.cumsum(known) - 1).set(pl.Series(~known), None)
    return _table(snapshots, moments, metrics.select(pl.all().gather(rows)))


def _table(
    snapshots: list[Snapshot], moments: dict[int, str], metrics: pl.DataFrame
) -> pl.DataFrame:
    table = pl.concat(_features(snapshot, moments[snapshot.commit]) for snapshot in snapshots)
    labels = pl.concat(map(_labels, snapshots))
    return table.hstack(metrics.drop(*_POSITIONS, *table.columns, strict=False)).hstack(labels)


def _features(snapshot: Snapshot, name: str) -> pl.DataFrame:
    size = len(snapshot)
    # A project's age would only tell a learner the date.
    features = {key: values for key, values in snapshot.features.items() if key != "project_days"}
    return pl.DataFrame(
        {
            "path": snapshot.paths,
            "revision": [snapshot.revision] * size,
            **({"release": [name] * size} if name else {}),
            "observed_at": times(np.full(size, snapshot.time)),
            **features,
        }
    )


def _labels(snapshot: Snapshot) -> pl.DataFrame:
    fixes, size = snapshot.later_fixes, len(snapshot)
    known_at = np.full(size, np.nan if fixes is None else snapshot.time + HORIZON)
    return pl.DataFrame(label_columns((np.zeros(size) if fixes is None else fixes) > 0, known_at))
