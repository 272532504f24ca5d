"""What ``-o`` may name."""

import errno
import os
from pathlib import Path

import pytest

from tests.support.repositories import ScriptedRepository
from tests.support.tables import metrics_frame

needs_links = pytest.mark.skipif(os.name != "posix", reason="needs symbolic links")

# The inputs are not there, so any other message shows that the work came before the check.
WRITERS = [
    *(["scan", "absent"], ["diff", "-C", "absent"], ["backtest", "absent"], ["fixes", "absent"]),
    *(["mine", "absent"], ["metrics", "absent"], ["train", "absent"], ["evaluate", "absent"]),
    *(["predict", "absent", "absent"], ["bench", "absent"], ["reproduce", "absent"]),
    *(["datasets", "absent"], ["recipes"]),
]


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("command", WRITERS, ids=lambda command: command[0])
def test_a_place_that_cannot_be_written_is_refused_before_the_work(cli, monkeypatch, command):
    def refusal(path):
        run = cli(*command, "-o", path)
        assert run.code == 2
        return run.err

    Path("kept").write_bytes(b"old")
    assert "it is a folder" in refusal(".")
    assert "there is no folder" in refusal("nowhere/out")
    assert "there is no folder" in refusal("kept/out")
    # The tests may run as root, to whom nothing is read-only.
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)
    assert "it is read-only" in refusal("kept")
    assert "is read-only" in refusal("new")
    assert [path.read_bytes() for path in Path().iterdir()] == [b"old"]


@needs_links
@pytest.mark.parametrize(
    "command",
    [
        *(["train", "input"], ["evaluate", "a", "--test", "input"], ["predict", "input", "a"]),
        *(["bench", "a", "--join", "input"], ["scan", "--bugs", "input"], ["metrics", "input"]),
    ],
    ids=lambda command: command[0],
)
def test_an_input_is_not_written_over_even_through_a_link(cli, command):
    Path("input").write_bytes(b"old")
    Path("link").symlink_to("input")
    assert "one of the inputs" in cli(*command, "-o", "link").err
    assert Path("input").read_bytes() == b"old"


@needs_links
def test_a_link_is_followed_and_a_loop_is_named(cli):
    Path("link.json").symlink_to("real")
    assert cli("recipes", "-o", "link.json").code == 0
    assert Path("link.json").is_symlink()
    assert Path("real").read_bytes().startswith(b"{")
    Path("loop").symlink_to("loop")
    run = cli("recipes", "-o", "loop")
    assert (run.code, "symbolic links" in run.err) == (2, True)


def test_a_dash_is_standard_output(cli):
    assert cli("recipes", "-o", "-").out == cli("recipes").out
    assert "needs a name" in cli("train", "absent", "-o", "-").err
    assert not list(Path().iterdir())


@pytest.mark.parametrize("name", ["out.pdf", "out.sarif", "out.htm"])
def test_text_is_not_written_under_another_formats_name(cli, name):
    assert "cannot write ." in cli("recipes", "-o", name).err
    assert cli("recipes", "-o", name, "--format", "csv").code == 0


def test_a_full_disk_costs_the_output_with_its_name_but_the_cache_only_a_note(cli, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    story = ScriptedRepository("repo")
    story.append("Start", "a.py")
    metrics_frame().write_csv("t.csv")
    Path("out").mkdir()
    Path("out/kept.arff").write_bytes(b"old")
    monkeypatch.setattr(Path, "replace", full)
    run = cli("scan", story.build())
    assert (run.code, "not cached" in run.err) == (0, True)
    for command in [
        ("scan", "repo", "-o", "out/new.json"),
        ("mine", "repo", "-o", "out/kept.arff"),
        ("train", "t.csv", "--recipe", "size", "-o", "out/model"),
    ]:
        run = cli(*command)
        assert run.code == 3
        assert run.err.endswith(f"error: {Path(command[-1])}: No space left on device.\n")
    assert [path.read_bytes() for path in Path("out").iterdir()] == [b"old"]
