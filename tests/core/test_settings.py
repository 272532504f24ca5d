from pathlib import Path

import pytest

from faultcast.core.errors import InputError
from faultcast.core.settings import KEYS, Settings, load_settings


@pytest.fixture
def folder(tmp_path):
    (tmp_path / ".git").mkdir()
    return tmp_path


def write(path, text):
    path.write_text(text, encoding="utf-8")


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
    ],
)
def test_mistakes_are_named(folder, text, message):
    write(folder / "faultcast.toml", text)
    with pytest.raises(InputError, match=message):
        load_settings(folder)


def test_an_unknown_flag_is_named():
    with pytest.raises(InputError, match="inclde"):
        Settings().with_flags(inclde=["a"])


def test_every_setting_is_documented():
    page = (Path(__file__).parents[2] / "docs" / "settings.md").read_text(encoding="utf-8")
    assert [key for key in KEYS if f"`{key}`" not in page] == []
