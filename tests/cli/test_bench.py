from dataclasses import replace

import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB

from faultcast.evaluation import grid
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


def test_a_factory_is_named_by_flag(cli, folder):
    factory = "sklearn.naive_bayes:GaussianNB"
    run = cli(
        "bench",
        *folder.glob("*.csv"),
        "--recipe",
        factory,
        "--folds",
        2,
        "-j",
        1,
        "--format",
        "csv",
    )
    assert run.out.startswith("table,recipe,auc,mcc")
    assert run.out.count(factory) == 2


@pytest.mark.parametrize(
    ("text", "says"),
    [
        ("fold = 3", "Did you mean folds"),
        ('tables = "absent.csv"\nrecipes = "size"\nseeds = 2', "absent.csv"),
        ("tables = [", "TOML"),
        ('recipes = ["my:own"]', "only --recipe"),
        ("", "one table"),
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
