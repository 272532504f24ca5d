"""What the mined tables of every level have in common."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import polars as pl
import polars.selectors as cs

from faultcast.core.arrays import Bools, Floats, Ints

LABEL = "defective"
_DECIMALS = 4


def times(seconds: Ints | Floats) -> pl.Series:
    """Times in UTC, null where the seconds since 1970 are NaN."""
    milliseconds = pl.Series(seconds * 1000.0, nan_to_null=True).cast(pl.Int64)
    return milliseconds.cast(pl.Datetime("ms", "UTC"))


def label_columns(defective: Bools, known_at: Floats) -> dict[str, pl.Series]:
    """The label and its time. Both are null where ``known_at`` is NaN."""
    label = pl.Series(np.where(np.isnan(known_at), np.nan, defective), nan_to_null=True)
    return {"label_known_at": times(known_at), LABEL: label.cast(pl.Boolean)}


def joined(tables: Sequence[pl.DataFrame], names: Sequence[str]) -> pl.DataFrame:
    """The repositories' tables as one, whose first column names the repository."""
    named = (
        table.select(pl.lit(name).alias("repository"), pl.all())
        for table, name in zip(tables, names, strict=True)
        if table.height
    )
    return pl.concat(named).with_columns(cs.float().round(_DECIMALS))


def distinct_names(folders: Sequence[Path]) -> list[str]:
    """Each folder's name, with as many of its parents as tell it from the others.

    Examples
    --------
    >>> distinct_names([Path("x/a/app"), Path("x/b/app"), Path("x/tool.git")])
    ['a/app', 'b/app', 'tool']
    """
    parts = [(folder.parent if folder.name == ".git" else folder).parts for folder in folders]
    names = [""] * len(parts)
    for depth in range(max(map(len, parts)), 0, -1):
        for suffix in ("", ".git"):
            tails = ["/".join(path[-depth:]).removesuffix(suffix) for path in parts]
            uses = Counter(tails)
            names = [t if uses[t] == 1 else name for t, name in zip(tails, names, strict=True)]
    return [name or str(folder) for name, folder in zip(names, folders, strict=True)]


def label_counts(table: pl.DataFrame) -> list[dict[str, int | str]]:
    """How many rows of each repository are defective, clean and unknown."""
    label = pl.col(LABEL)
    counts = table.group_by("repository", maintain_order=True).agg(
        rows=pl.len(), defective=label.sum(), clean=(~label).sum(), unknown=label.null_count()
    )
    return counts.to_dicts()
