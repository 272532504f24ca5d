import io
from datetime import datetime, timedelta

import polars as pl
import pytest
import xlsxwriter

from faultcast.core.errors import InputError
from faultcast.datasets.tables.read import read_frame, read_table
from faultcast.datasets.tables.sources import InMemoryFile
from tests.support.table_files import assert_same, modules

FRAME = modules(30)
ROWS = [FRAME.columns, *FRAME.rows()]


def workbook(sheets, corner=(0, 0), hidden=()):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"default_date_format": "dd/mm/yyyy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            if name in hidden:
                sheet.hide()
            for number, row in enumerate(rows):
                sheet.write_row(corner[0] + number, corner[1], row)
    return InMemoryFile("book.xlsx", content.getvalue())


@pytest.mark.parametrize("corner", [(0, 0), (3, 2)])
@pytest.mark.parametrize("title", [[], [["Release 2"], []], [["Project", "alpha"], ["Year", 2024]]])
def test_the_table_is_found_anywhere_on_the_sheet(corner, title):
    assert_same(read_table(workbook({"data": title + ROWS}, corner)), read_table(FRAME))


def test_cells_of_mixed_types():
    rows = [
        ["id", "date", "loc", "tiny", "buggy"],
        [7, datetime(2024, 2, 1), 1.234, 1e-12, True],
        [8, datetime(2024, 3, 1), "n/a", 2e-12, "no"],
        [9, datetime(2024, 4, 1), "5", 3e-12, None],
    ]
    dataset = read_table(workbook({"data": rows}))
    assert dataset.features.rows() == [(1.234, 1e-12), (None, 2e-12), (5, 3e-12)]
    assert dataset.labels.tolist() == [1, 0, -1]
    assert dataset.ids.to_list() == ["7", "8", "9"]
    assert str(dataset.observed_at[0]) == "2024-02-01T00:00:00"


def test_repeated_names_are_as_in_csv():
    frame = read_frame(workbook({"data": [["name", "name"], ["a", "b"]]}))
    assert frame.columns == ["name", "name (2)"]


def test_cover_empty_and_hidden_sheets_are_passed_over():
    sheets = {"About": [["Read me"], ["Version", 2]], "Data": ROWS, "Old": ROWS[:9], "Empty": []}
    dataset = read_table(workbook(sheets, hidden=["Old"]))
    assert_same(dataset, read_table(FRAME))
    assert "Read the sheet 'Data'." in dataset.notes


def test_two_tables_need_a_choice():
    book = workbook({"First": ROWS, "Second": ROWS[:9]})
    with pytest.raises(InputError, match=r"First, Second.*--sheet"):
        read_table(book)
    assert len(read_table(book, sheet="second")) == 8
    with pytest.raises(InputError, match="no sheet named"):
        read_table(book, sheet="Third")


def test_a_far_cell_is_refused_before_it_takes_memory():
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        sheet = book.add_worksheet()
        sheet.write(0, 0, "loc")
        sheet.write(1_000_000, 9000, 1)
    with pytest.raises(InputError, match="cells, and the limit"):
        read_table(InMemoryFile("book.xlsx", content.getvalue()))


def test_a_cut_off_workbook():
    with pytest.raises(InputError, match="cannot be read as an Excel workbook"):
        read_table(InMemoryFile("book.xlsx", workbook({"data": ROWS}).content[:900]))


def test_a_title_may_stand_to_the_left_of_the_table():
    rows = [["Release 2"], [], *([None, *row] for row in ROWS)]
    assert_same(read_table(workbook({"data": rows})), read_table(FRAME))


@pytest.mark.parametrize("word", [None, "All files", "Total (30 files)", "Mittelwert"])
def test_totals_are_no_module_under_any_word(word):
    rows = [[f"m{n}.c", 10 + n * n % 17, n % 7, n % 3] for n in range(30)]
    divisor = 30 if word == "Mittelwert" else 1
    loc, bugs = (sum(row[column] for row in rows) / divisor for column in (1, 3))
    sheet = [["file", "loc", "cc", "bugs"], *rows]
    assert len(read_table(workbook({"data": [*sheet, [word, loc, None, bugs]]}))) == 30
    assert len(read_table(workbook({"data": [*sheet, [word, 99, None, 4]]}))) == 31


def test_a_duration_is_a_number_of_seconds():
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["bug", "review"])
        sheet.write(1, 0, 1)
        sheet.write(1, 1, 0.25, book.add_format({"num_format": "[h]:mm"}))
    assert read_table(InMemoryFile("x", content.getvalue())).features.rows() == [(21600,)]


def test_a_duration_keeps_its_fraction_of_a_second():
    frame = pl.DataFrame({"run": [timedelta(milliseconds=250)], "bug": [1]})
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, frame.columns)
        sheet.write(1, 0, frame["run"][0], book.add_format({"num_format": "[h]:mm:ss.00"}))
        sheet.write(1, 1, 1)
    for source in (frame, InMemoryFile("x", content.getvalue())):
        assert read_table(source).features.rows() == [(0.25,)]


@pytest.mark.parametrize("title", [[], [["Release 2"], []]])
def test_thousands_typed_as_text_are_not_taken_for_a_fraction(title):
    rows = [["loc", "ratio", "bug"], [3120, 1.234, 1], ["2.993", "n/a", 0], [870, 0.5, 0]]
    book = workbook({"data": title + rows})
    with pytest.raises(InputError, match=r"'loc' holds '2\.993' in data row 2.*--decimal"):
        read_table(book)
    assert read_table(book, decimal=",").features.rows() == [
        (3120, 1.234),
        (2993, None),
        (870, 0.5),
    ]
    assert read_table(book, decimal=".").features["loc"][1] == 2.993
