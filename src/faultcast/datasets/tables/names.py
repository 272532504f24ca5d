"""What a column's name says about it."""

import re
from functools import lru_cache

UNNAMED = re.compile(r"\(column \d+\)")

_WORD = re.compile(r"[A-Z]+s(?![a-z])|[A-Z]+(?![^\W\dA-Z_])|[A-Z]?[^\W\dA-Z_]+|\d+|#")

_UNIT = (
    "(file|source|src|class|module|modul|function|method|routine|unit|entity|artifact|element"
    "|datei|klasse|funktion|methode|fichier|classe|fonction|m[oó]dulo|archivo|bestand)"
)
_CHANGE = "(commit|transaction|change|changeset|revision|patch)"
_ROW_NAME = re.compile(
    f"id|key|uuid|guid|(long|full|qualified|relative)?{_UNIT}?(name|path|id)|{_UNIT}"
    f"|{_CHANGE}?(sha1?|hash|id)|commit|signature"
)
_ROW_NUMBER = re.compile(
    "#|no|nr|num|number|idx|index|row|sno|srno|serial|unnamed|indexlevel"
    f"|(row|record|serial|seq|sequence|issue|ticket|pr|build|case|item|{_UNIT}|{_CHANGE})"
    "(#|no|nr|num|number|index|idx|id|key)"
)
_POSITION = re.compile("(start|begin|end|first|last)?(line|col|column)(no|number|start|end)?")
_PROJECT = re.compile("(project|repository|repo)(name|id|url)?")
_PERSON = re.compile(
    "(author|committer|developer|owner|reviewer|tester|assignee)(name|email)?|email|testedby"
    "|(autor|entwickler|tester|prüfer|bearbeiter)(in)?|verantwortlich(er)?|getestetvon"
    "|auteur|développeur|testeur|responsable|testépar"
)
_VERSION = re.compile(
    "(ver|version|rev|revision|release|tag|snapshot|build|sprint)(no|nr|number|name)?"
)
_OBSERVED = re.compile(
    "observedat|(commit|committed|committer|author|authored|snapshot|measured|release)"
    "(date|datetime|time|timestamp|at|on)(unixtimestamp|utc)?|date|datum|datetime|timestamp"
)
_TIME_ENDINGS = frozenset(["date", "timestamp", "at", "year"])
_ID_ENDINGS = frozenset(["id", "sha", "hash", "uuid", "url", "version", "release"])
_COUNTING = frozenset(
    """n num number count total max min avg mean sum per since of last past previous prior pre post
    in this to until anzahl im letzten letztes pro seit dernière depuis par""".split()  # noqa: SIM905
)
_METRIC = re.compile(
    r"\b([a-z]?loc|lines|size|complexity|cyclomatic|halstead|mccabe|cc|wmc|cbo|rfc|lcom|dit|noc"
    r"|churn|commits|changes|revisions|authors|age|methods|branches|nesting|fan|coverage|la|ld)\b"
)


@lru_cache(maxsize=2**14)
def words(name: str) -> tuple[str, ...]:
    """The words of a name in lower case: ``RealBugCount`` has real, bug and count."""
    return tuple(word.lower() for word in _WORD.findall(name))


@lru_cache(maxsize=2**14)
def letters(name: str) -> str:
    """The words of a name run together, without its digits."""
    return "".join(word for word in words(name) if not word.isdigit())


def names_rows(name: str) -> bool:
    """Whether such a column would tell one module or change from another."""
    return bool(_ROW_NAME.fullmatch(letters(name))) and not names_rows_if_text(name)


def names_rows_if_text(name: str) -> bool:
    """Whether it is a word for a file or module that also names an amount.

    ``bestand`` is a file in Dutch and a stock in German; ``modulo`` may count an operator.
    """
    return letters(name) in ("bestand", "modulo")


def numbers_rows(name: str) -> bool:
    if name.isupper() and len(name) <= 3:
        # Metrics go by such initials: NR is the number of revisions.
        return name == "ROW"
    return bool(_ROW_NUMBER.fullmatch(letters(name)) or UNNAMED.fullmatch(name))


def is_position(name: str) -> bool:
    # With its digits, since column_3 is what a library calls an unnamed metric.
    return bool(_POSITION.fullmatch("".join(words(name))))


def is_project(name: str) -> bool:
    return bool(_PROJECT.fullmatch(letters(name)))


def is_version(name: str) -> bool:
    return bool(_VERSION.fullmatch(letters(name)))


def is_release(name: str) -> bool:
    """Of the versions, those that count up, unlike a revision or a tag."""
    return is_version(name) and letters(name).startswith(("ver", "release", "sprint"))


def is_group(name: str) -> bool:
    return letters(name) in ("pair", "pairid", "groupid")


def is_observation_time(name: str) -> bool:
    return bool(_OBSERVED.fullmatch(letters(name)))


def is_time(name: str) -> bool:
    dated = not _TIME_ENDINGS.isdisjoint(words(name)[-1:]) and not _counts(name)
    return dated or is_observation_time(name)


@lru_cache(maxsize=2**14)
def is_identity(name: str) -> bool:
    """Whether the column says which, whose or where a row is, and so measures nothing."""
    key = letters(name)
    if names_rows(name) or numbers_rows(name) or is_position(name) or is_project(name):
        return True
    if is_group(name) or _PERSON.fullmatch(key):
        return True
    suffixed = not _ID_ENDINGS.isdisjoint(words(name)[-1:])
    return (suffixed or is_version(name)) and not _counts(name)


def is_metric(name: str) -> bool:
    """Whether the name is that of a well-known measure of code or of its past."""
    return bool(_METRIC.search(" ".join(words(name))))


def _counts(name: str) -> bool:
    """Whether it is a measure such as ``days_since_release`` or ``bugs_last_year``."""
    return not _COUNTING.isdisjoint(words(name)) or is_metric(name)
