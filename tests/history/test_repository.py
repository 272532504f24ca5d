"""However a repository is stored or configured, it gives the same history and stays as it was."""

import sys

import pytest

from faultcast.core.errors import FaultcastError, InputError
from faultcast.core.settings import Settings
from faultcast.history import git as git_module
from faultcast.history.origins import find_origins
from faultcast.history.read import read_history
from tests.support.generated_histories import tangled_history
from tests.support.repositories import ScriptedRepository, code, git

FRESH = Settings(cache=False)


def clone(story, folder, *options):
    story.git("config", "uploadpack.allowFilter", "true")
    git(folder.parent, "clone", "-q", *options, story.build().as_uri(), folder)
    return folder


def snapshot(folder):
    return {path: (path.stat().st_mtime_ns, path.stat().st_size) for path in folder.rglob("*")}


def test_bad_places_are_named(tmp_path, monkeypatch):
    monkeypatch.setenv("GIT_CEILING_DIRECTORIES", str(tmp_path.parent))
    with pytest.raises(InputError, match="not in a git repository"):
        read_history(tmp_path)
    with pytest.raises(InputError, match="does not exist"):
        read_history(tmp_path / "absent")
    with pytest.raises(InputError, match="Clone the repository"):
        read_history("https://example.invalid/a.git")
    with pytest.raises(InputError, match="no commits yet"):
        read_history(ScriptedRepository(tmp_path / "empty").path)


@pytest.mark.parametrize("revision", ["nowhere", "--all", "HEAD~5", "^HEAD", "HEAD:app.py", ""])
def test_a_bad_revision_is_named(story, revision):
    with pytest.raises(InputError, match="no commit named"):
        read_history(story.build(), revision)


def test_too_old_a_git_is_named(story, monkeypatch):
    monkeypatch.setattr(git_module, "OLDEST_GIT", (2, 999))
    with pytest.raises(FaultcastError, match=r"needs git 2\.999 or later, and found git version 2"):
        read_history(story.build())


def test_one_commit_is_a_history(story):
    history = read_history(story.build())
    assert (history.tree().path, history.tree().lines.tolist()) == (["app.py"], [30])
    assert not len(find_origins(history).fix)


def test_one_empty_commit_is_a_history(tmp_path):
    story = ScriptedRepository(tmp_path)
    story.commit("Fix nothing")
    for _ in ("cold", "warm"):
        history = read_history(story.build())
        assert (len(history.tree()), len(find_origins(history).fix)) == (0, 0)


def test_every_kind_of_checkout_gives_the_same_history(tmp_path, columns):
    story = tangled_history(tmp_path / "répo one", seed=1)
    story.commit("Join", {".mailmap": "author-a <a@example.invalid> <b@example.invalid>\n"})
    expected = columns(read_history(story.build(checkout=True), settings=FRESH))
    story.git("worktree", "add", "-q", "--detach", tmp_path / "linked")
    story.git("branch", "-m", "trunk")
    bare = clone(story, tmp_path / "bare.git", "--bare")
    for place in (
        story.path / "src",
        story.path / ".git",
        tmp_path / "linked",
        bare,
        bare / "refs",
    ):
        assert columns(read_history(place, settings=FRESH)) == expected


def test_sha256_ids(tmp_path):
    story = ScriptedRepository(tmp_path, object_format="sha256")
    origin = story.commit("Start", {"a.py": code(*"abc")})
    story.commit("Fix a crash", {"a.py": code(*"aBc")})
    history = read_history(story.build())
    assert [history.commits.sha[row] for row in find_origins(history).origin] == [story.sha(origin)]
    assert len(history.revision) == 64


