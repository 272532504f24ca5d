"""Reading TOML that may come with someone else's clone."""

import re
from pathlib import Path
from typing import Any

from faultcast.core.errors import InputError

MAX_TOML_BYTES = 2**20
MAX_KEY_DEPTH = 100

# tomllib's time and memory grow with the square of a dotted key's length.
_KEY_PART = r"""(?:[\w-]++|'[^'\n]*+'|"(?:[^"\\\n]|\\.)*+")"""
_DEEP_KEY = rf"(?m)(?:^|[\[{{,])[ \t]*+(?:{_KEY_PART}[ \t]*+\.[ \t]*+){{{MAX_KEY_DEPTH}}}"


def read_toml_bytes(path: Path) -> bytes:
    """The file, or enough of it for `parse_toml` to see that it is too large."""
    try:
        with path.open("rb") as file:
            return file.read(MAX_TOML_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def parse_toml(content: bytes, path: Path) -> dict[str, Any]:
    """The file's tables. A mistake is shown with its line, in which it may be hard to see."""
    import tomllib

    if len(content) > MAX_TOML_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_TOML_BYTES:,} bytes.")
    try:
        text = content.decode("utf-8-sig")
        if not re.search(_DEEP_KEY, text):
            return tomllib.loads(text)
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not valid TOML: save it as UTF-8.") from error
    except ValueError as error:
        place = re.search(r"at line (\d+)", str(error))
        line = text.split("\n")[int(place[1]) - 1].rstrip("\r") if place else ""
        shown = f": {line[:120]!r}" if line else "."
        raise InputError(f"{path} is not valid TOML. {error}{shown}") from error
    except RecursionError:
        pass
    raise InputError(f"{path} is nested more than {MAX_KEY_DEPTH} deep.")
