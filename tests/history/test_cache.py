import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultcast.core.errors import InputError
from faultcast.core.settings import Settings
from faultcast.history import log_cache, read
from faultcast.history.blob_cache import BlobCache
from faultcast.history.mining import miner
from faultcast.history.read import read_history
from tests.support.generated_histories import tangled_history

FRESH = Settings(cache=False)


def entries(pattern="history-*"):
    return sorted(Path(os.environ["FAULTCAST_CACHE"]).glob(f"entries/{pattern}"))


@pytest.fixture
def mined(monkeypatch):
    """The subjects of the commits that git is asked to diff."""
    subjects = []
    diff = miner._diff

    def watched(store, commits, paths):
        subjects.extend(commit.message for commit in commits)
        return diff(store, commits, paths)

    monkeypatch.setattr(miner, "_diff", watched)
    return subjects


def test_only_new_commits_are_mined(story, mined, tmp_path):
    story.branch("topic")
    story.append("Second", "app.py")
    read_history(story.build())
    story.append("On a branch", "new.py", branch="topic")
    story.merge("topic", message="Merge")
    read_history(story.build())
    assert len(read_history(story.path, "HEAD~1").commits) == 2
    read_history(shutil.copytree(story.path, tmp_path / "another place"))
    assert mined == ["Start", "Second", "On a branch", "Merge"]


def test_cached_and_fresh_histories_are_equal_as_a_repository_grows(columns):
    @settings(max_examples=4)
    @given(st.integers(0, 10**6))
    def check(seed):
        with tempfile.TemporaryDirectory() as folder:
            cached = Settings(cache_dir=Path(folder, "cache"))
            story = tangled_history(Path(folder, "repo"), seed)
            fresh = read_history(story.build(), settings=FRESH)
            # Commits on branches too: each is a history that the next one rewrites.
            for sha in fresh.commits.sha[::5]:
                read_history(story.path, sha, cached)
            assert columns(read_history(story.path, settings=cached)) == columns(fresh)

    check()


def test_rewritten_history_is_repaired(story, columns):
    story.branch("rewritten")
    story.append("Fix a crash", "app.py", "gone.py", author="b")
    read_history(story.build())
    story.append("Other work", "other.py", branch="rewritten", author="c")
    story.build()
    story.git("update-ref", "refs/heads/main", "rewritten")
    assert columns(read_history(story.path)) == columns(read_history(story.path, settings=FRESH))


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: b"",
        lambda data: data[: len(data) // 2],
        lambda data: data.replace(b"Start", b"Stale"),
    ],
    ids=["emptied", "truncated", "altered"],
)
def test_a_damaged_entry_is_rebuilt(story, columns, mined, damage):
    expected = columns(read_history(story.build()))
    for entry in entries("*"):
        entry.write_bytes(damage(entry.read_bytes()))
    assert columns(read_history(story.path)) == columns(read_history(story.path)) == expected
    assert mined == ["Start", "Start"]


def test_a_run_stopped_while_saving_leaves_the_old_entry(story, monkeypatch, mined):
    read_history(story.build())
    story.append("Second", "app.py")

    def interrupted(file, **arrays):
        file.write(b"half")
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(log_cache.np, "savez", interrupted)
        with pytest.raises(KeyboardInterrupt):
            read_history(story.build())
    read_history(story.path)
    assert mined == ["Start", "Second", "Second"]


def test_runs_at_once_agree_and_import_no_learning_library(tmp_path, columns):
    repo = tangled_history(tmp_path, seed=5).build()
    script = (
        "import sys; from faultcast.workflows.fixes import fixes;"
        "print(fixes(sys.argv[1])['fixes']);"
        "assert not {'sklearn', 'numba', 'pydantic', 'polars'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", script, repo]
    runs = [subprocess.Popen(command, stdout=subprocess.PIPE) for _ in range(3)]
    assert len({run.communicate()[0] for run in runs}) == 1
    assert [run.returncode for run in runs] == [0, 0, 0]
    assert columns(read_history(repo)) == columns(read_history(repo, settings=FRESH))


def test_a_new_classifier_reads_the_messages_again_without_mining(story, monkeypatch, mined):
    asked = []
    classify = read.classify_messages
    monkeypatch.setattr(
        read, "classify_messages", lambda texts: asked.extend(texts) or classify(texts)
    )
    read_history(story.build())
    read_history(story.path)
    monkeypatch.setattr(log_cache, "fingerprint", lambda package: "another")
    read_history(story.path)
    read_history(story.path)
    assert (asked, mined) == (["Start", "Start"], ["Start"])


def test_no_cache_writes_nothing(story, cli):
    assert cli("fixes", story.build(), "--no-cache").code == 0
    assert not list(Path(os.environ["FAULTCAST_CACHE"]).iterdir())


def test_an_unwritable_cache_is_a_note(story, tmp_path):
    (tmp_path / "file").touch()
    history = read_history(story.build(), settings=Settings(cache_dir=tmp_path / "file"))
    assert "not cached" in history.notes[0]


def test_the_size_limit_drops_the_oldest_entries_and_only_ours():
    small = Settings(cache_megabytes=1)
    BlobCache(small, "old").put({"a": bytes(600_000)})
    [old] = entries("blobs-*")
    foreign, draft = old.with_name("notes.txt"), old.with_name(f".{'a' * 16}.tmp")
    for path in (foreign, draft, old):
        path.touch()
        os.utime(path, (0, 0))
    BlobCache(small, "new").put({"a": bytes(600_000)})
    assert [path.name for path in old.parent.iterdir() if path != foreign] == [
        "blobs-new.faultcast"
    ]
    assert foreign.exists()


def test_a_mistyped_size_limit_is_named_and_not_taken_for_damage(monkeypatch):
    cache = BlobCache(Settings(), "lengths")
    cache.put({"a": b"1"})
    monkeypatch.setenv("FAULTCAST_CACHE_MEGABYTES", "2G")
    with pytest.raises(InputError, match="whole number"):
        cache.put({"b": b"2"})
    assert cache.get(["a"]) == {"a": b"1"}


def test_blob_cache_keeps_values_and_survives_damage():
    cache = BlobCache(Settings(), "lengths")
    values = {f"key{n}": b"value%d" % n for n in range(2000)}
    cache.put(values)
    assert cache.get([*values, "other"]) == values
    [entry] = entries("blobs-*")
    entry.write_bytes(entry.read_bytes().replace(b"value1999", b"wrong1999"))
    assert cache.get(["key1999"]) == {}
    entry.write_bytes(b"not a database" * 100)
    assert cache.get(values) == {}
    cache.put(values)
    assert cache.get(values) == values
    assert BlobCache(FRESH, "lengths").get(values) == {}


def test_a_user_without_a_home_goes_without_a_cache(story, monkeypatch):
    def homeless(*arguments, **options):
        raise RuntimeError("Could not determine home directory.")

    monkeypatch.delenv("FAULTCAST_CACHE")
    monkeypatch.setattr("platformdirs.user_cache_path", homeless)
    assert read_history(story.build()).tree().path == ["app.py"]
