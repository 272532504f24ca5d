"""Why a row is risky: the families of features that raise its rate most, with their evidence."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.snapshot import Snapshot
from faultcast.models.fix_rate.families import FAMILIES

MAX_REASONS = 3
# A family is worth naming once it raises the expected fixes by a tenth.
LEAST_CONTRIBUTION = np.log(1.1)
_LEAST_ADDED_LINES = 10
_SHORT = 50
_SIMILAR_CODE = ("vocabulary", "similar code is")


@dataclass(frozen=True)
class _Facts:
    """One row of a snapshot."""

    snapshot: Snapshot
    row: int

    def __getitem__(self, feature: str) -> float:
        return float(self.snapshot.features[feature][self.row])

    @property
    def lately(self) -> str:
        """The time that the last year's counts cover."""
        days = self.snapshot.project_days
        return f"in {lasting(days) if days < 365 else '12 months'}"

    def quote(self, evidence: str) -> str:
        column = self.snapshot.evidence.get(evidence)
        return column[self.row] if column else ""


def explain(snapshot: Snapshot, contributions: Floats) -> list[list[str]]:
    """One to three reasons for each row, strongest first, from a model's ``contributions``.

    A family whose evidence would not show it, such as fixes where there were none, is passed over.
    """
    wordings = [_WORDINGS[family] for family in FAMILIES]
    strongest = np.argsort(-contributions, axis=1, kind="stable").tolist()
    worth_naming = (contributions >= LEAST_CONTRIBUTION).sum(axis=1).tolist()
    reasons = []
    for row, (families, count) in enumerate(zip(strongest, worth_naming, strict=True)):
        facts = _Facts(snapshot, row)
        said = [text for family in families[:count] if (text := wordings[family](facts))]
        reasons.append(said[:MAX_REASONS] or [_unremarkable(facts)])
    return reasons


def counted(number: float, noun: str) -> str:
    """A number with its noun.

    Examples
    --------
    >>> counted(1, "fix"), counted(1200, "fix"), counted(2, "line")
    ('1 fix', '1,200 fixes', '2 lines')
    """
    plural = "es" if noun.endswith(("x", "ch")) else "s"
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else plural}"


def lasting(days: float) -> str:
    """A length of time, in the unit that people would use."""
    if days < 1:
        return "under a day"
    unit, length = ("day", 1) if days < 60 else ("month", 30.4) if days < 730 else ("year", 365)
    return counted(days / length, unit)


def _fixes(facts: _Facts) -> str | None:
    latest = facts.quote("latest_fix")[:7]
    if recent := facts["fixes_last_year"]:
        return f"{counted(recent, 'fix')} {facts.lately}, latest {latest}"
    return f"{counted(facts['fixes'], 'past fix')}, latest {latest}" if latest else None


def _changes(facts: _Facts) -> str | None:
    if (recent := facts["commits_last_year"]) > 1:
        authors = facts["authors_last_year"]
        by = f" by {counted(authors, 'author')}" if authors > 1 else ""
        return f"{counted(recent, 'commit')}{by} {facts.lately}"
    if facts["commits"] > 1:
        return f"{counted(facts['commits'], 'commit')} in {lasting(facts['age_days'])}"
    return None


def _novelty(facts: _Facts) -> str | None:
    if facts["age_days"] < min(365, facts.snapshot.project_days / 2):
        return f"new, {lasting(facts['age_days'])} old"
    added = facts["added_last_year"]
    return f"{counted(added, 'line')} added {facts.lately}" if added >= _LEAST_ADDED_LINES else None


def _code(facts: _Facts) -> str:
    lines = counted(facts["lines"], "line")
    if facts.snapshot.places:
        return f"{lines}, complexity {facts['cyclomatic']:.0f}"
    if name := facts.quote("hardest_function"):
        return f"{lines}, `{name}` has complexity {facts.quote('its_complexity')}"
    return f"{lines} with {counted(facts['decisions'], 'branch')}" if facts["decisions"] else lines


def _folder(facts: _Facts) -> str | None:
    if fixes := facts["folder_fixes_last_year"]:
        return f"{counted(fixes, 'fix')} elsewhere in its folder {facts.lately}"
    return "in a busy folder" if facts["folder_edits"] > 1 else None


def _likeness(facts: _Facts) -> str | None:
    kin, are = ("namesake", "its namesakes are") if facts.snapshot.places else _SIMILAR_CODE
    rate, done = max((facts[f"{kin}_fixes"], "fixed"), (facts[f"{kin}_edits"], "changed"))
    return f"{are} {done} {rate - 1:.0%} more than average" if rate > 1.05 else None


def _file(facts: _Facts) -> str | None:
    if fixes := facts["file_fixes_last_year"]:
        return f"its file had {counted(fixes, 'fix')} {facts.lately}"
    return None


def _inheritance(facts: _Facts) -> str | None:
    if (lines := facts["inherited_lines"]) < _LEAST_ADDED_LINES:
        return None
    source = "files with past fixes" if facts["inherited_fixes"] >= 1 else "other files"
    return f"took over about {counted(lines, 'line')} from {source}"


def _todos(facts: _Facts) -> str | None:
    return counted(facts["todos"], "TODO or FIXME note") if facts["todos"] else None


def _unremarkable(facts: _Facts) -> str:
    lines, quiet = counted(facts["lines"], "line"), lasting(facts["days_since_change"])
    # Such rows get onto a reading list, for their risk per line.
    verdict = "quick to read" if facts["lines"] <= _SHORT else "nothing stands out"
    return f"{verdict}: {lines}, changed {quiet} ago"


_WORDINGS: dict[str, Callable[[_Facts], str | None]] = {
    "file": _file,
    "folder": _folder,
    "likeness": _likeness,
    "inheritance": _inheritance,
    "fixes": _fixes,
    "novelty": _novelty,
    "changes": _changes,
    "todos": _todos,
    "code": _code,
}
