"""CSV and its relatives, with any of the usual separators."""

import csv
import io
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from itertools import islice

import polars as pl

from faultcast.core.errors import InputError
from faultcast.datasets.tables.layout import HEAD_ROWS, SHIELDED, column_names, find_header, tidy
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.table import Table, contains

SEPARATORS = ",;\t|"

_SNIFFED_LINES, _SNIFFED_CHARACTERS = 30, 2**12
_PLAIN_TEXT = re.compile(f'[^{SEPARATORS}"\n]+')
_SNIFFING = threading.Lock()
_HEAD_CHARACTERS = 2**20
_EMPTY_END = 2**10
_COMMA_NUMBER = re.compile(r"\s*[-+]?[\d.]+,\d+\s*")
_GROUPED = re.compile(r"0|[1-9]\d{0,2}(\.\d{3})*")
_COMMA_FRACTION = re.compile(r"-?(0,\d+|\d+,(\d\d?|\d{4,}))")


def parse_delimited(text: str, limits: Limits, verbatim: Callable[[str], bool]) -> Table:
    """Read the table in the text. Columns for which ``verbatim`` holds stay as written."""
    head = list(islice(io.StringIO(text[:_HEAD_CHARACTERS], newline=""), 20 * HEAD_ROWS))
    separator = _separator(head)
    rows, line_counts = _first_rows(head, separator)
    limits.check_cells(1, max(map(len, rows), default=0))
    if not rows and text.strip():
        raise InputError("No table starts in its first lines.")
    position = find_header(rows)
    header, sample = rows[position], rows[position + 1 :]
    body = text[sum(map(len, head[: line_counts[position]])) :].encode()
    # R writes quoted row names with nothing over them, not even an empty cell.
    if body.startswith(b'"1"') and all(len(row) == len(header) + 1 and row[-1] for row in sample):
        header = ["", *header]
    names = column_names(header)
    _check_last_line(body, separator, sample, len(names))
    body = _without_empty_end(body, separator)
    limits.check_lines(body.count(b"\n"), len(names))

    if b"?" in body:
        # A row of nothing but question marks is a module, which must not pass for a blank row.
        body = re.sub(rf"(?m)^\?(?=[?{separator} ]*$)".encode(), b"NA", body)

    as_text: dict[str, type[pl.DataType]] = dict.fromkeys(names, pl.String)
    mark = _evident_mark(sample, separator, body)
    numeric = [name for name in _plain_columns(names, sample, mark) if not verbatim(name)]
    frame = None
    if numeric:
        frame = _strict_rows(body, separator, as_text | dict.fromkeys(numeric, pl.Float64), mark)
    if frame is None:
        frame = _strict_rows(body, separator, as_text)
    if frame is None:
        frame = _loose_rows(body, separator, names, line_counts[position])
    if b"'" in body:
        frame = frame.with_columns(pl.col(pl.String).str.replace(f"^'({SHIELDED})", "${1}"))
    return tidy(Table(frame, decimal=mark or ("." if separator == "," else None)))


