"""WEKA's attribute-relation file format: dense and sparse rows, quotes, dates and weights."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import polars as pl

from faultcast.core.errors import InputError
from faultcast.datasets.tables.dates import parse_times
from faultcast.datasets.tables.layout import column_names, trim_text
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.table import Table, contains

ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}

# As text, the cells of a sparse table would take several times the memory of its numbers.
_ROWS_AT_ONCE = 4096
_QUOTED = r"""'(?:[^'\\]++|\\.)*+'|"(?:[^"\\]++|\\.)*+\""""
_BARE = r"""[^\s,{}%'"][^\s,{}%]*+"""
_START = re.compile(r"(?:\s++|%[^\n]*+)*+@(?:relation|attribute)\s", re.IGNORECASE)
_DATA = re.compile(r"^[ \t]*+@data\b[^\n]*+\n?", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(rf"@attribute\s++({_QUOTED}|[^\s{{]++)\s*+(.*)", re.IGNORECASE)
# An unquoted value may hold spaces, as people write them, unless the row has no commas.
_COMMA_TOKEN = re.compile(rf"""{_QUOTED}|%.*|{_BARE}(?:[ \t]++{_BARE})*+|\S""")
_TOKEN = re.compile(rf"{_QUOTED}|%.*|{_BARE}|\S")
_JAVA_FIELD = re.compile(r"'([^']*)'|([A-Za-z])\2*|%")
_JAVA_FIELDS = {
    **{"yyyy": "%Y", "yy": "%y", "MMMM": "%B", "MMM": "%b", "MM": "%m", "M": "%m", "%": "%%"},
    **{"dd": "%d", "d": "%d", "HH": "%H", "H": "%H", "hh": "%I", "h": "%I", "mm": "%M", "a": "%p"},
    **{"ss": "%S", "SSS": "%3f", "EEE": "%a", "Z": "%z", "X": "%#z", "XX": "%#z", "XXX": "%#z"},
}


@dataclass(frozen=True)
class _Attribute:
    name: str
    kind: Literal["number", "text", "date"]
    # What a sparse row means by leaving it out: zero, or the first nominal value.
    omitted: str | None = None
    date_format: str | None = None


def is_arff(text: str) -> bool:
    return _START.match(text) is not None


def parse_arff(text: str, limits: Limits) -> Table:
    """Read ARFF text. Row weights are read, and ignored with a note."""
    if not (data := _DATA.search(text)):
        raise InputError("It has no @data line.")
    header, body = text[: data.start()], text[data.end() :]
    attributes = list(_attributes(header))
    if not attributes:
        raise InputError("It declares no attributes.")
    limits.check_lines(body.count("\n"), len(attributes))
    names = column_names(attribute.name for attribute in attributes)
    schema: dict[str, type[pl.DataType]] = {
        name: pl.Float64 if attribute.kind == "number" else pl.String
        for name, attribute in zip(names, attributes, strict=True)
    }
    frame, weighted = _plain_rows(body, schema), False
    if frame is None:
        frame, weighted = _any_rows(body, attributes, names, header.count("\n") + 2)
    frame = trim_text(frame)
    frame = frame.with_columns(
        parse_times(frame[name], attribute.date_format)
        for name, attribute in zip(names, attributes, strict=True)
        if attribute.kind == "date"
    )
    return Table(frame, ("Row weights are ignored: each row counts once.",) * weighted)


def _attributes(header: str) -> Iterator[_Attribute]:
    for number, line in enumerate(map(str.strip, header.split("\n")), 1):
        if not line.lower().startswith("@attribute"):
            continue
        if not (match := _ATTRIBUTE.match(line)) or not (tokens := _tokens(match[2], _TOKEN)):
            raise InputError(f"Line {number} should give an attribute's name and type.")
        name, kind = _unquoted(match[1]), tokens[0].lower()
        if kind.startswith(("numeric", "real", "integer")):
            yield _Attribute(name, "number", "0")
        elif kind == "{":
            values = _tokens(match[2], _COMMA_TOKEN)[1:]
            yield _Attribute(name, "text", _value(values[0]) if values[:-1] else None)
        elif kind == "string":
            yield _Attribute(name, "text")
        elif kind == "date":
            pattern = " ".join(map(_unquoted, tokens[1:]))
            yield _Attribute(name, "date", date_format=_strftime(pattern) if pattern else None)
        else:
            raise InputError(f"Line {number}: attributes of type {tokens[0]!r} cannot be read.")


def _plain_rows(body: str, schema: dict[str, type[pl.DataType]]) -> pl.DataFrame | None:
    """The rows at the speed of CSV, if they are written as CSV is; otherwise None."""
    rows = body.encode()
    if b"%" in rows:
        rows = re.sub(rb"(?m)^%.*\n?", b"", rows)
    rows = rows.strip()
    if not rows or any(mark in rows for mark in (b"{", b"%", b"\\", b'"')):
        return None
    if b"'" in rows and contains(rows, r"''|[ \t]'|'[ \t]"):
        return None
    try:
        frame = pl.read_csv(rows, has_header=False, schema=schema, quote_char="'", null_values="?")
    except pl.exceptions.PolarsError:
        return None
    # polars fills short and blank rows with nulls, and ARFF allows no short rows.
    if frame[:, -1].has_nulls() and (
        frame.width == 1 or rows.count(b",") != frame.height * (frame.width - 1) or b"'" in rows
    ):
        return None
    return frame


def _any_rows(
    body: str, attributes: list[_Attribute], names: list[str], first_line: int
) -> tuple[pl.DataFrame, bool]:
    """The rows however they are written, and whether any has a weight."""
    omitted = [attribute.omitted for attribute in attributes]
    parts, weighted = [], False
    rows: dict[int, list[str | None]] = {}
    for number, line in enumerate(body.split("\n"), first_line):
        sparse = line.lstrip().startswith("{")
        commas = "," in line or len(names) == 1
        if not (tokens := _tokens(line, _COMMA_TOKEN if commas and not sparse else _TOKEN)):
            continue
        if len(tokens) > 3 and tokens[-3] == "{" and tokens[-1] == "}":
            weighted = True
            del tokens[-4 if tokens[-4] == "," else -3 :]
        if "'" in tokens or '"' in tokens:
            raise InputError(f"Line {number} has a quote that is never closed.")
        row = _sparse(tokens, omitted, number) if sparse else _dense(tokens, len(names))
        if len(row) != len(names):
            raise InputError(f"Line {number} has {len(row)} values for {len(names)} attributes.")
        rows[number] = row
        if len(rows) == _ROWS_AT_ONCE:
            parts.append(_typed(rows, attributes, names))
            rows = {}
    return pl.concat([*parts, _typed(rows, attributes, names)]), weighted


def _typed(
    rows: dict[int, list[str | None]], attributes: list[_Attribute], names: list[str]
) -> pl.DataFrame:
    """The frame for some rows, given by their line numbers."""
    columns = zip(*rows.values(), strict=True) if rows else [()] * len(names)
    texts = (pl.Series(name, cells, pl.String) for name, cells in zip(names, columns, strict=True))
    return pl.DataFrame(
        _numbers(column, rows) if attribute.kind == "number" else column
        for column, attribute in zip(texts, attributes, strict=True)
    )


def _tokens(line: str, pattern: re.Pattern[str]) -> list[str]:
    tokens: list[str] = pattern.findall(line)
    return tokens[:-1] if tokens and tokens[-1].startswith("%") else tokens


def _dense(tokens: list[str], width: int) -> list[str | None]:
    row: list[str | None] = []
    previous = ","
    for token in tokens:
        if token != ",":
            row.append(_value(token))
        elif previous == ",":
            row.append(None)
        previous = token
    # A comma at the end is an empty last value, or just a stray one.
    return [*row, None] if previous == "," and len(row) == width - 1 else row


def _sparse(tokens: list[str], omitted: list[str | None], line: int) -> list[str | None]:
    row = omitted.copy()
    pairs = [token for token in tokens[1:-1] if token != ","]
    if tokens[-1] != "}" or len(pairs) % 2:
        raise InputError(f"Line {line} should be a sparse row such as {{0 1.5, 3 yes}}.")
    for index, token in zip(pairs[::2], pairs[1::2], strict=True):
        if not (index.isdecimal() and len(index) < 10 and int(index) < len(row)):
            raise InputError(f"Line {line}: {index[:60]!r} is not the number of an attribute.")
        row[int(index)] = _value(token)
    return row


def _value(token: str) -> str | None:
    return None if token == "?" else _unquoted(token)


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    if "\\" not in token:
        return token[1:-1]
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[1]), token[1:-1])


def _numbers(text: pl.Series, lines: Iterable[int]) -> pl.Series:
    numbers = text.cast(pl.Float64, strict=False)
    if numbers.null_count() > text.null_count():
        row = (numbers.is_null() & text.is_not_null()).arg_true()[0]
        raise InputError(
            f"Line {list(lines)[row]}: {text.name} is numeric, but holds {text[row][:60]!r}."
        )
    return numbers


def _strftime(pattern: str) -> str:
    """Java's way of writing a date format, as polars takes it."""

    def field(match: re.Match[str]) -> str:
        if match[1] is not None:
            return match[1].replace("%", "%%")
        if match[0] not in _JAVA_FIELDS:
            raise InputError(f"The {match[0]!r} in the date format {pattern!r} cannot be read.")
        return _JAVA_FIELDS[match[0]]

    return _JAVA_FIELD.sub(field, pattern)
