import polars as pl
import pytest

from faultcast.core.errors import InputError
from faultcast.datasets.tables.read import read_table


def read(columns, **options):
    rows = len(next(iter(columns.values())))
    return read_table(pl.DataFrame({"loc": [10.5] * rows, **columns}), **options)


@pytest.mark.parametrize(
    "name",
    [
        "bug",
        "BUGS",
        "defects",
        "Defective",
        "problems",
        "RealBug",
        "is_buggy",
        "has defect",
        "Bug count",
        "nbugs",
        "label",
        "class",
        "contains_bug",
        "Defective?",
        "Fehler",
        "post_release_defects",
        "failed",
    ],
)
def test_usual_names(name):
    dataset = read({name: [0, 1, None]})
    assert (dataset.label_column, dataset.labels.tolist()) == (name, [0, 1, -1])


@pytest.mark.parametrize(
    "values",
    [
        "Y/N",
        "true/FALSE",
        "yes/no",
        "buggy/clean",
        "Defective/Non-defective",
        "3/0",
        "1.0/0.0",
        "WAHR/FALSCH",
        "ja/nein",
        "b'Y'/b'N'",
        "fail/pass",
        "bug/no bug",
    ],
)
def test_usual_values_whichever_comes_first(values):
    defective, clean = values.split("/")
    assert read({"bug": [defective, clean]}).labels.tolist() == [1, 0]
    assert read({"bug": [clean, defective]}).labels.tolist() == [0, 1]


@pytest.mark.parametrize("cell", [None, "", " ", "?", "n/a", "untested", "-1", "NaN"])
def test_no_answer_is_unknown_and_not_clean(cell):
    assert read({"bug": ["1", cell, "0"]}).labels.tolist() == [1, -1, 0]


def test_nan_in_a_frame_is_unknown():
    assert read({"bug": [1.0, float("nan"), 0.0]}).labels.tolist() == [1, -1, 0]


@pytest.mark.parametrize("name", ["clean", "is_clean", "bug_free", "passed", "not_defective"])
def test_a_name_that_means_the_opposite(name):
    assert read({name: [True, False]}).labels.tolist() == [0, 1]


def test_values_that_speak_for_themselves_need_no_name():
    assert read({"QA": ["passed", "FAILED", "pending"]}).labels.tolist() == [0, 1, -1]


def test_a_class_name_is_no_label():
    assert read({"class": ["A", "B"], "bugs": [1, 0]}).label_column == "bugs"


def test_candidates_that_agree_are_one_answer():
    dataset = read({"bug_count": [0, 1, 2, 5], "buggy": ["n", "y", "y", "y"]})
    assert (dataset.label_column, dataset.feature_names) == ("buggy", ["loc"])


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"bug": [1, 0], "defects": [0, 1]}, "could be bug, defects.*--label"),
        ({"bugs": [0, 1, 2, 7], "label": [1, 0, 0, 1]}, "could be bugs, label"),
        ({"class": ["good", "bad"]}, "No column.*--label.*Perhaps class"),
        ({"bug": ["yes", "maybe"]}, "'maybe' in data row 2"),
        ({"bug": [1, -1]}, "--positive"),
        ({"bug": [1, 2]}, "--positive"),
        ({"no_bugs": [1, 0]}, "--positive"),
    ],
)
def test_what_is_open_is_asked(columns, cause):
    with pytest.raises(InputError, match=cause):
        read(columns)


@pytest.mark.parametrize(
    ("values", "positive", "labels"),
    [
        (["good", "Bad", None], "bad", [0, 1, -1]),
        (["low", "high", "top"], "high,top", [0, 1, 1]),
        ([1, -1], 1, [1, 0]),
        ([1, -1, 0], "1", [1, -1, 0]),
        ([1, 0], 0, [0, 1]),
        (["Y", "yes", "N"], "Y", [1, 1, 0]),
    ],
)
def test_the_user_can_say(values, positive, labels):
    assert read({"Grade": values}, label="grade", positive=positive).labels.tolist() == labels


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"label": "bgu"}, "Did you mean bug"),
        ({"positive": "7"}, "never holds '7'"),
        ({"positive": "1"}, "is a count"),
    ],
)
def test_a_slip_in_saying_is_caught(options, cause):
    with pytest.raises(InputError, match=cause):
        read({"bug": [0, 1, 2]}, **options)


def test_a_table_may_go_without():
    assert read({"wmc": [1, 2]}, labelled=False).labels.tolist() == [-1, -1]


@pytest.mark.parametrize(
    "name", ["Fehlerfrei", "Bestanden", "Passed QA", "All tests passed?", "Sans défaut", "isOk"]
)
def test_yes_is_clean_wherever_the_name_says_so(name):
    assert read({name: ["ja", "nein"]}, label=name).labels.tolist() == [0, 1]


@pytest.mark.parametrize("name", ["Not OK", "not_passed", "non_critical_bugs", "Has errors"])
def test_yes_is_defective_wherever_the_name_says_so(name):
    dataset = read({name: [1, 0]}, label=name)
    assert (dataset.labels.tolist(), dataset.notes) == ([1, 0], ())


@pytest.mark.parametrize("name", ["Pass/Fail", "nobugs", "No errors"])
def test_a_name_that_says_both_is_asked_about(name):
    with pytest.raises(InputError, match="--positive"):
        read({name: [1, 0]}, label=name)


@pytest.mark.parametrize(
    "values",
    [
        "Failed/Passed/Not run",
        "FAIL/PASS/SKIPPED",
        "n.i.O./i.O./nicht getestet",
        "nicht bestanden/bestanden/k.A.",
        "KO/OK/non testé",
        "3 bugs/0 bugs/blocked",
    ],
)
def test_verdicts_of_testers(values):
    assert read({"Result": values.split("/")}, label="result").labels.tolist() == [1, 0, -1]


def test_an_untested_row_is_not_clean_for_being_other_than_positive():
    columns = {"Result": ["red", "green", "Not run", "blocked"]}
    assert read(columns, label="result", positive="red").labels.tolist() == [1, 0, -1, -1]
    assert read(columns, label="result", positive="red,blocked").labels.tolist() == [1, 0, -1, 1]


@pytest.mark.parametrize(
    ("values", "options", "note"),
    [
        ([1, 0], {}, "Took 1 in 'Result' as defective"),
        (["red", "green", "grey"], {"positive": "red"}, "Took green, grey in 'Result' as clean"),
    ],
)
def test_what_was_assumed_is_said(values, options, note):
    assert note in read({"Result": values}, label="result", **options).notes[0]


def test_a_count_of_passed_tests_is_neither_label_nor_feature():
    dataset = read({"Passed": [12, 9, 30], "Failed": [0, 2, 0]})
    assert (dataset.labels.tolist(), dataset.feature_names) == ([0, 1, 0], ["loc"])
    with pytest.raises(InputError, match="counts what went well"):
        read({"Passed": [12, 9, 0]})


@pytest.mark.parametrize("names", [["ci"], ["Build status"], ["nightly", "result"]])
def test_a_table_that_needs_no_label_may_hold_unclear_verdicts(names):
    columns = dict.fromkeys(names, ["passed", "failed", "cancelled"] * 4)
    dataset = read(columns, labelled=False)
    assert (set(dataset.labels), dataset.feature_names) == ({-1}, ["loc", *names])
    assert f"Took no results from {names[0]!r}" in dataset.notes[0]
    assert read(columns, labelled=False, positive="failed").labels.tolist() == [0, 1, -1] * 4
