import numpy as np
import polars as pl
import pytest

from faultcast.core.errors import InputError
from faultcast.datasets.tables.read import read_table
from tests.support.table_files import modules

ROWS = 400
METRICS = ["loc", "wmc", "density"]
BUGGY = pl.col("bug") > 0
NOISE = pl.lit(np.random.default_rng(1).random(ROWS))
COUNTS = pl.lit(np.random.default_rng(2).poisson(2, ROWS))


@pytest.mark.parametrize(
    "name",
    [
        "RealBugCount2x",
        "HeuBug",
        "majorBugs",
        "bug_density",
        "defect_severity",
        "later_fixes",
        "fixes_next_year",
        "post_release_failures_eu",
        "target",
        "test_result",
    ],
)
def test_named_like_the_label(name):
    dataset = read_table(modules(ROWS, **{name: COUNTS}), label="bug")
    assert dataset.feature_names == METRICS
    assert name in dataset.notes[0]


@pytest.mark.parametrize(
    "name",
    [
        "numberOfBugsFoundUntil:",
        "prior_bugs",
        "pre_release_defects",
        "bugs_last_year",
        "fix",
        "is_bug_fix",
        "fixes_3m",
        "BUGFIXES",
        "HALSTEAD_ERROR_EST",
        "halstead_bugs",
        "findbugs_warnings",
        "debug_calls",
        "CountDeclDefault",
        "days_since_release",
        "numberOfVersionsUntil",
        "maintainability_index",
        "CountPath",
        "NA",
        "NR",
        "MINOR_LINE",
        "revisions",
        "files",
    ],
)
def test_fair_features_stay(name):
    correlated = COUNTS + 2 * BUGGY
    assert name in read_table(modules(ROWS, **{name: correlated})).feature_names


@pytest.mark.parametrize(
    "values",
    [
        pytest.param(BUGGY, id="copy"),
        pytest.param(~BUGGY, id="opposite"),
        pytest.param(pl.col("bug") * 2.5, id="count"),
        pytest.param(BUGGY ^ (NOISE < 0.01), id="copy with slips"),
        pytest.param(BUGGY + NOISE / 2, id="copy with noise"),
        pytest.param(BUGGY & (NOISE < 0.4), id="severe ones only"),
        pytest.param(pl.when(BUGGY).then(NOISE), id="filled for the defective"),
        pytest.param(pl.when(BUGGY).then(pl.lit("red")).otherwise(pl.lit("green")), id="words"),
        pytest.param(pl.format("k{}", COUNTS % 3 * 2 + BUGGY), id="categories"),
    ],
)
def test_values_that_give_the_label_away_under_any_name(values):
    frame = modules(ROWS, __=values)
    dataset = read_table(frame)
    assert dataset.feature_names == METRICS
    assert "__: the values give the label away" in dataset.notes[0]
    assert "__" in read_table(frame, keep=["__"]).feature_names


def test_a_copy_is_found_among_unknown_labels():
    frame = modules(ROWS, x=BUGGY).with_columns(bug=pl.when(NOISE < 0.5).then("bug"))
    assert read_table(frame).feature_names == METRICS


def test_size_may_separate_the_classes():
    assert "loc" in read_table(modules(ROWS, bug=pl.col("loc") > 2000)).feature_names


def test_a_match_that_chance_explains_is_no_leak():
    rare = BUGGY & (BUGGY.cum_sum() <= 3)
    assert "x" in read_table(modules(ROWS, x=rare)).feature_names


def test_a_leak_that_shows_only_in_several_small_tables_together():
    parts = list(modules(60, x=BUGGY).iter_slices(6))
    assert "x" in read_table(parts[0]).feature_names
    assert read_table(parts).feature_names == METRICS


def test_nothing_but_a_leak():
    with pytest.raises(InputError, match=r"No column is left.*x: the values"):
        read_table(modules(ROWS, x=BUGGY).select("x", "bug"))
