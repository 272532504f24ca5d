import numpy as np
import polars as pl
import pytest

from faultcast.core.errors import InputError
from faultcast.datasets.tables.read import read_for_scoring, read_table
from tests.support.table_files import modules, upload

METRICS = ["loc", "wmc", "density"]
ROW = pl.int_range(pl.len())


@pytest.mark.parametrize(
    "name",
    ["ID", "module_id", "No.", "Unnamed: 0", "version", "Release", "Line", "EndLine", "year"],
)
def test_ids_and_versions_are_no_features(name):
    dataset = read_table(modules(**{name: ROW % 7}))
    assert dataset.feature_names == METRICS
    assert name in dataset.notes[0]


@pytest.mark.parametrize("numbers", [ROW + 1, ROW.shuffle(0), ROW * 2 + 5000])
def test_serial_numbers_are_known_by_content(numbers):
    assert read_table(modules(lfd=numbers)).feature_names == METRICS


def test_a_metric_may_happen_to_count_up():
    assert read_table(modules(loc=ROW + 1)).feature_names == METRICS


def test_a_repeated_name_and_a_column_named_na():
    text = "name,version,name,NA,bug\nant,1.10,a.A,3,0\nant,1.10,a.B,4,2\n"
    dataset = read_table(upload(text))
    assert dataset.ids.to_list() == ["a.A", "a.B"]
    assert dataset.features.to_dict(as_series=False) == {"NA": [3, 4]}


def test_ids_stay_as_written():
    text = "part,loc,bug\n007,1,0\n1.10,2,1\n"
    assert read_table(upload(text), id="Part").ids.to_list() == ["007", "1.10"]
    assert read_table(upload(text.replace("part", "id"))).ids.to_list() == ["007", "1.10"]


def test_rows_without_a_name_are_numbered():
    assert read_table(modules(3).drop("file")).ids.to_list() == [1, 2, 3]


def test_functions_are_named_by_path_and_name():
    frame = pl.DataFrame({"path": list("aab"), "name": list("fgf"), "loc": 1, "bug": 0})
    assert read_table(frame).ids.to_list() == ["a:f", "a:g", "b:f"]


def test_text_is_a_category_a_flag_or_left_out():
    frame = modules(
        language=pl.Series(["Java", "Go", "Java", "JAVA"] * 30),
        reviewed=pl.Series(["yes", "No"] * 60),
        comment=pl.format("note {}", ROW),
    )
    dataset = read_table(frame)
    assert dataset.feature_names == [*METRICS, "language", "reviewed"]
    assert dataset.features[:4, -2:].rows() == [("Java", 1), ("Go", 0), ("Java", 1), ("Java", 0)]
    assert "comment" in dataset.notes[0]


def test_drop_takes_any_case_and_commas_but_no_slip():
    assert read_table(modules(), drop=["WMC,density"]).feature_names == ["loc"]
    with pytest.raises(InputError, match="Did you mean density"):
        read_table(modules(), drop="densty")


