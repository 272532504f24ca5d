import numpy as np
import polars as pl
import pytest

from faultcast.datasets.tables.read import read_table

RANDOM = np.random.default_rng(0)
BUG = np.arange(80) % 5 < 2
TABLE = pl.DataFrame({"churn": RANDOM.poisson(9, 80), "bug": BUG})
COUNTS = pl.Series(RANDOM.poisson(30, 80))


@pytest.mark.parametrize(
    "name", ["Lines of code (LOC)", "# Lines", "Anzahl Zeilen", "Lignes de code", "Líneas"]
)
def test_lines_are_the_size_before_churn_is(name):
    assert read_table(TABLE.with_columns(COUNTS.alias(name))).size_column == name


@pytest.mark.parametrize("name", ["Fehler Vorjahr", "Fehler im letzten Release", "Bugs précédents"])
def test_earlier_defects_stay_in_any_language(name):
    assert name in read_table(TABLE.with_columns(COUNTS.alias(name))).feature_names


def test_what_is_filled_in_only_for_defects_is_left_out():
    remarks = ["crash" if bug and row < 30 else None for row, bug in enumerate(BUG)]
    others = ["new" if row < 12 else None for row in range(80)]
    repaired = COUNTS * pl.Series(BUG & (np.arange(80) < 65))
    table = TABLE.with_columns(
        repaired.alias("Lines fixed"), remark=pl.Series(remarks), state=pl.Series(others)
    )
    assert read_table(table).feature_names == ["churn", "state"]
