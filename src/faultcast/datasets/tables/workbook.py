"""Excel workbooks."""

import io
import logging
import zipfile
import zlib

import fastexcel
import polars as pl

from faultcast.core.errors import InputError, listed, unknown_name
from faultcast.datasets.tables.layout import column_names, find_header, rows_as_text, tidy
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.table import Table, contains

# Starts what the parser adds to blank and repeated names, so that it can be taken off again.
_ADDED = "\x1f"
_ADDRESS = r"""\sr\s*=\s*["']"""
# A cell that has only a style ends in "/>", and takes no memory.
_FILLED_CELL = rf"""{_ADDRESS}[A-Za-z]+[0-9]+["'](?:[^<>]*[^/<>])?>"""
_TWO_LETTER_COLUMNS = 26 * 27
_FRACTION_OR_THOUSANDS = r"^\s*-?[1-9]\d{0,2}\.\d{3}\s*$"


def parse_workbook(content: bytes, limits: Limits, sheet: str | None) -> Table:
    """Read the sheet of that name, or else the only visible one that holds a table."""
    # The parser warns of every empty column, on standard error.
    logging.getLogger("fastexcel.types.dtype").setLevel(logging.ERROR)
    try:
        _check_size(content, limits)
        workbook = fastexcel.read_excel(content)
        if sheet is None:
            return _only_table(workbook)
        names = {name.casefold(): name for name in workbook.sheet_names}
        if sheet.casefold() not in names:
            raise unknown_name("sheet", sheet, workbook.sheet_names)
        return _table(workbook, _load(workbook, names[sheet.casefold()], 0))
    except (
        fastexcel.FastExcelError,
        zipfile.BadZipFile,
        zlib.error,
        RuntimeError,
        EOFError,
        pl.exceptions.PolarsError,
    ) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"It cannot be read as an Excel workbook: {reason}.") from error


def _check_size(content: bytes, limits: Limits) -> None:
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        limits.check_bytes(sum(member.file_size for member in archive.infolist()))
        if "xl/workbook.xml" not in archive.namelist():
            raise InputError("It is an archive but no .xlsx workbook. Save it as .xlsx or CSV.")
        for member in archive.infolist():
            if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                raise InputError("It is compressed in a way that Excel does not read.")
            # zipfile stops at the stated size, and objects if there was more.
            with archive.open(member) as file:
                xml = file.read(member.file_size + 1)
            if b"sheetData" in xml:
                _check_extent(xml, limits)


def _check_extent(xml: bytes, limits: Limits) -> None:
    """The parser sets aside memory for every cell up to the last row and column in use."""
    digits = len(str(limits.cells // _TWO_LETTER_COLUMNS))
    if not contains(xml, rf"{_ADDRESS}(?:[A-Za-z]{{3}}|[A-Za-z]*[0-9]{{{digits}}})"):
        return
    cells = pl.Series([xml]).cast(pl.String).str.extract_all(_FILLED_CELL)[0]
    addresses = cells.str.extract("([A-Za-z]+[0-9]+)")
    rows = addresses.str.extract("([0-9]+)").cast(pl.Float64).clip(upper_bound=2**53).max()
    letters = addresses.str.strip_chars_end("0123456789").unique().str.to_uppercase()
    columns = 0
    for letter in max(letters, key=lambda name: (len(name), name), default="")[:8]:
        columns = 26 * columns + ord(letter) - ord("A") + 1
    limits.check_cells(int(rows or 0), columns)


def _load(
    workbook: fastexcel.ExcelReader, name: str, header: int, dtype: fastexcel.DType | None = None
) -> fastexcel.ExcelSheet:
    return workbook.load_sheet(
        name,
        header_row=header,
        schema_sample_rows=None,
        dtypes=dtype,
        unnamed_column_prefix=_ADDED,
        duplicate_column_separator=_ADDED,
    )


def _only_table(workbook: fastexcel.ExcelReader) -> Table:
    loaded = (_load(workbook, name, 0) for name in workbook.sheet_names)
    sheets = [sheet for sheet in loaded if sheet.visible == "visible" and sheet.width]
    if not sheets:
        raise InputError("It is empty.")
    if len(sheets) == 1:
        return _table(workbook, sheets[0])
    # A cover sheet or a legend holds few numbers, if any.
    tables = [sheet for sheet in sheets if _count_numbers(sheet) > max(sheet.height, 2)]
    if len(tables) != 1:
        names = listed(sheet.name for sheet in tables or sheets)
        raise InputError(f"It has several sheets: {names}. Choose one with --sheet.")
    return _table(workbook, tables[0]).noting(f"Read the sheet {tables[0].name!r}.")


def _count_numbers(sheet: fastexcel.ExcelSheet) -> int:
    return sum(column.cast(pl.Float64, strict=False).count() for column in sheet.to_polars())


def _table(workbook: fastexcel.ExcelReader, sheet: fastexcel.ExcelSheet) -> Table:
    frame, header = sheet.to_polars(), 0
    # Each load parses the whole sheet, so the first bets on a header in the first row.
    if find_header([_header(frame), *rows_as_text(frame)]):
        first = workbook.load_sheet(sheet.name, header_row=None, skip_rows=0, dtypes="string")
        header = find_header(rows_as_text(first.to_polars()))
        # This load leaves out the columns in which only the title stands.
        frame = _load(workbook, sheet.name, header).to_polars()
    frame.columns = column_names(_header(frame))
    frame = frame.with_columns(pl.selectors.duration().dt.total_seconds(fractional=True))
    return tidy(Table(frame, marks=_marks(workbook, sheet.name, header, frame)))


def _marks(
    workbook: fastexcel.ExcelReader, sheet: str, header: int, frame: pl.DataFrame
) -> dict[str, str | None]:
    """One cell of text turns a whole column into text, which hides how 2.993 was entered."""
    two_ways = frame.select(pl.col(pl.String).str.contains(_FRACTION_OR_THOUSANDS))
    if not any(cells.any() for cells in two_ways):
        return {}
    # Asked for flags, the parser gives one for each number and none for text.
    flags = _load(workbook, sheet, header, "boolean").to_polars()
    flags.columns = frame.columns
    marks: dict[str, str | None] = {}
    for cells in filter(pl.Series.any, two_ways):
        if not flags[cells.name].filter(cells).has_nulls():
            marks[cells.name] = "."
        elif frame[cells.name].str.contains(r"^\s*-?\d+\s*$").any():
            marks[cells.name] = None
    return marks


def _header(frame: pl.DataFrame) -> list[str]:
    return [name.partition(_ADDED)[0] for name in frame.columns]