def test_configuration_and_locale_change_nothing(tmp_path, columns, monkeypatch):
    story = tangled_history(tmp_path / "repo", seed=2)
    story.append("Ajouter", "é t.py")
    story.rename("é t.py", "à.py")
    expected = columns(read_history(story.build(), settings=FRESH))
    config = tmp_path / "config"
    config.write_text(
        "[diff]\nnoprefix=true\nmnemonicPrefix=true\nalgorithm=patience\nrenames=false\n"
        "context=9\ninterHunkContext=9\n[color]\nui=always\n[log]\nshowSignature=true\n"
        "showRoot=false\n[core]\nquotePath=true\n[i18n]\nlogOutputEncoding=UTF-16\n",
        encoding="utf-8",
    )
    story.git("config", "include.path", config)
    hostile = {"GIT_CONFIG_GLOBAL": config, "GIT_DIFF_OPTS": "-u5", "LC_ALL": "de_DE.UTF-8"}
    for name, value in {**hostile, "GIT_DIR": tmp_path / "elsewhere"}.items():
        monkeypatch.setenv(name, str(value))
    assert columns(read_history(story.path, settings=FRESH)) == expected


def test_configured_programs_never_run_and_nothing_is_written(story, tmp_path, cli):
    story.commit("Mark", {".gitattributes": "* diff=spy filter=spy\n", "app.py": code(1)})
    story.append("Fix a crash", "app.py")
    story.git("-C", story.build(checkout=True), "reset", "--soft", "HEAD~1")
    trace = tmp_path / "ran"
    spy = tmp_path / "spy.py"
    spy.write_text(f"open({str(trace)!r}, 'w')", encoding="utf-8")
    for key in ("diff.spy.textconv", "diff.external", "core.fsmonitor", "filter.spy.clean"):
        story.git("config", key, f'"{sys.executable}" "{spy}"'.replace("\\", "/"))
    before = snapshot(story.path)

    assert cli("diff", "-C", story.path, "--staged", "--format", "json").json["risk"] > 0
    assert cli("fixes", story.path, "--commit", "HEAD").code == 0

    assert not trace.exists()
    assert snapshot(story.path) == before
    story.git("log", "-p")
    assert trace.exists()


def test_a_shallow_clone_says_so_and_blames_no_boundary(story, tmp_path):
    story.commit("Fix a crash", {"app.py": code("x", *range(1, 30))}, author="b")
    story.commit("Fix another crash", {"app.py": code("y", *range(1, 30))})
    shallow = clone(story, tmp_path / "shallow", "--depth=2")

    history = read_history(shallow)

    assert "git fetch --unshallow" in history.notes[0]
    assert history.commits.is_fix.tolist() == history.changes.counted.tolist() == [False, True]
    assert not len(find_origins(history).fix)
    with pytest.raises(InputError, match="shallow"):
        read_history(shallow, "HEAD~2")
    git(shallow, "fetch", "-q", "--unshallow")
    deepened = read_history(shallow)
    assert (len(deepened.commits), deepened.notes) == (3, [])


def test_a_partial_clone_is_read_without_a_download(story, tmp_path):
    story.commit("Add a table", {"big.py": code(*range(500)), "logo.png": b"\0" * 9000})
    story.commit("Move", {"app.py": None, "main.py": code(*range(29)), "logo.png": None})
    story.commit("Shrink", {"big.py": code(*"abc")})
    partial = clone(story, tmp_path / "partial", "--bare", "--filter=blob:limit=5k")
    before = snapshot(partial)

    history = read_history(partial)

    assert snapshot(partial) == before
    assert "this clone lacks" in history.notes[0]
    assert "big.py" in history.notes[0]
    tree = history.tree()
    assert (tree.path, tree.lines.tolist()) == (["big.py", "main.py"], [3, 29])
    assert tree.file[1] == history.changes.file[0]
    git(partial, "cat-file", "-p", "HEAD~1:big.py")
    completed = read_history(partial)
    assert (completed.notes, completed.changes.lines.max()) == ([], 500)


def test_a_clone_without_trees_is_refused(story, tmp_path):
    story.append("More", "app.py")
    with pytest.raises(InputError, match="tree:0"):
        read_history(clone(story, tmp_path / "treeless", "--bare", "--filter=tree:0"))


def test_blobs_are_read_in_one_batch(story):
    history = read_history(story.build())
    [blob] = history.tree().blob
    found = dict(history.repository.read_blobs(["0" * 40, history.revision, blob]))
    assert found == {blob: code(*range(30)).encode()}
