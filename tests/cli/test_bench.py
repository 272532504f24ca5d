from dataclasses import replace

import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from faultcast.evaluation import grid
from faultcast.evaluation.bench_file import read_bench_file
from faultcast.workflows.bench import bench
from tests.support.tables import metrics_dataset, metrics_frame

QUICK = {"folds": 2, "jobs": 1}


def scores(report):
    return [{**row, "seconds": None} for row in report["results"]]


@pytest.fixture
def folder(tmp_path):
    for number in (1, 2):
        metrics_frame(80, number).write_csv(tmp_path / f"app-{number}.csv")
    return tmp_path


def test_an_interrupted_run_resumes_to_the_same_results(monkeypatch):
    def run(**options):
        return bench(metrics_dataset(80), ["logistic"], **QUICK, **options)

    def stop_at_the_baseline(cell, run_cell=grid.run_cell):
        if cell.method.size_only:
            raise KeyboardInterrupt
        return run_cell(cell)

    with monkeypatch.context() as patch:
        patch.setattr(grid, "run_cell", stop_at_the_baseline)
        with pytest.raises(KeyboardInterrupt):
            run()
    resumed = run()
    assert resumed["cells"] == {"total": 4, "resumed": 2, "failed": 0}
    assert scores(resumed) == scores(run(store=False))
    assert run(measure="brier")["cells"]["resumed"] == 4


def test_other_data_settings_seeds_or_code_are_not_resumed(monkeypatch):
    def resumed(dataset, smoothing=0.1, **options):
        recipes = [GaussianNB(var_smoothing=smoothing)]
        return bench(dataset, recipes, protocol="hold-out", jobs=1, **options)["cells"]["resumed"]

    dataset = metrics_dataset(80)
    assert (resumed(dataset), resumed(replace(dataset, name="renamed"))) == (0, 2)
    assert resumed(replace(dataset, features=dataset.features + 1)) == 0
    assert resumed(dataset, smoothing=0.2) == 1  # The baseline.
    assert resumed(dataset, seeds=[1]) == 0
    assert resumed(dataset, labelled=0.5) == 0
    monkeypatch.setattr(grid, "code_version", lambda: "next")
    assert resumed(dataset) == 0


def test_a_failing_recipe_is_reported_and_the_rest_go_on():
    recipes = {"broken": LogisticRegression(C=-1), "mine": GaussianNB()}
    report = bench(metrics_dataset(80), recipes, **QUICK)
    assert [row["recipe"] for row in report["failures"]] == ["broken"] * 2
    assert report["results"][0]["auc"] is None
    assert {row["recipe"] for row in report["ranking"]} == {"mine", "size baseline"}


def test_failed_cells_fail_the_command_once_the_rest_is_written(cli, folder):
    (described := folder / "bench.toml").write_text(
        'tables = "app-*.csv"\nrecipes = ["naive-bayes", {recipe = "logistic", params.C = -1}]',
        encoding="utf-8",
    )
    run = cli("bench", described, "--folds", 2, "-j", 1)
    assert (run.code, "naive-bayes" in run.out) == (3, True)
    assert "failed on 4 of 4 splits of app-1, app-2" in run.err
    assert "4 of 12 cells failed" in run.err


def test_cached_cells_keep_to_the_limit_and_a_named_store_is_left_alone(tmp_path, monkeypatch):
    monkeypatch.setenv("FAULTCAST_CACHE", str(tmp_path))
    monkeypatch.setenv("FAULTCAST_CACHE_MEGABYTES", "1")
    (tmp_path / "entries").mkdir()
    (tmp_path / "entries" / "history.faultcast").write_bytes(bytes(2**20 - 4000))
    (tmp_path / "bench").mkdir()
    (tmp_path / "bench" / "mine.npz").write_bytes(bytes(9000))
    for store in (True, tmp_path / "named"):
        bench(metrics_dataset(80), ["naive-bayes"], store=store, **QUICK)
    sizes = {path.name: path.stat().st_size for path in (tmp_path / "bench").iterdir()}
    assert sizes.pop("mine.npz") == 9000
    assert 0 < sum(sizes.values()) <= 4000
    assert len(list((tmp_path / "named").iterdir())) == 4


