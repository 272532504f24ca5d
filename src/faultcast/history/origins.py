"""Which commit introduced the bug that each fix repairs.

This is SZZ (Śliwerski, Zimmermann and Zeller, "When Do Changes Induce Fixes?"), with line
ownership replayed from the log in place of ``git blame``.
"""

from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Bools, Ints
from faultcast.core.snapshot import DAY
from faultcast.history.interpret import find_boundary
from faultcast.history.named_origins import NamedOrigins
from faultcast.history.records import NONE, History
from faultcast.history.suspects import Clue, Suspects, find_suspects

# Log-odds that a commit is the origin, from a conditional logit on fixes whose authors named
# one. Most bugs are found young, so a fresh line beside the fix can outweigh an old one in it.
# REMOVED is one above its fitted value, so that this takes a line about three times as young.
# Size and author are left out on purpose: models trained on these labels use them as features.
CLUE_WEIGHTS = {Clue.REMOVED: 3.5, Clue.MOVED: 1.25, Clue.CLOSE: 1.4, Clue.NEARBY: 1.1}
AGE_WEIGHT = -0.86


@dataclass(frozen=True)
class Origins:
    """One row for each fix, its origin, and a file that links them; ordered by fix.

    A fix has one origin unless its message names several, and none if all the evidence points
    to commits that cannot be one. The link is known from ``commits.landed[fix]``.

    Attributes
    ----------
    fix, origin
        Rows of the commits.
    change, origin_change
        Their rows of the changes. ``NONE`` where a named origin shares no file with the fix.
    clues
        The ``Clue`` flags behind the link; none if the fix's message names the origin.
    """

    fix: Ints
    origin: Ints
    change: Ints
    origin_change: Ints
    clues: Ints

    @property
    def named(self) -> Bools:
        return np.asarray(self.clues == 0)

    def by_fix(self) -> dict[int, list[int]]:
        """The origins of each fix that has any."""
        origins: dict[int, list[int]] = {}
        for fix, origin in dict.fromkeys(zip(self.fix.tolist(), self.origin.tolist(), strict=True)):
            origins.setdefault(fix, []).append(origin)
        return origins


def find_origins(
    history: History, fixes: Ints | None = None, *, use_messages: bool = True
) -> Origins:
    """The origins of these commits' bugs; by default, those of all fixes.

    Parameters
    ----------
    use_messages
        Whether an origin that the message names takes the place of the one from the diff.
    """
    commits, changes = history.commits, history.changes
    fixes = np.flatnonzero(commits.is_fix) if fixes is None else fixes
    named = _named_links(history, fixes) if use_messages else []
    traced = np.zeros(len(commits), dtype=bool)
    traced[fixes] = True
    traced[[link[0] for link in named]] = False

    found = _likeliest(history, find_suspects(history, _evidence(history, traced)))
    ends = [changes.commit[found.change], changes.commit[found.suspect]]
    links = np.concatenate(
        [
            np.stack([*ends, found.change, found.suspect, found.clues]),
            np.array(named, dtype=np.int64).reshape(-1, 5).T,
        ],
        axis=1,
    )
    return Origins(*links[:, np.argsort(links[0], kind="stable")])


def _evidence(history: History, traced: Bools) -> Ints:
    """A fix's changes to product code; for a commit named as a fix that has none, any change."""
    changes = history.changes
    has_product = np.zeros(len(traced), dtype=bool)
    has_product[changes.commit[changes.is_fix]] = True
    fallback = ~has_product & (history.commits.fix_known == np.arange(len(traced)))
    telling = changes.is_fix | (fallback[changes.commit] & (changes.base != NONE))
    return np.flatnonzero(traced[changes.commit] & telling)


def _likeliest(history: History, suspects: Suspects) -> Suspects:
    """The rows that link each fix with the commit that has the best odds."""
    commits, changes = history.commits, history.changes
    fix, origin = changes.commit[suspects.change], changes.commit[suspects.suspect]
    pairs, pair = np.unique(fix * len(commits) + origin, return_inverse=True)
    clues = np.zeros(len(pairs), dtype=np.int64)
    np.bitwise_or.at(clues, pair, suspects.clues)

    days = np.maximum(commits.time[fix] - commits.time[origin], 0) / DAY
    odds = AGE_WEIGHT * np.log1p(days)
    for clue, weight in CLUE_WEIGHTS.items():
        odds += weight * (clues[pair] & clue.value > 0)
    rows = np.flatnonzero(~commits.ignored[origin])
    order = rows[np.lexsort((-origin[rows], -odds[rows], fix[rows]))]
    best = order[np.unique(fix[order], return_index=True)[1]]

    # Where the trail ends at the edge of what can be seen, the answer is unknown.
    linked = np.isin(pair, pair[best]) & ~changes.opaque[suspects.suspect]
    linked &= ~find_boundary(history.repository, history.log)[origin]
    return Suspects(suspects.change[linked], suspects.suspect[linked], suspects.clues[linked])


def _named_links(history: History, fixes: Ints) -> list[tuple[int, ...]]:
    changes = history.changes
    names = NamedOrigins(history.commits)
    unfit = history.commits.ignored | find_boundary(history.repository, history.log)

    def by_file(commit: int) -> dict[int, int]:
        rows = range(history.changes_until(commit - 1), history.changes_until(commit))
        return dict(zip(changes.file[rows.start : rows.stop].tolist(), rows, strict=True))

    links: list[tuple[int, ...]] = []
    for fix in fixes.tolist():
        for origin in names.of(fix):
            if unfit[origin]:
                continue
            written = by_file(origin)
            shared = [(row, written[file]) for file, row in by_file(fix).items() if file in written]
            links += [(fix, origin, *pair, 0) for pair in shared or [(NONE, NONE)]]
    return links
