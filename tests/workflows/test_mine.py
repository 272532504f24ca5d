from datetime import UTC, datetime, timedelta

import polars as pl
import pytest

import faultcast
from faultcast.core import parallel
from faultcast.core.errors import InputError
from faultcast.history.mining import miner
from faultcast.source import measure
from tests.support.planted_bugs import project_with_bugs
from tests.support.repositories import ScriptedRepository, code, git

START = datetime(2020, 1, 1, tzinfo=UTC)


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    story, buggy = project_with_bugs(tmp_path_factory.mktemp("mine") / "project")
    return story.build(), {story.sha(mark) for mark in buggy}


@pytest.fixture
def small(tmp_path):
    story = ScriptedRepository(tmp_path / "small")
    function = "def one(x):\n    return x + 1\n\n\ndef two(x):\n    return x + 2\n"
    story.commit("Start", {"a.py": function, "b.py": code(1), "run.sh": "echo a\n"}, day=0)
    story.tag("v1.0")
    story.append("Extend", "b.py", day=10, author="b")
    story.commit("Fix a crash", {"a.py": function.replace("+ 2", "- 2")}, day=100)
    story.commit("Write docs", {"README.md": "Text\n"}, day=150)
    story.append("Extend", "b.py", day=400)
    story.tag("v2.0")
    story.build()
    return story


def mined(repo, folder, *arguments, **options):
    faultcast.mine(repo, folder / "table.parquet", *arguments, **options)
    return pl.read_parquet(folder / "table.parquet")


def test_labels_say_when_they_were_known_and_recent_rows_are_unknown(small, tmp_path):
    table = mined(small.path, tmp_path)
    assert table["defective"].to_list() == [True, False, None, None]
    days = [time and (time - START).days for time in table["label_known_at"]]
    assert days == [100, 10 + 365, None, None]
    assert [(time - START).days for time in table["observed_at"]] == [0, 10, 100, 400]


def test_the_defective_commits_are_the_planted_ones(project, tmp_path):
    repo, buggy = project
    defective = set(mined(repo, tmp_path).filter("defective")["sha"])
    assert defective == {
        sha for fix in faultcast.fixes(repo)["fixes"] for sha in fix["introduced_by"]
    }
    # SZZ may blame a fresh line beside the bug.
    assert len(defective & buggy) >= 0.9 * len(defective | buggy)


@pytest.mark.parametrize("level", ["commit", "file", "function"])
@pytest.mark.parametrize("ending", ["csv", "parquet", "arff"])
def test_a_reader_takes_every_measure_and_nothing_else(project, tmp_path, level, ending):
    path = tmp_path / f"table.{ending}"
    report = faultcast.mine(project[0], path, level)
    dataset = faultcast.read_table(path)
    others = {"repository", "sha", "path", "revision", "observed_at", "label_known_at", "defective"}
    others |= {"name", "line", "end_line"}
    assert set(dataset.feature_names) == set(report["columns"]) - others
    assert dataset.label_column == "defective"
    assert len(dataset) == report["repositories"][0]["rows"]
    assert (dataset.label_known_at[dataset.known] > dataset.observed_at[dataset.known]).all()


@pytest.mark.parametrize("ending", ["csv", "parquet", "arff"])
def test_train_and_evaluate_take_the_table_as_it_is(cli, project, tmp_path, ending):
    path, model = tmp_path / f"table.{ending}", tmp_path / "model"
    assert cli("mine", project[0], "-o", path).code == 0
    assert cli("train", path, "-o", model, "--recipe", "logistic").code == 0
    result = cli("evaluate", path, "--recipe", "logistic", "--folds", 3, "--format", "json")
    # Four in ten edits of fragile files are sound, and nothing that was known tells which.
    assert 0.65 < result.json["measures"]["auc"] < 0.97


def test_addresses_are_left_out_unless_asked_for(cli, small, tmp_path):
    path = tmp_path / "table.csv"
    cli("mine", small.path, "-o", path)
    assert "example.invalid" not in path.read_text("utf-8")
    cli("mine", small.path, "-o", path, "--authors")
    assert "author-b,b@example.invalid" in path.read_text("utf-8")
    assert not {"author", "author_email"} & set(faultcast.read_table(path).feature_names)


def test_files_at_tags_and_dates(small, tmp_path):
    table = mined(small.path, tmp_path, "file", tags="v*", at="2020-01-11")
    assert table["release"].unique(maintain_order=True).to_list() == ["v1.0", "2020-01-11", "v2.0"]
    assert table["defective"].to_list() == [True, False, False] * 2 + [None] * 3
    assert table["functions"].to_list()[:3] == [2, 0, None]
    assert table["label_known_at"][0] == START + timedelta(days=365)
    assert table["fixes"].to_list() == [0] * 6 + [1, 0, 0]


def test_only_the_function_that_a_fix_changed_is_defective(small, tmp_path):
    table = mined(small.path, tmp_path, "function", at="v1.0")
    rows = table.select("path", "name", "line", "cyclomatic", "defective").rows()
    assert rows == [("a.py", "one", 1, 1, False), ("a.py", "two", 5, 1, True)]
    assert table["halstead_volume"].min() > 0