def _first_rows(lines: list[str], separator: str) -> tuple[list[list[str]], list[int]]:
    """The first rows, and how many lines have been used up after each."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, line_counts = [], []
    # A cell too long for the csv module only ends the sample early.
    with suppress(csv.Error):
        for row in islice(filter(None, reader), HEAD_ROWS):
            rows.append(row)
            line_counts.append(reader.line_num)
    return rows, line_counts


def _separator(lines: list[str]) -> str:
    first = islice(filter(str.strip, lines), HEAD_ROWS)
    # Remarks above the header must not use up the sample.
    divided = (line for line in first if any(separator in line for separator in SEPARATORS))
    text = "".join(islice(divided, _SNIFFED_LINES))[: 8 * _SNIFFED_CHARACTERS]
    present = [separator for separator in SEPARATORS if separator in text]
    if len(present) < 2:
        return "".join(present) or ","
    # It takes a fifth of a second to import. The csv module's own sniffer fails on titles.
    from clevercsv import Sniffer

    # Its patterns for addresses and paths can take minutes on a long cell, so it sees none.
    outline = _PLAIN_TEXT.sub(lambda run: "1" if run[0][-1].isdigit() else "a", text)
    # It changes a global setting while it works.
    with _SNIFFING:
        dialect = Sniffer().sniff(outline[:_SNIFFED_CHARACTERS], present)
    return (dialect and dialect.delimiter) or present[0]


def _without_empty_end(body: bytes, separator: str) -> bytes:
    """A spreadsheet writes a line of separators for each row that only has a colour."""
    empty = f"{separator}\n".encode()
    if body[-_EMPTY_END:].strip(empty):
        return body
    return body[: body.find(b"\n", len(body.rstrip(empty))) + 1 or None]


def _evident_mark(sample: list[list[str]], separator: str, body: bytes) -> str | None:
    """The decimal mark, if it is safe to settle before all the numbers have been seen."""
    commas = [
        cell for row in sample for cell in row if "," in cell and _COMMA_NUMBER.fullmatch(cell)
    ]
    if not commas:
        grouped = separator != "," and any(map(_in_thousands, zip(*sample, strict=False)))
        return None if separator == ";" or grouped else "."
    if separator == "," or not any(map(_COMMA_FRACTION.fullmatch, commas)):
        return None
    # polars would read 1.234 as a fraction even where commas are the mark.
    return None if contains(body, rf"(?m)(^|[{separator} \"+-])[0-9]+\.[0-9]{{3}}") else ","


def _in_thousands(cells: tuple[str, ...]) -> bool:
    """Whether it reads like 231 beside 1.545, as a European spreadsheet writes whole numbers."""
    numbers = [cell for cell in cells if cell[:1].isdigit()]
    return all(map(_GROUPED.fullmatch, numbers)) and len({"." in cell for cell in numbers}) == 2


def _plain_columns(names: list[str], sample: list[list[str]], mark: str | None) -> list[str]:
    """The columns that polars can probably parse as it reads, which is several times faster."""
    if mark is None:
        return []
    plain = re.compile(rf"(-?\d+([{mark}]\d+)?([eE][-+]?\d+)?|\?)?")
    columns = map(set, zip(*filter(any, sample), strict=False))
    return [
        name
        for name, cells in zip(names, columns, strict=False)
        if any(cells) and all(map(plain.fullmatch, cells))
    ]


def _strict_rows(
    body: bytes, separator: str, schema: dict[str, type[pl.DataType]], mark: str | None = "."
) -> pl.DataFrame | None:
    """The rows as polars reads them, or None where it cannot or would keep quotes as text."""
    if not body or body.isspace():
        return pl.DataFrame(schema=schema)
    if b'"' in body and f'{separator} "'.encode() in body:
        return None
    try:
        return pl.read_csv(
            body,
            has_header=False,
            separator=separator,
            schema=schema,
            null_values="?",
            decimal_comma=mark == ",",
        )
    except pl.exceptions.PolarsError:
        return None


def _loose_rows(body: bytes, separator: str, names: list[str], lines_before: int) -> pl.DataFrame:
    """The rows by the csv module, which forgives stray quotes and knows where a fault is."""
    text = re.sub(f'" +(?=[{separator}\n]|$)', '"', body.decode())
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=True)
    strict = io.StringIO()
    writer = csv.writer(strict)
    width, line = len(names), lines_before + 1
    try:
        for row in reader:
            if any(cell.strip() for cell in row[width:]):
                raise InputError(
                    f"Line {line} has {len(row)} cells, but the header has {width}. "
                    f"Put quotes round any cell that holds {separator!r}."
                )
            writer.writerow(row[:width] + [""] * (width - len(row)))
            line = lines_before + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"The quotes from line {line} on do not pair up ({error}).") from error
    schema = dict.fromkeys(names, pl.String)
    return pl.read_csv(strict.getvalue().encode(), has_header=False, schema=schema)


def _check_last_line(body: bytes, separator: str, sample: list[list[str]], width: int) -> None:
    last = body[body.rfind(b"\n") + 1 :]
    cells = last.count(separator.encode()) + 1
    others_whole = len(sample) > 1 and all(len(row) >= width for row in sample[:-1])
    if 1 < cells < width and others_whole and b'"' not in last:
        raise InputError(f"It seems cut off: its last line has {cells} of {width} cells.")
