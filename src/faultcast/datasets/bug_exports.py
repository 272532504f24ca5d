"""The ids of bugs, from an issue tracker's export."""

import json
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from unicodedata import normalize

from faultcast.core.errors import InputError, listed
from faultcast.history.own_files import MAX_EXPORT_BYTES

Issue = Mapping[str, Any]

# In order of preference: Jira also exports an internal "Issue id" that no message uses.
_ID_NAMES = ("issuekey", "key", "number", "issuenumber", "iid", "issueid", "bugid", "id", "url")
_KIND_NAMES = re.compile(r"(?:issuetype|workitemtype|type|tracker|kind|labels?)\d*")
# GitLab's type for anything that is not an incident or a task: there, only a label tells a bug.
_ANY_TYPE = "issue"
_ID = re.compile(r"(?:#|\S+/)?([A-Za-z][A-Za-z0-9]*-\d+|\d+)")
_BUG = re.compile(r"(?<![a-z])(?:bugs?|defects?|regressions?|crash(?:es)?)(?![a-z])", re.IGNORECASE)
_NO_BUG = re.compile(r"\bnot[ _-]a[ _-](?:bug|problem)\b|\binvalid\b", re.IGNORECASE)


def read_bug_ids(path: Path, content: bytes | None = None) -> tuple[list[str], str]:
    """The bugs in a table, a JSON export or a plain list of ids, and a note on what was taken.

    Where the export says what kind each issue is, only the bugs are taken. ``content`` stands in
    for the file.
    """
    issues = [
        {re.sub(r"[\W_]", "", name.lower()): value for name, value in issue.items()}
        for issue in _read_issues(path, _read(path) if content is None else content)
    ]
    if not issues:
        raise InputError(f"{path} lists no issues.")
    key = next((name for name in _ID_NAMES if any(name in issue for issue in issues)), None)
    if key is None:
        raise InputError(
            f"{path} has no column of issue ids, such as 'Issue key', 'number' or 'id'. "
            f"Its columns are: {listed(issues[0])}."
        )
    issues = [issue for issue in issues if issue.get(key) is not None]
    bugs = _bugs_among(issues, path)
    ids = []
    for issue in bugs:
        if not (match := _ID.fullmatch(str(issue[key]).strip())):
            raise InputError(f"{path}: {issue[key]!r} is not an issue id like PROJ-12 or 12.")
        ids.append(match[1])
    return ids, f"Took {len(ids):,} of the {len(issues):,} issues in {path.name} as bugs."


def _bugs_among(issues: Sequence[Issue], path: Path) -> list[Issue]:
    def kinds(issue: Issue, labels: bool) -> str:
        found = (
            _words(value)
            for name, value in issue.items()
            if _KIND_NAMES.fullmatch(name) and name.startswith("label") == labels
        )
        return " ".join(kind for kind in found if labels or kind.lower() != _ANY_TYPE).strip()

    # A type outranks labels, and an export with neither is taken to hold only bugs.
    described = [kinds(issue, labels=False) or kinds(issue, labels=True) for issue in issues]
    undescribed = not any(described)
    bugs = [
        issue
        for issue, kind in zip(issues, described, strict=True)
        if (undescribed or _BUG.search(kind))
        and not _NO_BUG.search(f"{kind} {_words(issue.get('resolution'))}")
    ]
    if not bugs:
        raise InputError(
            f"No issue in {path} has the type or label of a bug; it has: "
            f"{listed(sorted(set(described) - {''}))}. To take them all, give just their ids."
        )
    return bugs


def _words(value: Any) -> str:
    """A cell, or the names in what an API returns for a type or for labels."""
    if isinstance(value, list):
        return " ".join(map(_words, value))
    return (
        _words(value.get("name"))
        if isinstance(value, dict)
        else normalize("NFKC", str(value or ""))
    )


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(MAX_EXPORT_BYTES + 1)
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror}.") from error


def _read_issues(path: Path, content: bytes) -> list[Issue]:
    if len(content) > MAX_EXPORT_BYTES:
        raise InputError(
            f"{path} is larger than the limit of {MAX_EXPORT_BYTES // 2**20} MiB. Export only "
            "each issue's id, type and resolution."
        )
    # PowerShell's > writes UTF-16.
    text = content.decode(json.detect_encoding(content), errors="replace")
    if text.lstrip().startswith(("[", "{")) or (path.suffix.lower() == ".json" and text.strip()):
        return _from_json(text, path)
    words = text.replace(",", " ").split()
    if all(_ID.fullmatch(word) for word in words):
        return [{"id": word} for word in words]
    from faultcast.datasets.tables.read import read_frame
    from faultcast.datasets.tables.sources import InMemoryFile

    return list(read_frame(InMemoryFile(str(path), content)).iter_rows(named=True))


def _from_json(text: str, path: Path) -> list[Issue]:
    """A list as GitHub and GitLab give it, or the answer to a search in Jira or GitHub."""
    try:
        found = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path} is not valid JSON: {error}.") from error
    if isinstance(found, dict):
        found = found.get("issues", found.get("items"))
    if not isinstance(found, list):
        raise InputError(f"{path} holds no list of issues.")
    issues = [issue if isinstance(issue, dict) else {"id": issue} for issue in found]
    return [
        {**fields, **issue} if isinstance(fields := issue.get("fields"), dict) else issue
        for issue in issues
    ]