def test_a_learner_is_not_taught_that_recent_commits_are_defective(small, project, tmp_path):
    table = mined([project[0], small.path], tmp_path, jobs=1)
    last = pl.col("observed_at").max().over("repository")
    recent = table.select(pl.col("observed_at") > last - timedelta(days=365)).to_series()
    assert table.filter(recent)["defective"].sum() > 0
    known = faultcast.read_table(tmp_path / "table.parquet").known
    assert not known[recent.to_numpy()].any()
    assert known[~recent.to_numpy()].mean() > 0.98


def test_a_tag_on_a_release_branch_stands_for_where_the_branch_left(small, tmp_path):
    small.branch("stable")
    small.append("Backport", "b.py", branch="stable")
    small.build()
    small.git("tag", "-a", "-m", "Release", "v2.1", "stable")
    report = faultcast.mine(small.path, tmp_path / "table.csv", "file", tags="v2.1")
    assert "v2.1 is off the main line" in report.notes[0]
    assert set(pl.read_csv(tmp_path / "table.csv")["revision"]) == {small.git("rev-parse", "main")}


@pytest.mark.parametrize("level", ["file", "function"])
def test_later_commits_change_no_feature_of_a_snapshot(project, tmp_path, level):
    early = mined(project[0], tmp_path, level, revision="main~150", at="main~150")
    late = mined(project[0], tmp_path, level, at="main~150")
    assert early["defective"].null_count() == early.height > late["defective"].null_count()
    assert early.drop("defective", "label_known_at").equals(
        late.drop("defective", "label_known_at")
    )


def test_many_repositories_keep_their_order_and_get_distinct_names(small, project, tmp_path):
    git(tmp_path, "clone", "-q", "--bare", project[0], tmp_path / "other" / "small.git")
    repos = [small.path, project[0], tmp_path / "other" / "small.git", small.path]
    table = mined(repos, tmp_path, jobs=2)
    names = table["repository"].unique(maintain_order=True).to_list()
    assert names == ["small", "project", "small.git"]
    assert table.head(4).equals(mined(small.path, tmp_path))


def test_a_cluster_writes_the_same_table(small, project, tmp_path):
    distributed = pytest.importorskip("distributed")
    options = {"n_workers": 1, "processes": False, "dashboard_address": None, "host": "127.0.0.1"}
    with distributed.LocalCluster(protocol="tcp", **options) as cluster:
        table = mined([small.path, project[0]], tmp_path, scheduler=cluster.scheduler_address)
    assert table.equals(mined([small.path, project[0]], tmp_path, jobs=1))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--level", "class"], "no level named 'class'"),
        (["--at", "v1.0"], "need --level file"),
        (["--level", "file", "--at", "2020-13-01"], "no commit named '2020-13-01'"),
        (["--level", "file", "--at", "2001-01-01"], "no commit before it"),
        (["--level", "file", "--tags", "x*"], "No tag matches"),
        (["--include", "nothing/"], "no commit of product code"),
        (["missing"], "does not exist"),
    ],
)
def test_bad_input_names_its_cause_and_keeps_the_old_table(cli, small, tmp_path, options, cause):
    path = tmp_path / "table.csv"
    path.write_text("old", "utf-8")
    result = cli("mine", small.path, "-o", path, *options)
    assert (result.code, path.read_text("utf-8")) == (2, "old")
    assert cause in " ".join(result.err.split())


def test_a_repository_that_cannot_be_mined_is_named(cli, small, tmp_path):
    empty = ScriptedRepository(tmp_path / "empty").path
    result = cli("mine", small.path, empty, "-o", tmp_path / "table.csv", "--jobs", 1)
    assert result.code == 2
    assert "empty: " in result.err


def test_one_projects_issue_numbers_do_not_label_another(cli, project, small, tmp_path):
    (tmp_path / "bugs.txt").write_text("12\n", "ascii")
    options = ("--bugs", tmp_path / "bugs.txt", "-o", tmp_path / "table.csv")
    result = cli("mine", project[0], small.path, *options)
    assert result.code == 2
    assert "another issue in each" in result.err


@pytest.mark.parametrize("name", ["given.csv", "set.csv", "faultcast.toml"])
def test_python_does_not_write_over_an_input(small, tmp_path, name):
    for export in ("given.csv", "set.csv"):
        (small.path / export).write_text("Issue key,Issue Type\nAPP-1,Bug\n", "utf-8")
    (small.path / "faultcast.toml").write_text('bugs = "set.csv"\n', "utf-8")
    (output := tmp_path / "table.csv").hardlink_to(small.path / name)
    before = output.read_bytes()
    with pytest.raises(InputError, match="one of the inputs"):
        faultcast.mine(small.path, output, bugs=small.path / "given.csv")
    assert output.read_bytes() == before


@pytest.mark.parametrize(("jobs", "measuring"), [(1, []), (3, [3])])
def test_jobs_bound_the_work_on_one_repository(small, tmp_path, monkeypatch, jobs, measuring):
    gits, parsers, pool = [], [], miner.ThreadPoolExecutor

    def stream_map(function, items, count):
        parsers.append(count)
        return map(function, items)

    monkeypatch.setattr(miner, "ThreadPoolExecutor", lambda n: gits.append(n) or pool(n))
    monkeypatch.setattr(parallel, "stream_map", stream_map)
    monkeypatch.setattr(measure, "_SERIAL_BATCHES", 0)
    mined(small.path, tmp_path, "file", jobs=jobs, cache=False)
    assert (gits, parsers) == ([jobs], measuring)
