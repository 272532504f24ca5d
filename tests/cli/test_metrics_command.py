import pytest

from faultcast.source import measure
from tests.support.repositories import ScriptedRepository, git
from tests.support.sources import CARTS

FILES = {
    ".gitignore": "build/\n",
    ".gitattributes": "src/made.py linguist-generated\n",
    "src/.gitignore": "local.py\n",
    "src/my cart.py": CARTS["py"],
    "src/made.py": "x = 1\n",
    "src/notes.txt": "text\n",
    "tests/test_cart.py": "def test(): pass\n",
    "vendor/lib.js": "function f() {}\n",
}
IGNORED = {"build/out.py": "x = 1\n", "src/local.py": "x = 1\n"}
MEASURED = ["src/my cart.py", "tests/test_cart.py"]


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    return folder


def paths(cli, *arguments):
    return [row["path"] for row in cli("metrics", *arguments, "--format", "json").json["rows"]]


@pytest.fixture
def bare(tmp_path):
    history = ScriptedRepository(tmp_path / "origin")
    history.commit("Add a cart", FILES)
    git(tmp_path, "clone", "-q", "--bare", history.build(), "bare")
    return tmp_path / "bare"


@pytest.fixture
def clone(bare, tmp_path):
    git(tmp_path, "clone", "-q", bare, "clone")
    return write(tmp_path / "clone", IGNORED)


def test_a_folder_a_clone_and_a_bare_repository_agree(cli, tmp_path, clone, bare):
    folder = write(tmp_path / "plain", FILES | IGNORED)
    runs = [cli("metrics", place, "--format", "json") for place in (folder, clone, bare)]
    assert runs[0].json["rows"] == runs[1].json["rows"] == runs[2].json["rows"]
    assert [(row["path"], row["kind"]) for row in runs[0].json["rows"]] == [
        ("src/my cart.py", "product"),
        ("tests/test_cart.py", "test"),
    ]
    assert "src/made.py, vendor/lib.js" in runs[0].err
    assert not (folder / ".git").exists()


def test_choosing_files(cli, clone):
    assert paths(cli, clone, "--all") == ["src/made.py", *MEASURED, "vendor/lib.js"]
    assert paths(cli, clone, "--exclude", "tests") == MEASURED[:1]
    assert paths(cli, clone / "src") == MEASURED[:1]
    assert paths(cli, clone / "vendor") == ["vendor/lib.js"]
    assert paths(cli, clone / "build") == ["build/out.py"]
    write(clone, {"faultcast.toml": "include = ['tests']"})
    assert paths(cli, clone) == MEASURED[1:]


def test_a_folder_of_repositories(cli, tmp_path, clone):
    (tmp_path / "all").mkdir()
    clone.rename(tmp_path / "all/one")
    assert paths(cli, tmp_path / "all") == [f"one/{path}" for path in MEASURED]


def test_the_disk_is_measured_unless_a_revision_is_named(cli, clone):
    write(clone, {"src/new.py": ""})
    (clone / "tests/test_cart.py").unlink()
    assert paths(cli, clone) == ["src/my cart.py", "src/new.py"]
    assert paths(cli, clone, "--revision", "HEAD") == MEASURED
    assert paths(cli, clone / "src", "--revision", "HEAD") == MEASURED[:1]


def test_blobs_are_measured_once(cli, bare, monkeypatch):
    first = cli("metrics", bare, "--level", "class", "--format", "json").json
    monkeypatch.delattr(measure, "measure_batch")
    assert cli("metrics", bare, "--level", "class", "--format", "json").json == first
    assert cli("metrics", bare, "--no-cache").code == 3


def test_another_version_of_a_grammar_measures_again(cli, bare, tmp_path, monkeypatch):
    cli("metrics", bare, "--cache-dir", tmp_path / "cache")
    (tmp_path / "packages" / "tree_sitter_python-99.0.dist-info").mkdir(parents=True)
    monkeypatch.syspath_prepend(tmp_path / "packages")
    cli("metrics", bare, "--cache-dir", tmp_path / "cache")
    assert len(list((tmp_path / "cache").rglob("blobs-metrics-*"))) == 2


def test_levels_of_one_file(cli, tmp_path):
    file = write(tmp_path, {"cart.py": CARTS["py"]}) / "cart.py"
    rows = cli("metrics", file, "--level", "function", "--format", "json").json["rows"]
    assert [(row["name"], row["line"]) for row in rows] == [
        ("total", 2),
        ("price", 13),
        ("one", 14),
    ]
    assert "Cart" in cli("metrics", file, "--level", "class").out


def test_a_level_without_rows(cli, tmp_path):
    assert paths(cli, write(tmp_path, {"a.c": "int a;"}), "--level", "class") == []


def test_flawed_and_binary_files_are_reported(cli, tmp_path):
    run = cli("metrics", write(tmp_path, {"a.py": "def (", "b.ts": "\0\0"}), "--format", "json")
    assert run.json["files_with_parse_errors"] == 1
    assert "1 of 1 files" in run.err
    assert "b.ts" in run.err


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["absent"], "does not exist"),
        (["a.txt"], "no source that can be measured"),
        ([".", "--level", "method"], "no level named"),
        ([".", "--exclude", "*.py"], "patterns leave no source"),
        ([".", "--revision", "HEAD"], "not in a git repository"),
        (["a.py", "-o", "a.py"], "one of the inputs"),
    ],
)
def test_bad_requests(cli, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(write(tmp_path, {"a.txt": "", "a.py": "x = 1"}))
    run = cli("metrics", *arguments)
    assert run.code == 2
    assert cause in run.err


def test_the_text_tells_methods_of_one_name_apart(cli, tmp_path):
    write(tmp_path, {"a.py": "class Cart:\n  def run(): pass\nclass Till:\n  def run(): pass\n"})
    rows = [
        line.split()[:2] for line in cli("metrics", tmp_path, "--level", "function").out.split("\n")
    ]
    assert ["run", "Cart"] in rows
    assert ["run", "Till"] in rows
