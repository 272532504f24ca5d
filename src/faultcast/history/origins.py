"""Which commit introduced the bug that each fix repairs.

This is SZZ (Śliwerski, Zimmermann and Zeller, "When Do Changes Induce Fixes?"), with line
ownership replayed from the log in place of ``git blame``.
"""

from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Bools, Ints
from faultcast.history.interpret import find_boundary
from faultcast.history.named_origins import NamedOrigins
from faultcast.history.records import NONE, History
from faultcast.history.suspects import Suspects, find_suspects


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
    named
        Whether the fix's message names the origin.
    """

    fix: Ints
    origin: Ints
    change: Ints
    origin_change: Ints
    named: Bools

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

    suspects = find_suspects(history, _evidence(history, traced))
    change, origin_change = _likeliest(history, suspects)
    links = np.concatenate(
        [
            np.stack(
                [changes.commit[change], changes.commit[origin_change], change, origin_change]
            ),
            np.array(named, dtype=np.int64).reshape(-1, 4).T,
        ],
        axis=1,
    )
    fix, origin, change, origin_change = links[:, np.argsort(links[0], kind="stable")]
    return Origins(fix, origin, change, origin_change, ~traced[fix])


def _evidence(history: History, traced: Bools) -> Ints:
    """A fix's changes to product code; for a commit named as a fix that has none, any change."""
    changes = history.changes
    has_product = np.zeros(len(traced), dtype=bool)
    has_product[changes.commit[changes.is_fix]] = True
    fallback = ~has_product & (history.commits.fix_known == np.arange(len(traced)))
    telling = changes.is_fix | (fallback[changes.commit] & (changes.base != NONE))
    return np.flatnonzero(traced[changes.commit] & telling)


def _likeliest(history: History, suspects: Suspects) -> tuple[Ints, Ints]:
    """The pairs of changes that link each fix with the latest commit among its strongest clues."""
    commits, changes = history.commits, history.changes
    fix, origin = changes.commit[suspects.change], changes.commit[suspects.suspect]
    rows = np.flatnonzero(~commits.ignored[origin])
    order = rows[np.lexsort((-origin[rows], suspects.clue[rows], fix[rows]))]
    best = order[np.unique(fix[order], return_index=True)[1]]
    chosen = np.full(len(commits), NONE)
    chosen[fix[best]] = origin[best]
    # Where the trail ends at the edge of what can be seen, the answer is unknown.
    seen = ~find_boundary(history.repository, history.log)[origin]
    seen &= ~history.log.changes.opaque[suspects.suspect]
    linked = (chosen[fix] == origin) & seen
    pairs = np.unique(np.stack([suspects.change[linked], suspects.suspect[linked]]), axis=1)
    return pairs[0], pairs[1]


def _named_links(history: History, fixes: Ints) -> list[tuple[int, int, int, int]]:
    changes = history.changes
    names = NamedOrigins(history.commits)
    unfit = history.commits.ignored | find_boundary(history.repository, history.log)

    def by_file(commit: int) -> dict[int, int]:
        rows = range(history.changes_until(commit - 1), history.changes_until(commit))
        return dict(zip(changes.file[rows.start : rows.stop].tolist(), rows, strict=True))

    links = []
    for fix in fixes.tolist():
        for origin in names.of(fix):
            if unfit[origin]:
                continue
            written = by_file(origin)
            shared = [(row, written[file]) for file, row in by_file(fix).items() if file in written]
            links += [(fix, origin, *pair) for pair in shared or [(NONE, NONE)]]
    return links
