"""Which tables are releases of one project, and in what order, going by their names."""

import re
from itertools import pairwise

from faultcast.core.errors import InputError, listed

_VERSIONED = re.compile(r"(?:(.+?)[-_ /]|([a-z]+?)(?=v?\d+\.\d))??v?(\d.*)", re.IGNORECASE)
_NUMBERED = re.compile(r"(\D+)(\d+)")
_YEAR_LAST = re.compile(r"(?:(\d\d?)[-._ ])?(\d\d?)[-._ ]((?:19|20)\d\d)")


def project_of(name: str) -> str:
    """The name without its version.

    Examples
    --------
    >>> project_of("camel-2.10.0"), project_of("log4j-1.2"), project_of("CM1")
    ('camel', 'log4j', 'CM1')
    """
    found = _VERSIONED.fullmatch(name)
    return (found[1] or found[2] or "").lower() if found else name


def release_pairs(names: list[str]) -> list[tuple[str, str]]:
    """Each release with the next of its project; in the order given where none has a version.

    A shell lists 2.10 before 2.9, so the order given would train on the future.
    """
    versions = {name: found[3] for name in names if (found := _VERSIONED.fullmatch(name))}
    if not versions:
        return list(pairwise(_by_number(names)))
    projects: dict[str, list[str]] = {}
    for name in versions:
        projects.setdefault(project_of(name), []).append(name)
    pairs = [
        pair
        for releases in projects.values()
        for pair in pairwise(_by_version({name: versions[name] for name in releases}))
    ]
    if not pairs:
        raise InputError(
            f"By their names, no two of {listed(names)} are releases of one project. "
            "Name them like ant-1.6 and ant-1.7."
        )
    return pairs


def _by_number(names: list[str]) -> list[str]:
    """sprint9 before sprint10, where the names differ in nothing else."""
    numbered = {name: found for name in names if (found := _NUMBERED.fullmatch(name))}
    if len(numbered) < len(names) or len({found[1] for found in numbered.values()}) > 1:
        return names
    return sorted(names, key=lambda name: int(numbered[name][2]))


def _by_version(versions: dict[str, str]) -> list[str]:
    dates = {
        name: found for name, text in versions.items() if (found := _YEAR_LAST.fullmatch(text))
    }
    if len(dates) < len(versions):
        return sorted(versions, key=lambda name: _order(versions[name]))
    month_first = any(int(date[2]) > 12 for date in dates.values())
    fields = (3, 1, 2) if month_first else (3, 2, 1)
    return sorted(dates, key=lambda name: [int(dates[name][field] or 0) for field in fields])


def _order(version: str) -> list[tuple[int, int, str]]:
    """Sorts 1.6-beta before 1.6, and that before 1.6.1."""
    parts = re.findall(r"\d+|[a-z]+", version.lower())
    return [(1, int(part), "") if part.isdigit() else (-1, 0, part) for part in parts] + [
        (0, 0, "")
    ]
