"""How much there is to read in each row: lines of a module, or lines changed by a commit."""

import re

import numpy as np
import polars as pl

from faultcast.core.arrays import Floats
from faultcast.datasets.tables.names import letters

# The earlier a pattern, the better its column counts the lines that someone must read.
_SIZES = [
    re.compile(pattern)
    for pattern in (
        "loc|loctotal|totalloc",
        "[sn]loc|ncloc|ncss|countlinecode|codelines|(number|num|total)?(of)?linesofcode",
        "(n|#|no|nr|num|number|total|source|file)?(of)?lines|linecount|countline",
        "(anzahl)?(code|quellcode|programm)?zeilen(anzahl|zahl)?|(code)?regels"
        "|(nb|nombre|n[uú]mero)?(de)?(lignes|l[ií]neas|linhas|righe)((de|di)(code|c[oó]digo|codice))?",
        "[lt]loc|locexecutable|kloc",
        ".*(linesofcode|linecountofcode)|loc(lines|sum)",
        "(lines?of|source)code(lines)?[a-z]?loc|[a-z]?loclinesofcode|(code|file)?size(in)?(loc|lines)",
        "lineschanged|changedlines",
    )
]
_ADDED = re.compile("la|linesadded|addedlines|additions|insertions|added")
_DELETED = re.compile("ld|lines(deleted|removed)|(deleted|removed|del)lines|deletions|deleted")
_LAST_RESORT = re.compile("size|codesize|filesize|churn")


def find_size(features: pl.DataFrame) -> tuple[str | None, Floats | None]:
    """The feature that measures size, and the lines to read in each row."""
    for pattern in _SIZES:
        if size := _named(features, pattern):
            return size, lines_to_read(features[size])
    added, deleted = _named(features, _ADDED), _named(features, _DELETED)
    if added and deleted:
        changed = lines_to_read(features[added]) + lines_to_read(features[deleted])
        return added, _in_lines(changed, features)
    if size := _named(features, _LAST_RESORT):
        return size, lines_to_read(features[size])
    return None, None


def lines_to_read(size: pl.Series) -> Floats:
    """The sizes in lines with none negative, and the median for a row that has none."""
    if letters(size.name) == "kloc":
        size = (1000 * size).round()
    return size.fill_null(size.median() or 0).clip(lower_bound=0).to_numpy()


def _named(features: pl.DataFrame, pattern: re.Pattern[str]) -> str | None:
    """Of the numeric columns so named, the largest: others hold its entropy or its churn."""
    matching = [
        name
        for name, dtype in features.schema.items()
        if dtype == pl.Float64 and pattern.fullmatch(letters(name))
    ]
    return max(matching, key=lambda name: features[name].sum(), default=None)


def _in_lines(changed: Floats, features: pl.DataFrame) -> Floats:
    """Undo the scaling of Kamei et al., who divide churn by LT, and LT by the number of files."""
    before, files = (_named(features, re.compile(name)) for name in ("lt", "nf"))
    if not (before and files and (changed % 1).any()):
        return changed
    total = lines_to_read(features[before]) * lines_to_read(features[files])
    return np.where(total > 0, changed * total, changed).round()
