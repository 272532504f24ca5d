import polars as pl
import pytest

from faultcast.core.errors import InputError
from faultcast.datasets.tables.read import read_for_scoring, read_table
from tests.support.table_files import assert_same, modules, upload

FRAME = modules()
METRICS, RESULTS = FRAME.drop("bug"), FRAME.select("file", "bug")


def test_tables_are_joined_by_id_in_any_order_and_notation():
    european = FRAME.select("file", "density", "bug").write_csv(separator=";", decimal_comma=True)
    joins = [RESULTS.reverse().rename({"file": "Module"}), upload(european)]
    assert_same(read_table(METRICS.drop("density"), join=joins), read_table(FRAME))


def test_rows_without_a_result_are_unknown_and_strays_are_counted():
    results = upload("file,result\nsrc/módulo_1.c,fail\nsrc/módulo_2.c,pass\ngone.c,fail\n")
    dataset = read_table(METRICS.head(4), join=results)
    assert dataset.labels.tolist() == [-1, 1, 0, -1]
    assert "nothing about 2 of 4 rows" in dataset.notes[0]
    assert "'gone.c'" in dataset.notes[1]


def test_results_fill_the_gaps_of_a_half_labelled_table():
    half = FRAME.with_columns(bug=pl.when(pl.col("wmc") > 8).then("bug"))
    assert_same(read_table(half, join=pl.concat([RESULTS, RESULTS])), read_table(FRAME))


def test_scoring_joins_too():
    dataset = read_for_scoring(RESULTS, ["wmc"], join=[METRICS.reverse()])
    assert dataset.features["wmc"].to_list() == FRAME["wmc"].to_list()


@pytest.mark.parametrize(
    ("other", "cause"),
    [
        (RESULTS.with_columns(file="x/" + pl.col("file")), "None of its ids"),
        (RESULTS.drop("file"), "no id column"),
        (RESULTS.with_columns(bug=9), "Both tables have the column 'bug'"),
        (
            pl.concat([RESULTS, RESULTS.with_columns(pl.col("bug") + 1)]),
            "different rows for the id",
        ),
    ],
)
def test_a_join_that_would_lose_or_invent_results_is_refused(other, cause):
    with pytest.raises(InputError, match=cause):
        read_table(FRAME, join=other)


def test_tables_are_fused_on_common_features_each_with_its_own_label():
    first = upload("loc,wmc,cbo,bug\n1,2,3,0\n4,5,6,2\n", "data/first.csv")
    second = upload("WMC;Defective;LOC\n7,5;Y;8\n", "second.csv")
    dataset = read_table([first, second])
    assert dataset.features.to_dict(as_series=False) == {"loc": [1, 4, 8], "wmc": [2, 5, 7.5]}
    assert dataset.labels.tolist() == [0, 1, 1]
    assert dataset.projects.to_list() == ["first", "first", "second"]
    assert (dataset.ids.to_list(), dataset.effort.tolist()) == ([1, 2, 3], [1, 4, 8])
    assert dataset.notes == ("Left out cbo: not in every table.",)


def test_files_of_one_name_are_different_projects():
    files = [upload("loc,bug\n1,0\n", f"{folder}/metrics.csv") for folder in "ab"]
    assert read_table(files).projects.to_list() == ["a/metrics.csv", "b/metrics.csv"]


def test_nothing_in_common():
    with pytest.raises(InputError, match="other has no feature in common"):
        read_table([FRAME, upload("cbo,bug\n1,0\n", "other.csv")])


def test_whole_ids_match_however_they_were_saved():
    dataset = read_table(upload("id,loc\n3,10\n4,20\n"), join=upload("id,bug\n4.0,1\n3.0,0\n"))
    assert dataset.labels.tolist() == [0, 1]


def test_one_joined_result_cannot_label_two_releases():
    table = modules(30)
    metrics, results = table.drop("bug"), table.select("file", "bug")
    both = pl.concat(metrics.with_columns(version=pl.lit(v)) for v in "12")
    for releases in ([metrics, metrics], both):
        with pytest.raises(InputError, match=r"one result for 'src/módulo_0\.c'"):
            read_table(releases, join=results)
    dated = pl.concat(results.with_columns(version=pl.lit(v)) for v in "12")
    assert read_table(both, join=dated, id="file,version").known.all()
    # More metrics may serve every release.
    assert len(read_table([table.drop("wmc")] * 2, join=table.select("file", "wmc"))) == 60


def test_rows_that_share_a_joined_result_share_a_fold():
    methods = modules(30).drop("bug").with_columns(file=pl.format("f{}.c", pl.int_range(30) // 3))
    methods = methods.with_columns(method=pl.format("m{}", pl.int_range(30)))
    results = pl.DataFrame({"file": [f"f{n}.c" for n in range(10)], "bug": [0, 1] * 5})
    assert read_table(methods, join=results).groups.tolist() == [n // 3 for n in range(30)]


def test_releases_with_their_own_labels_may_share_a_joined_column_of_verdicts():
    lint = FRAME.select("file", lint=pl.when(pl.col("wmc") > 8).then(pl.lit("ok")))
    releases = [FRAME, FRAME.with_columns(pl.col("loc") + 1)]
    dataset = read_table(releases, join=lint.fill_null("nok"))
    assert (len(dataset), dataset.label_column) == (2 * len(FRAME), "bug")
    assert "lint" in dataset.feature_names


def test_a_category_has_one_spelling_in_all_tables():
    tables = [
        pl.DataFrame({"language": values * 3, "bug": [0, 0, 0, 1, 1, 1]})
        for values in (["Java", "C"], ["JAVA", "C"])
    ]
    assert read_table(tables).features["language"].n_unique() == 2
