"""What people put in a sheet beside its rows, as a workbook and as CSV."""

import csv
import io

import numpy as np
import pytest
from xlsxwriter import Workbook

from faultcast.datasets.tables.read import read_for_scoring, read_table
from faultcast.datasets.tables.sources import InMemoryFile
from tests.support.table_files import assert_same, modules, upload

FRAME = modules(30)
HEADER, ROWS = FRAME.columns, FRAME.rows()


def as_csv(rows):
    csv.writer(text := io.StringIO()).writerows(rows)
    return upload(text.getvalue())


def as_workbook(rows):
    with Workbook(content := io.BytesIO()) as book:
        page = book.add_worksheet()
        for number, row in enumerate(rows):
            page.write_row(number, 0, row)
    return InMemoryFile("sheet.xlsx", content.getvalue())


def summary(caption, rows=ROWS, statistic=np.sum, digits=3):
    return [caption, *statistic([row[1:] for row in rows], axis=0).round(digits).tolist()]


def with_subtotals(name, rows):
    first, rest = rows[:1], rows[1:]
    inner = [*first, summary(f"{name}1 Total", first), *rest, summary(f"Summe {name}2", rest)]
    return [*inner, summary(f"{name} Total", rows)]


SUMMED = {
    "on top": [summary("Total"), summary("Mean", statistic=np.mean), *ROWS, summary("Total")],
    "under any word": [*ROWS, summary("All modules")],
    "subtotals": [*with_subtotals("A", ROWS[:12]), *with_subtotals("B", ROWS[12:]), summary("Sum")],
    "statistics": [
        *ROWS,
        summary("Min", statistic=np.min),
        summary("Total"),
        summary("Average", statistic=np.mean, digits=1),
        summary("Max:", statistic=np.max),
        ["As of Monday"],
    ],
}


@pytest.mark.parametrize("saved", [as_csv, as_workbook])
@pytest.mark.parametrize("kind", SUMMED)
def test_rows_that_sum_up_others_are_no_modules(saved, kind):
    dataset = read_table(saved([HEADER, *SUMMED[kind]]))
    assert_same(dataset, read_table(FRAME))
    assert dataset.notes


def test_modules_that_are_named_like_totals_stay():
    named = [["Cart Total", 70, 3, 0.5, 1], summary("min", ROWS[:15], np.min)]
    rows = [*ROWS[:15], *named, *ROWS[15:], ["max", 12, 1, 0.2, FRAME["bug"].max()]]
    dataset = read_table(as_csv([HEADER, *rows, summary("Total", rows)]))
    assert dataset.ids.to_list() == [row[0] for row in rows]


def test_a_first_row_of_missing_values_gives_no_units():
    assert len(read_for_scoring(upload("loc,wmc\nNA,NA\n5,7\n"), ["loc", "wmc"])) == 2


@pytest.mark.parametrize("saved", [as_csv, as_workbook])
@pytest.mark.parametrize("title", [[], [["Release 2"], []]])
@pytest.mark.parametrize(
    "header",
    [
        [["file", "Code", None, None, "bug"], [None, "loc", "wmc", "density", None]],
        [["file", "Code", None, "density", "bug"], [None, "loc", "wmc", None, None]],
        [["file", "Code", None, None, "Test"], [None, *HEADER[1:]]],
    ],
)
def test_a_header_of_two_rows_with_merged_cells(saved, title, header):
    assert_same(read_table(saved([*title, *header, *ROWS])), read_table(FRAME))


@pytest.mark.parametrize("saved", [as_csv, as_workbook])
def test_a_title_block_as_wide_as_the_table(saved):
    title = ["Project:", "Shop", "Owner:", "Max", "Draft"]
    assert_same(read_table(saved([title, [], HEADER, *ROWS])), read_table(FRAME))
