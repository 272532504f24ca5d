"""Why a change is risky: the families of features that raise its odds most, with their evidence."""

import re
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.change_set import ChangeSet
from faultcast.models.change_risk.model import ChangeRiskModel
from faultcast.models.fix_rate.reasons import counted, lasting

MAX_REASONS = 3
# A family is worth naming once it accounts for a tenth of the odds.
LEAST_SHARE = 0.1


@dataclass(frozen=True)
class Facts:
    """The edits to speak of, and the one among them in which a family weighs most."""

    changes: ChangeSet
    edits: slice
    edit: int
    place: str

    def __getitem__(self, feature: str) -> float:
        if feature in self.changes.features:
            return float(self.changes.features[feature][self.changes.edit_row[self.edit]])
        return float(self.changes.edit_features[feature][self.edit])

    def total(self, feature: str) -> float:
        return float(self.changes.edit_features[feature][self.edits].sum())


def _ago(days: float) -> str:
    return "within a day" if days < 1 else f"{lasting(days)} earlier"


def _size(facts: Facts) -> str:
    added, deleted, places = map(facts.total, ("code_added", "code_deleted", "hunks"))
    if not added and not deleted:
        return "reorders code" if facts.total("alters_code") else "changes only comments or layout"
    said = f"adds {counted(added, 'line')}" if added else f"removes {counted(deleted, 'line')}"
    said += f" of code and removes {deleted:,.0f}" if added and deleted else " of code"
    if (files := facts.edits.stop - facts.edits.start) > 1:
        mostly_moved = facts.total("code_unmoved") < added / 2
        return f"{said}, {'mostly moved among' if mostly_moved else 'in'} {files:,} files"
    return f"{said}, in {places:,.0f} places" if places > 1 else said


def _fixes(facts: Facts) -> str | None:
    if not facts["file_fixes"]:
        return None
    latest = _ago(facts["file_days_since_fix"])
    return f"{counted(facts['file_fixes'], 'past fix')}{facts.place}, the latest {latest}"


def _activity(facts: Facts) -> str | None:
    if facts["file_commits"] < 2:
        return None
    commits, people = counted(facts["file_commits"], "past commit"), facts["file_authors"]
    latest = _ago(facts["file_days_since_change"])
    return f"{commits}{facts.place} by {counted(people, 'author')}, the latest {latest}"


def _familiarity(facts: Facts) -> str | None:
    if not facts["author_commits"]:
        return "the author's first change to product code"
    if facts["file_commits"] and not facts["file_own_commits"]:
        return f"the author's first change{facts.place or ' to this file'}"
    return None


def _purpose(facts: Facts) -> str | None:
    if not facts.place:  # It is said once, of the whole change.
        return None
    if facts["fix_score"] > 0.5:
        return "it reads as a fix, and fixes often need another"
    return "it reads as a new feature" if facts["says_feature"] else None


# Each family: patterns of feature names, and what to say. None means there is nothing to show.
FAMILIES: list[tuple[str, Callable[[Facts], str | None]]] = [
    (
        "added* deleted code_* *hunks insertions one_line_swaps rewritten scatter la ld product_*",
        _size,
    ),
    ("file_fix* file_days_since_fix", _fixes),
    ("file_commits file_authors file_edits_* file_written_* file_days_since_change", _activity),
    ("author_* file_own_commits", _familiarity),
    ("fix_score says_*", _purpose),
]


class Explanation:
    """The odds that each edit loses when a family of its features is made a typical edit's.

    Families move together because the model reads the same fact from several features.
    """

    def __init__(self, model: ChangeRiskModel, changes: ChangeSet, past: ChangeSet) -> None:
        self._changes = changes
        inputs = model.prior.inputs(changes)
        self.odds = model.odds(inputs)
        # One edit for each commit, or a few sweeping commits would set what is typical.
        one_each = np.unique(past.edit_row, return_index=True)[1]
        typical = np.median(model.prior.inputs(past)[one_each], axis=0) if len(past) else 0.0
        lost = []
        for patterns, _ in FAMILIES:
            family = re.compile(patterns.replace("*", ".*").replace(" ", "|"))
            members = [bool(family.fullmatch(name)) for name in model.prior.features.tolist()]
            lost.append(self.odds - model.odds(np.where(members, typical, inputs)))
        self._lost: Floats = np.stack(lost, axis=1)

    def reasons(self, edits: slice, paths: list[str] | None = None) -> list[str]:
        """One to three reasons, strongest first. With each edit's path, they name files."""
        lost = self._lost[edits]
        shares = lost.sum(axis=0) / self.odds[edits].sum()
        said = []
        for family in np.argsort(-shares, kind="stable").tolist():
            edit = edits.start + int(lost[:, family].argmax())
            facts = Facts(self._changes, edits, edit, f" to {paths[edit]}" if paths else "")
            if shares[family] >= LEAST_SHARE and (text := FAMILIES[family][1](facts)):
                said.append(text)
        size = _size(Facts(self._changes, edits, edits.start, ""))
        # What the change does is worth knowing even where it is unremarkable.
        return list(dict.fromkeys([*said, size]))[:MAX_REASONS]
