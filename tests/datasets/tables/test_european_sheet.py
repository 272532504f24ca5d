"""A tester's half-labelled sheet gives one table, as a workbook and as Excel's CSV."""

import io
from datetime import date

import numpy as np
import polars as pl
import pytest
from xlsxwriter import Workbook

from faultcast.core.errors import InputError
from faultcast.datasets.tables.limits import Limits
from faultcast.datasets.tables.read import read_for_scoring, read_table
from faultcast.datasets.tables.sources import InMemoryFile
from tests.support.table_files import assert_same, upload

HEADER = ["Modul", "Codezeilen", "Aufwand", "Geändert am", "Prüfer", "Testdauer", "Testergebnis"]
VERDICTS = [
    ("fehlgeschlagen", "bestanden", "offen"),
    ("n.i.O.", "in Ordnung", "übersprungen"),
    ("Échec", "Réussi", "À tester"),
    ("Non conforme", "Conforme", "en attente"),
]


def sheet(verdicts):
    random = np.random.default_rng(0)
    rows = [
        [
            f"Größe_{row}.java",
            int(random.integers(10, 4000)),
            int(random.integers(0, 300_000)) / 100 * (row != 7),
            date(2025, 3, 1 + row % 4),
            *(["AB"[row % 2], int(random.integers(1, 9))] if row % 3 < 2 else [None, None]),
            verdicts[row % 3],
        ]
        for row in range(90)
    ]
    total = ["Summe", *(round(sum(row[n] for row in rows), 2) for n in (1, 2)), *[None] * 4]
    return [["Teststand, Release 4", *[None] * 6], HEADER, *rows, total]


def as_workbook(rows):
    with Workbook(content := io.BytesIO(), {"default_date_format": "dd.mm.yyyy"}) as book:
        page = book.add_worksheet()
        for number, row in enumerate(rows):
            page.write_row(number, 0, row)
    return InMemoryFile("sheet.xlsx", content.getvalue())


def as_csv(rows, end=""):
    def shown(cell):
        if isinstance(cell, int | float):
            text = f"{cell:,}" if isinstance(cell, int) else f"{cell:,.2f} €" if cell else " -   € "
            return text.translate(str.maketrans(",.", ".,"))
        return f"{cell:%d.%m.%Y}" if isinstance(cell, date) else cell or ""

    text = "".join(";".join(map(shown, row)) + "\r\n" for row in rows)
    return upload(text + end, encoding="cp1252")


@pytest.mark.parametrize("verdicts", VERDICTS)
def test_both_savings_give_the_same_table_with_no_option(verdicts):
    dataset = read_table(as_csv(sheet(verdicts)))
    assert_same(dataset, read_table(as_workbook(sheet(verdicts))))
    assert dataset.feature_names == ["Codezeilen", "Aufwand"]
    assert dataset.labels.tolist() == [1, 0, -1] * 30
    assert "Left out Testdauer: only tested rows have it (--keep overrides)." in dataset.notes


def test_an_unknown_word_among_verdicts_is_named_and_never_taken_for_clean():
    file = as_csv(sheet(["fehlgeschlagen", "bestanden", "beim Kunden"]))
    with pytest.raises(InputError, match="'Testergebnis' holds 'beim Kunden' in data row 3"):
        read_table(file)
    dataset = read_table(file, positive="fehlgeschlagen")
    assert dataset.labels.tolist() == [1, 0, -1] * 30
    assert "Took beim Kunden in 'Testergebnis' as untested." in dataset.notes


def test_the_column_of_results_is_the_first_suggestion():
    with pytest.raises(InputError, match="Perhaps Testergebnis"):
        read_table(as_csv(sheet(["rot", "grün", "grau"])))


def test_formatted_empty_rows_do_not_count_towards_the_limit():
    file = as_csv(sheet(VERDICTS[0]), end=";;;;;;\r\n" * 5000)
    assert len(read_table(file, limits=Limits(rows=100))) == 90


def test_a_metric_stays_although_only_tested_rows_have_it():
    frame = pl.DataFrame({"loc": [5, 9, 7] * 30, "bug": [1, 0, None] * 30})
    churn = pl.Series("churn", np.random.default_rng(0).poisson(9, 90))
    frame = frame.with_columns(pl.when(pl.col("bug").is_not_null()).then(churn))
    assert "churn" in read_table(frame).feature_names


def test_a_version_or_a_section_does_not_turn_thousands_into_fractions():
    rows = "2.1;1.545;24,8;1\n2.2;231;5;0\n"
    dataset = read_table(upload(f"Version;Zeilen;Aufwand;Fehler\n{rows}"))
    assert dataset.features.rows() == [(1545, 24.8), (231, 5)]
    with pytest.raises(InputError, match=r"'1\.545' in data row 1.*--decimal"):
        read_table(upload(f"Kapitel;Zeilen;Aufwand;Fehler\n{rows}"))


def test_the_odd_word_among_yes_and_no_is_the_one_named():
    with pytest.raises(InputError, match="'vielleicht' in data row 2"):
        read_for_scoring(upload("Modul;Neu\na;ja\nb;vielleicht\n"), ["Neu"])


def test_thousands_between_tabs_are_not_taken_for_fractions():
    file = upload("Zeilen\tFehler\n1.545\t1\n231\t0\n")
    with pytest.raises(InputError, match="--decimal"):
        read_table(file)
    assert read_table(file, decimal=",").features.rows() == [(1545,), (231,)]
