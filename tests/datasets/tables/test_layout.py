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


FUNCTIONS = [[f"f{n}", 5 + n, 1 + n % 3, int(n < 5)] for n in range(12)]
HONEST = {
    "the least": [*FUNCTIONS, ["min", 5, 1, 0]],
    "the middling": [*FUNCTIONS, ["mean", 10, 2, 0], ["median", 10, 2, 0]],
    "one sum by chance": [*FUNCTIONS, ["total", 9, 1, 5]],
    "small sums by chance": [["a", 4, 1, 0], ["b", 7, 2, 0], ["total", 11, 3, 0], *FUNCTIONS],
    "twins": [["add", 300, 21, 0], ["sum", 300, 21, 0], ["max", 300, 21, 0]],
    "first": [["sum", 3, 1, 0], ["abs", 3, 1, 0]],
    "unnamed sums": [*([f"get{n}", 3, 1, 0] for n in range(5)), ["main", 15, 5, 0]],
    "zeros": [["Total", 0, 0, 0], ["a", 0, 0, 0], ["Total.java", 0, 0, 0], ["min", 0, 0, 0]],
}


@pytest.mark.parametrize("saved", [as_csv, as_workbook])
@pytest.mark.parametrize("kind", HONEST)
def test_functions_that_fit_their_names_by_chance_stay(saved, kind):
    file = saved([["name", "loc", "cc", "bug"], *HONEST[kind]])
    names = [row[0] for row in HONEST[kind]]
    assert read_table(file).ids.to_list() == names
    assert read_for_scoring(file, ["loc", "cc"]).ids.to_list() == names


@pytest.mark.parametrize("on_top", [False, True])
def test_a_total_that_counts_a_function_named_min_shows_it_to_be_one(on_top):
    rows = HONEST["the least"]
    total = summary("Total", rows)
    sheet = [["name", "loc", "cc", "bug"], *([total, *rows] if on_top else [*rows, total])]
    assert read_table(as_csv(sheet)).ids.to_list() == [row[0] for row in rows]


def test_a_small_total_is_known_by_its_gaps():
    assert (
        len(read_table(as_csv([["name", "loc", "cc", "bug"], *FUNCTIONS, ["Sum", "", "", 5]])))
        == 12
    )


@pytest.mark.parametrize(
    "text", [",loc,cc,new\na.c,,,yes\nb.c,4,1,0\nc.c,5,2,1\n", "loc,cc\n1 200,12 %\n4,1\n5,2\n"]
)
def test_an_odd_first_row_is_no_part_of_the_header(text):
    assert len(read_for_scoring(upload(text), ["loc", "cc"])) == 3