def test_pairs_whose_ids_end_in_the_label_share_a_group():
    frame = modules(8, bug=ROW // 4, file=pl.format("abc{}{}", ROW % 4, ROW // 4))
    dataset = read_table(frame)
    assert dataset.groups.tolist() == [0, 1, 2, 3] * 2
    assert "ends in the label" in dataset.notes[-1]


def test_groups_by_choice_and_by_repeated_ids():
    teams = pl.Series(["a", None, "a", None, "b"])
    assert read_table(modules(5, team=teams), group="team").groups.tolist() == [0, 2, 0, 3, 1]
    assert read_table(modules()).groups is None
    releases = read_table([modules(30), modules(30, seed=1)]).groups
    assert releases[:30].tolist() == releases[30:].tolist()
    assert len(set(releases)) == 30


def test_effort_is_lines_of_code_with_the_median_for_a_gap():
    frame = pl.DataFrame({"LOC_BLANK": 1, "LOC_TOTAL": [10, None, 30], "n": [1, 2, 3], "bug": 0})
    dataset = read_table(frame)
    assert (dataset.size_column, dataset.effort.tolist()) == ("LOC_TOTAL", [10, 20, 30])
    assert read_table(frame, size="N").effort.tolist() == [1, 2, 3]
    assert read_table(frame.drop("LOC_TOTAL")).effort is None


@pytest.mark.parametrize(
    "churn", [{"la": 30, "ld": 15, "lt": 200}, {"la": 0.15, "ld": 0.075, "lt": 100}]
)
def test_a_commits_effort_is_the_lines_it_changes(churn):
    dataset = read_table(pl.DataFrame({**churn, "nf": 2, "fix": 1, "bug": 1}))
    assert (dataset.size_column, dataset.effort.tolist()) == ("la", [45])


def test_scoring_takes_the_models_columns_whatever_they_look_like():
    text = "File,BUG DENSITY,Version,Extra,Language,LOC\na.c,0.5,2,junk,JAVA,\n"
    columns = ["loc", "version", "bug_density", "language"]
    dataset = read_for_scoring(upload(text), columns, text_columns={"language": ["Go", "Java"]})
    assert dataset.features.columns == columns
    assert dataset.features.rows() == [(None, 2, 0.5, "Java")]
    assert (dataset.ids.to_list(), dataset.labels.tolist()) == (["a.c"], [-1])


def test_scoring_reads_the_label_only_when_asked():
    frame = modules()
    tested = read_for_scoring(frame, METRICS, labelled=True)
    assert np.array_equal(tested.labels, frame["bug"].to_numpy() > 0)
    assert len(read_for_scoring(frame.with_columns(bug=pl.lit("maybe")), METRICS)) == len(frame)
    with pytest.raises(InputError, match="--label"):
        read_for_scoring(frame.drop("bug"), METRICS, labelled=True)


def test_scoring_keeps_a_row_of_which_nothing_is_known():
    dataset = read_for_scoring(upload("loc,wmc\n1,2\n?,?\n\n3,4\n"), ["loc", "wmc"])
    assert dataset.features["loc"].to_list() == [1, None, 3]


def test_scoring_names_what_is_missing_or_wrong():
    with pytest.raises(InputError, match="needs: cbo, rfc"):
        read_for_scoring(modules(), ["loc", "cbo", "rfc"])
    with pytest.raises(InputError, match=r"'loc' should hold numbers.*'big' in data row 1"):
        read_for_scoring(upload("file,loc\na.c,big\n"), ["loc"])


def test_numbers_in_any_notation_are_never_taken_for_the_id():
    dataset = read_table(upload("effort;bug\n1.200,5;1\n17,25;0\n"))
    assert (dataset.id_column, dataset.features["effort"].to_list()) == (None, [1200.5, 17.25])


def test_numbered_columns_are_metrics_not_positions():
    frame = pl.DataFrame({"column_0": [1.5, 2.5], "col1": [3, 9], "column": [4, 8], "bug": [0, 1]})
    assert read_table(frame).feature_names == ["column_0", "col1"]


@pytest.mark.parametrize("name", ["bestand", "Modulo"])
def test_a_word_for_both_a_file_and_an_amount_names_rows_only_as_text(name):
    def read(cell):
        rows = "".join(f"{cell.format(row % 7)};{row % 5};{row % 2}\n" for row in range(40))
        return read_table(upload(f"{name};loc;bug\n{rows}"))

    for amounts in map(read, ["{}", "{},5"]):
        assert (amounts.id_column, amounts.feature_names) == (None, [name, "loc"])
    files = read("part{}.c")
    assert (files.id_column, files.feature_names) == (name, ["loc"])


def test_kloc_counts_thousands_of_lines():
    dataset = read_table(pl.DataFrame({"KLOC": [0.057, 1.2], "bug": [0, 1]}))
    assert dataset.effort.tolist() == [57, 1200]


@pytest.mark.parametrize("distinct", [4, 40])
@pytest.mark.parametrize("written", ["{} days", "{}.5h"])
def test_numbers_with_a_unit_are_no_categories_and_no_ids(written, distinct):
    ages = pl.Series([written.format(n % distinct) for n in range(40)])
    frame = modules(40, age=ages).drop("file")
    with pytest.raises(InputError, match=r"'age' should hold numbers.*data row 1.*unit"):
        read_table(frame)
    assert read_table(frame, keep="age").features["age"].to_list() == ages.to_list()


@pytest.mark.parametrize(
    "values", [["1 High", "2 Medium", "3 Low"], ["32 bit", "64 bit", "32 bit"]]
)
def test_grades_that_start_with_a_number_are_categories(values):
    dataset = read_table(modules(30, grade=pl.Series(values * 10)))
    assert dataset.features["grade"].to_list() == values * 10
