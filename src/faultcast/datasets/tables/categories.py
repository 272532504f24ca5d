"""Text columns with few values, in which Java, JAVA and ``java.`` are one value."""

from collections.abc import Sequence

import polars as pl

from faultcast.core.schema import MAX_CATEGORIES


def is_categorical(text: pl.Series) -> bool:
    """Whether the column has several values, and few enough to learn something about each."""
    most = min(MAX_CATEGORIES, max(len(text) // 2, 2))
    if _key(text.head(20 * MAX_CATEGORIES)).n_unique() > most + 1:
        return False
    keys = _key(text.unique()).unique()
    return len(keys) > 1 and keys.count() <= most


def respelled(text: pl.Series, known: Sequence[str] = ()) -> pl.Series:
    """Each value as it is spelled among ``known``, or else as it most often is here."""
    counts = text.drop_nulls().alias("value").value_counts()
    written = counts.sort("count", "value", descending=[True, False])["value"]
    spellings = pl.concat([pl.Series(known, dtype=pl.String), written])
    keys = _key(spellings)
    first = keys.is_first_distinct()
    usual = _key(written).replace(keys.filter(first), spellings.filter(first))
    return text.replace(written, usual)


def _key(text: pl.Series) -> pl.Series:
    return text.str.normalize("NFKC").str.to_lowercase().str.strip_suffix(".")