def test_a_cache_that_cannot_be_written_costs_only_a_note(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("FAULTCAST_CACHE", str(tmp_path / "file"))
    report = bench(metrics_dataset(80), ["naive-bayes"], **QUICK)
    assert report["results"][0]["auc"] > 0.6
    assert "Not every cell was stored" in report.notes[0]


def test_too_few_tables_for_the_test_are_not_called_a_draw():
    tables = {f"app {seed}": metrics_frame(80, seed) for seed in range(2)}
    report = bench(tables, ["naive-bayes"], **QUICK)
    assert [row["table"] for row in report["scores"]] == ["app 0", "app 1"]
    assert "2 recipes take at least 6" in report.summary[0]


def test_a_bench_file_is_read_in_any_letter_case_and_finds_tables_in_folders(folder):
    (folder / "one").mkdir()
    moved = (folder / "app-1.csv").rename(folder / "one" / "app-1.csv")
    (described := folder / "bench.toml").write_text(
        'Tables = "*/*.csv"\nTEST_SHARE = 0.2\nsheet = 2024\njoin = "app-2.csv"', encoding="utf-8"
    )
    assert read_bench_file(described) == {
        "tables": [str(moved)],
        "test_share": 0.2,
        "sheet": "2024",
        "join": [str(folder / "app-2.csv")],
    }


def test_a_bench_file_equals_its_flags(cli, folder):
    (described := folder / "bench.toml").write_text(
        'tables = ["app-*.csv"]\nrecipes = [{recipe = "logistic", params = {C = 0.1}}]\n'
        'seeds = [0, 1]\nprotocol = "next-release"\n',
        encoding="utf-8",
    )
    from_file = cli("bench", described, "-j", 1, "--format", "json").json
    flags = "--recipe logistic --set C=0.1 --seeds 2 --protocol next-release -j 1 --format json"
    from_flags = cli("bench", *folder.glob("*.csv"), *flags.split()).json
    assert from_file["results"][0]["table"] == "app-1 to app-2"
    assert from_flags["results"][0]["auc"] == pytest.approx(from_file["results"][0]["auc"])


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("fold = 3", "Did you mean folds"),
        ('tables = "absent.csv"\nrecipes = "size"\nseeds = 2', "absent.csv"),
        ("tables = [", "TOML"),
        ('recipes = ["my:own"]', "only --recipe"),
        ("", "one table"),
        ("seeds = true", "cannot be true"),
        ("seeds = 1_000_000_000_000", "1,000 seeds"),
        ('folds = "ten"', "folds: Input should be a valid integer"),
        ('recipes = [{recipe = "size", nmae = "x"}]', "Did you mean name"),
        ('recipes = [{recipe = "size", name = "table"}]', "choose another"),
    ],
)
def test_a_wrong_bench_file_is_explained(cli, tmp_path, text, says):
    (described := tmp_path / "bench.toml").write_text(text, encoding="utf-8")
    run = cli("bench", described)
    assert (run.code, says in run.err) == (2, True), run.err


def test_more_seeds_on_the_same_test_rows_are_no_more_evidence(folder):
    tables = sorted(folder.glob("*.csv"))
    assert bench(tables, ["logistic"], protocol="next-release", seeds=[0, 1], jobs=1)["pairs"] == []


def test_a_lower_error_ranks_first():
    report = bench(
        [metrics_dataset(seed=seed) for seed in (0, 1)],
        ["size", "logistic"],
        measure="brier",
        **QUICK,
    )
    assert [(row["recipe"], row["group"]) for row in report["ranking"]] == [
        ("logistic", 1),
        ("size", 2),
    ]


def test_a_dropped_column_need_be_in_only_one_table():
    tables = [metrics_frame(40), metrics_frame(40, 1).with_columns(cost=1)]
    report = bench(tables, ["logistic"], drop=["cost"], store=False, **QUICK)
    assert report["tables_ranked"] == 2
    with pytest.raises(ValueError, match="no column named 'costs'"):
        bench(tables, ["logistic"], drop=["costs"], store=False, **QUICK)
