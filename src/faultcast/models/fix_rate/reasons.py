"""Why a row is risky: the families of features that raise its rate most, with their evidence."""

from collections.abc import Callable
from dataclasses import dataclass
from fnmatch import fnmatchcase

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.snapshot import Snapshot
from faultcast.models.fix_rate.model import FixRateModel

MAX_REASONS = 3
# A family is worth naming once it raises the expected fixes by a tenth.
LEAST_CONTRIBUTION = np.log(1.1)


@dataclass(frozen=True)
class Facts:
    """One row of a snapshot."""

    snapshot: Snapshot
    row: int

    def __getitem__(self, feature: str) -> float:
        return float(self.snapshot.features[feature][self.row])

    def quote(self, evidence: str) -> str:
        return self.snapshot.evidence[evidence][self.row]


def counted(number: float, noun: str) -> str:
    plural = "es" if noun.endswith("x") else "s"
    return f"{number:,.0f} {noun}{'' if round(number) == 1 else plural}"


def _ago(days: float) -> str:
    if days < 1:
        return "within a day"
    unit, length = ("day", 1) if days < 60 else ("month", 30.4) if days < 730 else ("year", 365)
    return f"{counted(days / length, unit)} ago"


def _fixes(facts: Facts) -> str | None:
    latest = facts.quote("latest_fix")[:7]
    if recent := facts["fixes_last_year"]:
        return f"{counted(recent, 'fix')} in 12 months, latest {latest}"
    if latest:
        return f"{counted(facts['fixes'], 'past fix')}, latest {latest}"
    return None


def _changes(facts: Facts) -> str | None:
    if recent := facts["commits_last_year"]:
        people = facts["authors_last_year"]
        by = f" by {counted(people, 'author')}" if people > 1 else ""
        return f"{counted(recent, 'commit')}{by} in 12 months"
    return counted(facts["commits"], "past commit") if facts["commits"] > 1 else None


def _size(facts: Facts) -> str:
    return counted(facts["lines"], "line")


# Each family: patterns of feature names, and what to say. None means there is nothing to show.
FAMILIES: list[tuple[str, Callable[[Facts], str | None]]] = [
    ("fix* days_since_fix", _fixes),
    ("commits* *edits_h* churn* busy* authors* days_since_change", _changes),
    ("lines", _size),
]


def contributions(model: FixRateModel, snapshot: Snapshot) -> Floats:
    """For each row and family, the log rate lost when the family is made the median row's.

    Families move together because the model reads the same fact from several features.
    """
    inputs = model.prior.inputs(snapshot)
    medians = np.median(inputs, axis=0)
    scores = model.scores(inputs, snapshot)
    lost = []
    for patterns, _ in FAMILIES:
        members = [
            any(fnmatchcase(name, pattern) for pattern in patterns.split())
            for name in model.prior.features.tolist()
        ]
        lost.append(scores - model.scores(np.where(members, medians, inputs), snapshot))
    return np.stack(lost, axis=1)


def explain(gains: Floats, snapshot: Snapshot) -> list[list[str]]:
    """One to three reasons for each row, strongest first, from its ``contributions``."""
    strongest = np.argsort(-gains, axis=1, kind="stable").tolist()
    worth_naming = (gains >= LEAST_CONTRIBUTION).sum(axis=1).tolist()
    reasons = []
    for row, (families, count) in enumerate(zip(strongest, worth_naming, strict=True)):
        facts = Facts(snapshot, row)
        said = [text for family in families[:count] if (text := FAMILIES[family][1](facts))]
        reasons.append(said[:MAX_REASONS] or [_unremarkable(facts)])
    return reasons


def _unremarkable(facts: Facts) -> str:
    return f"nothing stands out: {_size(facts)}, changed {_ago(facts['days_since_change'])}"
