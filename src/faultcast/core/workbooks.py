"""Rows as an Excel workbook, which unlike CSV opens alike in every locale."""

import io
from collections.abc import Collection, Sequence
from typing import Any

from xlsxwriter import Workbook

from faultcast.core.errors import InputError

# Excel's own limits; the first row is the header.
MAX_ROWS = 2**20 - 1
MAX_CELL_CHARACTERS = 2**15 - 1
_MEASURED_ROWS = 200
_NARROWEST, _WIDEST = 9, 70


def workbook_bytes(
    header: Sequence[str], rows: Sequence[Sequence[Any]], percentages: Collection[str] = ()
) -> bytes:
    """One sheet with a frozen header and filters. Text never becomes a formula or a link.

    Cells hold None, text, numbers, booleans or times in UTC. The columns named in
    ``percentages`` are shown as such, and keep every digit.
    """
    if len(rows) > MAX_ROWS:
        raise InputError(f"A workbook holds at most {MAX_ROWS:,} rows, not {len(rows):,}. Use CSV.")
    options = {
        "in_memory": True,
        "nan_inf_to_errors": True,
        "remove_timezone": True,
        "default_date_format": "yyyy-mm-dd hh:mm:ss",
    }
    with Workbook(content := io.BytesIO(), options) as book:
        sheet = book.add_worksheet("faultcast")
        sheet.add_write_handler(str, _write_text)
        percent = book.add_format({"num_format": "0.0%"})
        for column, name in enumerate(header):
            cells = (row[column] for row in rows[:_MEASURED_ROWS])
            lengths = (len(str(cell)) for cell in cells if not isinstance(cell, float))
            # The filter's button covers the end of the name.
            width = min(max(_NARROWEST, len(name) + 3, *lengths) + 1, _WIDEST)
            sheet.set_column(column, column, width, percent if name in percentages else None)
        sheet.write_row(0, 0, header, book.add_format({"bold": True}))
        for number, row in enumerate(rows, 1):
            sheet.write_row(number, 0, row)
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows), len(header) - 1)
    return content.getvalue()


def _write_text(sheet: Any, row: int, column: int, text: str, style: Any = None) -> Any:
    # Longer text would end its row early.
    text = text[:MAX_CELL_CHARACTERS]
    return sheet.write_string(row, column, text, style) if text else 0
