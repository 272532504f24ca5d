"""One row for each file or function at each of some commits."""

import numpy as np
import polars as pl

from faultcast.core.snapshot import HORIZON, Snapshot
from faultcast.datasets.code_metrics import measure_blobs
from faultcast.datasets.mined.columns import label_columns, times
from faultcast.datasets.snapshots.files import file_snapshots
from faultcast.datasets.snapshots.functions import function_snapshots
from faultcast.history.records import History
from faultcast.source.records import Level, Units

_POSITIONS = ("line", "start_line", "end_line")


def snapshot_table(history: History, moments: dict[int, str], level: Level) -> pl.DataFrame:
    """A row is defective if a fix changed it within a year. ``moments`` names the commits."""
    take = file_snapshots if level == "file" else function_snapshots
    if not (snapshots := take(history, list(moments))):
        return pl.DataFrame()
    table = pl.concat(_features(snapshot, moments[snapshot.commit]) for snapshot in snapshots)
    keys = ["revision", "path", *(["line", "end_line"] if level == "function" else [])]
    metrics = _code_metrics(history, snapshots, level)
    metrics = metrics.drop({*_POSITIONS, *table.columns} - set(keys), strict=False)
    # Of functions on the very same lines, the snapshot has the innermost.
    table = table.join(metrics.unique(keys, keep="last"), keys, "left", maintain_order="left")
    return table.hstack(pl.concat(map(_labels, snapshots)))


def _features(snapshot: Snapshot, name: str) -> pl.DataFrame:
    size = len(snapshot)
    return pl.DataFrame(
        {
            "path": snapshot.paths,
            **snapshot.places,
            "revision": [snapshot.revision] * size,
            **({"release": [name] * size} if name else {}),
            "observed_at": times(np.full(size, snapshot.time)),
            **snapshot.features,
        }
    )


def _code_metrics(history: History, snapshots: list[Snapshot], level: Level) -> pl.DataFrame:
    """Every metric of every unit in a language that can be measured."""
    files = [
        (snapshot.revision, path, blob)
        for snapshot in snapshots
        for tree in [history.tree(snapshot.commit)]
        for path, blob in zip(tree.path, tree.blob, strict=True)
    ]
    measured = measure_blobs(history.repository, history.settings, (file[1:] for file in files))
    sizes = [len(metrics.units(level)) if metrics else 0 for metrics in measured]
    places = pl.DataFrame(files, ["revision", "path", "blob"], orient="row").drop("blob")
    units = Units.joined(level, [metrics.units(level) for metrics in measured if metrics])
    return places[np.repeat(np.arange(len(files)), sizes)].hstack(pl.DataFrame(units.columns()))


def _labels(snapshot: Snapshot) -> pl.DataFrame:
    fixes, size = snapshot.later_fixes, len(snapshot)
    known_at = np.full(size, np.nan if fixes is None else snapshot.time + HORIZON)
    return pl.DataFrame(label_columns((np.zeros(size) if fixes is None else fixes) > 0, known_at))
