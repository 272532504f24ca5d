import csv
import io
import json
import re

import polars as pl
import pytest
from markdown_it import MarkdownIt
from rich.cells import cell_len
from rich.console import Console

from faultcast.core.report import Column, Report, Table
from faultcast.reports.formats import render, render_bytes
from faultcast.reports.terminal import print_report

COLUMNS = [
    Column("path", "File", "path"),
    Column("risk", "Risk", "percent"),
    Column("reasons", "Why", "list"),
]


def report_of(*paths, risk=0.5, **table):
    rows = [{"path": path, "risk": risk, "reasons": ["4 fixes in 12 months"] * 3} for path in paths]
    return Report("scan", "Title", {"revision": "abc"}, [Table("files", rows, COLUMNS, **table)])


def on_a_terminal(report):
    print_report(report, Console(file=(text := io.StringIO()), width=80))
    return text.getvalue()


def test_the_terminal_table_fits_80_columns_and_keeps_the_end_of_a_path():
    text = on_a_terminal(report_of("深い/" * 40 + "parser.py"))
    assert max(map(cell_len, text.splitlines())) <= 80
    assert "parser.py" in text


def test_a_terminal_keeps_the_whole_file_name():
    name = "AnUncommonlyLongNameForAPropertyValueConverterFactory.cs"
    text = on_a_terminal(report_of(f"src/deep/{name}"))
    assert f"/{name}" in text
    assert max(map(cell_len, text.splitlines())) <= 80


def test_a_pipe_gets_the_whole_path():
    assert "deep/" * 40 + "parser.py" in render(report_of("deep/" * 40 + "parser.py"), "text")


def test_a_pipe_follows_the_columns_variable(monkeypatch):
    monkeypatch.setenv("COLUMNS", "200")
    assert "; ".join(["4 fixes in 12 months"] * 3) in render(report_of("deep/" * 20), "text")


def test_markdown_hides_no_character_in_a_place_or_a_recipe():
    assert "a.py:12" in render(report_of("a.py:12"), "markdown")
    assert not re.search(":smile:|://", render(report_of(":smile: ftp://a"), "markdown"))


def test_markup_and_escape_codes_stay_text_in_the_terminal():
    text = render(report_of("[red]a[/red]\x1b[2J\u202e"), "text")
    assert r"[red]a[/red]\x1b[2J\u202e" in text


@pytest.mark.parametrize("path", ["=cmd()", "+1+1", "-2+3", "@SUM(A1)", " =1"])
def test_formulas_stay_text_in_csv(path):
    (row,) = csv.DictReader(io.StringIO(render(report_of(path, risk=-0.5), "csv")))
    assert (row["path"], row["risk"]) == (f"'{path}", "-0.5")


def test_formulas_and_xml_stay_text_in_a_workbook():
    # Older releases of XlsxWriter copy the second into the file as XML.
    paths = ["=1+1", "<r><t>a.py</t></r>"]
    assert pl.read_excel(render_bytes(report_of(*paths), "xlsx"))["path"].to_list() == paths


def test_markup_and_mentions_stay_text_in_markdown():
    path = "<script>`a`|*b* [c](d) @name #12"
    page = MarkdownIt("commonmark").enable("table").render(render(report_of(path), "markdown"))
    assert "@name" not in page
    assert "#12" not in page
    assert f"<td>{path.replace('<', '&lt;').replace('>', '&gt;')}</td>" in page.replace(
        "\u2060", ""
    )


def test_json_and_csv_hold_the_rows_that_people_are_spared():
    report = report_of("a.py", "b.py", "c.py", shown=1)
    assert "b.py" not in render(report, "text")
    assert "First 1 of 3" in render(report, "text")
    assert len(json.loads(render(report, "json"))["files"]) == 3
    assert len(render(report, "csv").splitlines()) == 4


def test_an_undefined_value_is_not_shown_as_zero():
    assert "n/a" in render(report_of("a.py", risk=None), "text")


@pytest.mark.parametrize("format", ["text", "json", "csv", "markdown"])
def test_a_path_that_is_not_utf8_can_be_written(format):
    assert b"udce9" in render(report_of("caf\udce9.py"), format).encode()


@pytest.mark.parametrize(("risk", "shown"), [(0.0, "0%"), (0.003, "<1%"), (0.006, "1%")])
def test_a_small_risk_is_not_shown_as_none(risk, shown):
    assert shown in render(report_of("a.py", risk=risk), "text").split()
