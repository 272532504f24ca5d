import re
from pathlib import Path

import pytest
import typer

from faultcast.cli.main import build_app
from faultcast.core.errors import InputError
from faultcast.core.settings import KEYS, Settings, load_settings


@pytest.fixture
def folder(tmp_path):
    (tmp_path / ".git").mkdir()
    return tmp_path


def write(path, text):
    path.write_bytes(text.encode())


def test_flags_outrank_the_own_file_which_outranks_pyproject(folder):
    assert load_settings(folder) == Settings()
    write(folder / "pyproject.toml", "[tool.faultcast]\nseed = 1\nlabel = 'bug'")
    assert load_settings(folder) == Settings(seed=1, label="bug")
    write(
        folder / "faultcast.toml", "\ufeffseed = 2\nfail-above = 0.5\nexclude = 'old'\npositive = 1"
    )
    expected = Settings(seed=0, fail_above=0.5, exclude=("old",), positive="1")
    assert load_settings(folder, seed=0, exclude=[], label=None) == expected


def test_paths_are_relative_to_the_file_found_above(folder):
    write(folder / "faultcast.toml", "bugs = 'export.csv'")
    (folder / "sub").mkdir()
    assert load_settings(folder / "sub").bugs == folder.resolve() / "export.csv"


def test_other_tools_pyproject_is_left_alone(folder):
    write(folder / "pyproject.toml", "not = [toml")
    assert load_settings(folder) == Settings()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("exlcude = ['a']", "'exlcude'. Did you mean exclude"),
        ("seed = 'many'", "seed cannot be 'many'"),
        ("include = [[]]", "include cannot be"),
        ("seed = ", "not valid TOML"),
        ("fail_above = true", "fail_above cannot be true"),
        ("tool = 3", "'tool'"),
        ("fail-above = 0.3\nfail_above = 0.9", "fail_above twice"),
        ("seed = 1\n[tool.faultcast]\nlabel = 'bug'", "heading and elsewhere"),
        (r'fix_patterns = ["\bfix\b"]', "single quotes"),
        (r'exclude = "src\tests"', "single quotes"),
        ("seed = 1\r\nlabel = \u201cbug\u201d\r\n", "line 2.*'label = \u201cbug\u201d'"),
        ("seed =\u00a01", r"seed =\\xa01"),
        pytest.param("a" + '."b c"' * 5000 + " = 1", "nested", id="deep key"),
        pytest.param("drop = " + "[" * 5000 + "]" * 5000, "nested", id="deep list"),
        pytest.param("#" * 2**21, "larger than the limit", id="huge"),
    ],
)
def test_mistakes_are_named(folder, text, message):
    write(folder / "faultcast.toml", text)
    with pytest.raises(InputError, match=message):
        load_settings(folder)


def test_an_unknown_flag_is_named():
    with pytest.raises(InputError, match="inclde"):
        Settings().with_flags(inclde=["a"])


@pytest.mark.parametrize("name", ["faultcast.toml", "pyproject.toml"])
@pytest.mark.parametrize("heading", ["[tool.faultcast]", "[tool.Faultcast]", "[faultcast]"])
def test_a_heading_may_be_written_as_people_do(folder, name, heading):
    write(folder / name, f"{heading}\r\nSeed = '7'\r\nbug_ids = 12\r\n")
    assert load_settings(folder) == Settings(seed=7, bug_ids=("12",))


def test_a_file_in_another_encoding_is_named(folder):
    (folder / "faultcast.toml").write_text("seed = 1", encoding="utf-16")
    with pytest.raises(InputError, match="save it as UTF-8"):
        load_settings(folder)


def test_the_page_gives_each_setting_its_flag():
    page = (Path(__file__).parents[2] / "docs" / "settings.md").read_text(encoding="utf-8")
    commands = typer.main.get_command(build_app()).commands.values()
    flags = {flag for command in commands for option in command.params for flag in option.opts}
    names = {key: "--no-cache" if key == "cache" else f"--{key.replace('_', '-')}" for key in KEYS}
    assert dict(re.findall(r"^\| `([a-z_]+)` \| (?:`(.*?)` )?\|", page, re.MULTILINE)) == {
        key: flag if flag in flags else "" for key, flag in names.items()
    }
