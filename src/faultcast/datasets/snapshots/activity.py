"""How much, how lately and by whom each unit was changed and fixed.

Old work fades at several half-lives, as in "Predicting Fault Incidence Using Software Change
History" (Graves et al., 2000); the model learns how to mix them.
"""

import numpy as np

from faultcast.core.arrays import Bools, Floats
from faultcast.datasets.snapshots.work import Past

HALF_LIVES = (1, 4, 12, 48)
_DAYS_IN_YEAR = 365


def activity(past: Past, project_days: float) -> dict[str, Floats]:
    """Counts of changes, fixes and changed lines. ``fixes_h12`` fades over 12 months."""
    work = past.work
    edits = work.alters_code & ~work.creates
    # A commit that sweeps over many files says little about any one of them.
    focus = edits / np.sqrt(work.spread)
    churn = np.log1p(work.added + work.deleted) * ~work.creates
    last_year = past.days_ago < _DAYS_IN_YEAR
    features = {
        "commits": past.total(),
        "commits_last_year": past.total(last_year),
        "fixes": past.total(work.is_fix),
        "fixes_last_year": past.total(work.is_fix & last_year),
        "churn_last_year": past.total((work.added + work.deleted) * last_year),
        "age_days": np.where(past.total() > 0, past.largest(past.days_ago), project_days),
        "days_since_change": _days_since(past, work.alters_code, project_days),
        "days_since_fix": _days_since(past, work.is_fix, project_days),
    }
    for months in HALF_LIVES:
        fading = past.fading(months)
        features |= {
            f"commits_h{months}": past.total(fading),
            f"edits_h{months}": past.total(fading * focus),
            f"fixes_h{months}": past.total(fading * work.is_fix),
            f"fix_score_h{months}": past.total(fading * focus * work.fix_score),
            f"churn_h{months}": past.total(fading * churn),
            f"added_h{months}": past.total(fading * work.added),
        }
        if months >= 12:
            features |= {
                f"deleted_h{months}": past.total(fading * work.deleted),
                f"solo_edits_h{months}": past.total(fading * edits * (work.spread == 1)),
                f"tested_edits_h{months}": past.total(fading * focus * work.with_tests),
                f"newcomer_edits_h{months}": past.total(fading * focus * work.by_newcomer),
                f"busy_months_h{months}": _distinct(
                    past, work.time // (30 * 86400), fading * focus
                ),
                f"authors_h{months}": _distinct(past, work.author, fading * focus),
            }
    return features


def ownership(past: Past) -> dict[str, Floats]:
    """How many people changed each unit, and whether they are still at work."""
    work = past.work
    last_year = past.days_ago < _DAYS_IN_YEAR
    lately = np.bincount(work.author, past.fading(4) / work.spread)
    presence = (lately / max(lately.sum(), 1e-9))[work.author]
    written = past.fading(12) * np.log1p(work.added)
    pairs, pair_of = np.unique(past.unit << 32 | work.author, return_inverse=True)
    top = np.zeros(past.size)
    np.maximum.at(top, pairs >> 32, np.bincount(pair_of, written))
    whole = past.total(written) + 1e-9
    return {
        "authors": _distinct(past, work.author, np.ones(len(past.unit))),
        "authors_last_year": _distinct(past, work.author, last_year * 1.0),
        "main_author_share": top / whole,
        "author_presence": past.total(written * presence) / whole,
    }


def _days_since(past: Past, among: Bools, otherwise: float) -> Floats:
    return otherwise - past.largest((otherwise - past.days_ago) * among)


def _distinct(past: Past, keys, weights: Floats) -> Floats:
    """For each unit, the sum over distinct keys of the largest weight that each key has."""
    pairs, pair_of = np.unique(past.unit << 32 | keys, return_inverse=True)
    largest = np.zeros(len(pairs))
    np.maximum.at(largest, pair_of, weights)
    return np.bincount(pairs >> 32, largest, past.size).astype(np.float64)
