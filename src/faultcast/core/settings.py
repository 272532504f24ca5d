"""Settings: flags first, then ``faultcast.toml`` or ``[tool.faultcast]``, then defaults."""

import os
import reprlib
from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import Any, ClassVar

from faultcast.core.errors import InputError, unknown_name
from faultcast.core.files import StrPath
from faultcast.core.toml import MAX_TOML_BYTES, parse_toml, read_toml_bytes

OWN_FILE = "faultcast.toml"
PROJECT_FILE = "pyproject.toml"

Strings = tuple[str, ...]


@dataclass(frozen=True)
class Settings:
    """Every setting; docs/settings.md describes them."""

    # People write bug_ids = [12] and positive = 1.
    __pydantic_config__: ClassVar = {"coerce_numbers_to_str": True}

    include: Strings = ()
    exclude: Strings = ()
    product: Strings = ()
    bots: Strings = ()
    ignore_revisions: Strings = ()

    bugs: Path | None = None
    bug_ids: Strings = ()
    fix_patterns: Strings = ()
    not_fix_patterns: Strings = ()
    fixes: Strings = ()
    not_fixes: Strings = ()

    cache: bool = True
    cache_dir: Path | None = None
    cache_megabytes: int | None = None

    budget: str | int | None = None
    fail_above: str | float | None = None

    label: str | None = None
    positive: str | None = None
    id: str | None = None
    drop: Strings = ()
    recipe: str | None = None
    seed: int | None = None

    def with_flags(self, **flags: Any) -> Settings:
        """These settings under the flags that were given; None and ``[]`` mean not given."""
        given: dict[str, Any] = {}
        for key, value in flags.items():
            if key not in KEYS:
                raise unknown_name("setting", key, KEYS)
            if value is None or value in ([], ()):
                continue
            if key in _LISTS:
                value = (value,) if isinstance(value, str) else tuple(value)
            given[key] = Path(value) if key in _PATHS else value
        return replace(self, **given)


KEYS = [field.name for field in fields(Settings)]
_LISTS = {field.name for field in fields(Settings) if field.type == Strings}
_PATHS = {field.name for field in fields(Settings) if field.type == Path | None}
# A file comes with someone else's clone, and must not choose where to write or what to evict.
_NOT_IN_FILES = {
    "cache_dir": "pass --cache-dir or set FAULTCAST_CACHE",
    "cache_megabytes": "set FAULTCAST_CACHE_MEGABYTES",
}


def load_settings(folder: StrPath = ".", **flags: Any) -> Settings:
    """The settings of a folder, or of the nearest one above it within its repository.

    Examples
    --------
    >>> load_settings(seed=3, recipe=None).seed
    3
    """
    start = Path(folder).resolve()
    for place in [start, *start.parents]:
        if found := settings_in(place):
            return found.with_flags(**flags)
        if (place / ".git").exists():
            break
    return Settings().with_flags(**flags)


def settings_in(folder: Path, read: Callable[[str], bytes | None] | None = None) -> Settings | None:
    """The settings that a folder's own files hold, if any. ``read`` stands in for the disk."""
    for name in (OWN_FILE, PROJECT_FILE):
        path = folder / name
        content = read(name) if read else read_toml_bytes(path) if path.is_file() else None
        if (table := written_table(content, path)) is not None:
            return _validate(table, path)
    return None


def written_table(content: bytes | None, path: Path) -> Any:
    """What a file has to say to faultcast, not yet validated; None if nothing."""
    if content is None:
        return None
    # Another tool's broken pyproject.toml is no reason to stop. One too large was not read whole.
    may_be_ours = len(content) > MAX_TOML_BYTES or b"faultcast" in content.lower()
    if path.name == PROJECT_FILE and not may_be_ours:
        return None
    table = parse_toml(content, path)
    tools = table.get("tool")
    ours = [
        (holder, name)
        for holder in (tools if isinstance(tools, dict) else {}, table)
        for name in holder
        if name.lower() == "faultcast"
    ]
    if not ours:
        return table if path.name == OWN_FILE else None
    holder, name = ours[0]
    if len(ours) > 1 or (path.name == OWN_FILE and len(table) > 1):
        raise InputError(f"{path} has settings both under its faultcast heading and elsewhere.")
    return holder[name]


def _validate(table: Any, path: Path) -> Settings:
    from pydantic import TypeAdapter, ValidationError

    if not isinstance(table, dict):
        raise InputError(f"{path}: tool.faultcast must be a table.")
    values = {}
    for written, value in table.items():
        key = written.replace("-", "_").lower()
        if key not in KEYS:
            raise InputError(f"{path}: {unknown_name('setting', written, KEYS)}")
        if key in values:
            raise InputError(f"{path} sets {key} twice.")
        if problem := _mistake(key, value):
            raise InputError(f"{path}: the setting {key} {problem}.")
        values[key] = [value] if key in _LISTS and isinstance(value, str | int) else value
    try:
        settings = TypeAdapter(Settings).validate_python(values)
    except ValidationError as error:
        first = error.errors()[0]
        raise InputError(
            f"{path}: the setting {first['loc'][0]} cannot be {reprlib.repr(first['input'])}. "
            f"{first['msg']}."
        ) from error
    return settings.with_flags(bugs=settings.bugs and path.parent / expand_home(settings.bugs))


def _mistake(key: str, value: Any) -> str | None:
    """What is wrong with a value that its type would let through."""
    if key in _NOT_IN_FILES:
        return f"cannot be in a file; {_NOT_IN_FILES[key]} instead"
    # Pydantic would take true for 1, and so for a gate that nothing fails.
    if isinstance(value, bool) and key != "cache":
        return f"cannot be {str(value).lower()}"
    # Between double quotes, TOML reads the \b of a pattern or the \t of src\tests as an escape.
    escapes = set("\b" if key.endswith("_patterns") else "\b\f\n\r\t")
    for text in value if isinstance(value, list) else [value]:
        if isinstance(text, str) and escapes & set(text):
            return f"holds a control character: {text!r}. Write backslashes in 'single quotes'"
    return None


def expand_home(path: StrPath) -> Path:
    """Unlike ``Path.expanduser``, this leaves alone a ``~name`` that is nobody's here."""
    return Path(os.path.expanduser(path))  # noqa: PTH111
