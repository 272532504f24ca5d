"""Where a file's lines came from, and how often it was fixed for the code that it has had.

Lines that one file loses while another gains as many are taken to have moved. Such lines bring
their old file's record with them; the rest are new, and new code is what gets fixed.
"""

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.snapshot import DAY
from faultcast.datasets.snapshots.work import Work, fading
from faultcast.history.records import History, Tree


def growth(history: History, tree: Tree, work: Work, now: int) -> dict[str, Floats]:
    """``work`` is all that was done until ``now``, also on files that are gone."""

    def by_file(amounts: Floats) -> Floats:
        return np.bincount(work.file, amounts, history.file_count).astype(np.float64)

    def in_commit(amounts: Floats) -> Floats:
        return np.bincount(work.commit, amounts)[work.commit].astype(np.float64)

    gained = np.maximum(work.added - work.deleted, 0)
    lost = gained - (work.added - work.deleted)
    taken = gained / np.maximum(np.maximum(in_commit(gained), in_commit(lost)), 1)
    moved = taken * in_commit(lost)
    new = np.maximum(gained - moved, 0)
    lines_before = history.changes.lines_before(work.change)
    given = np.minimum(lost / np.maximum(lines_before, 1), 1)

    days = np.maximum(now - work.time, 0) / DAY
    weights = {months: fading(days, months) for months in (4, 12, 24, 48)}
    fixes = by_file(work.edits * work.fix_score * weights[48])
    edits = by_file(work.edits * weights[12])
    features = {
        "inherited_lines": by_file(moved),
        "inherited_fixes": by_file(taken * in_commit(given * fixes[work.file])),
        "inherited_edits": by_file(taken * in_commit(given * edits[work.file])),
        "new_lines_h12": by_file(new * weights[12]),
        "new_lines_h48": by_file(new * weights[48]),
        # Many small additions bring more fixes than one large one.
        "additions_h4": by_file(np.sqrt(new) * weights[4]),
        "additions_h24": by_file(np.sqrt(new) * weights[24]),
    }
    return {name: values[tree.file] for name, values in features.items()}


def surpluses(own: dict[str, Floats]) -> dict[str, Floats]:
    """Fixes and edits over what an average file would have had, with that much code for so long."""

    def exposure(months: int) -> Floats:
        return (own["distinct_words"] + 1) * (1 - fading(own["age_days"], months))

    return {
        "fix_surplus_h12": _surplus(own["fix_likeness_h12"], exposure(12)),
        "fix_surplus_h48": _surplus(own["fix_likeness_h48"], exposure(48)),
        "fix_surplus_for_new_lines": _surplus(own["fix_likeness_h48"], own["new_lines_h48"]),
        "edits_surplus_h4": _surplus(own["edits_h4"], exposure(4)),
    }


def _surplus(events: Floats, exposure: Floats) -> Floats:
    """The posterior mean of a Poisson rate under a gamma prior of one event, where 1 is average."""
    expected = exposure * events.sum() / (exposure.sum() or 1)
    return np.asarray((events + 1) / (expected + 1))
