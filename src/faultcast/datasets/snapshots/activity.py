"""How much, how lately and how steadily each file or function was changed and fixed.

Old work fades at several half-lives, as in Graves et al., "Predicting Fault Incidence Using
Software Change History"; the model learns how to mix them. ``fixes_h12`` halves in 12 months.
"""

import numpy as np

from faultcast.core.arrays import Bools, Floats
from faultcast.core.snapshot import DAY, YEAR
from faultcast.datasets.snapshots.work import Past, fading, largest

_HALF_LIFE_IN_COMMITS = 300
_SUBJECT_LENGTH = 50


def activity(past: Past, age_days: Floats) -> dict[str, Floats]:
    """Plain counts first, which the reasons and simple rankings quote; then the faded ones."""
    work, days = past.work, past.days_ago
    last_year = days < YEAR / DAY
    churn = work.added + work.deleted
    edits = work.edits
    features = {
        "commits": past.total(),
        "commits_last_year": past.total(last_year),
        "fixes": past.total(work.is_fix),
        "fixes_last_year": past.total(work.is_fix & last_year),
        "added_last_year": past.total(work.added * last_year),
        "churn_last_year": past.total(churn * last_year),
        "authors": past.total_by(work.author, np.ones(len(days))),
        "authors_last_year": past.total_by(work.author, last_year.astype(np.float64)),
        "age_days": age_days,
        "days_since_change": age_days - largest(past.unit, age_days[past.unit] - days, past.size),
        "maturity": 1 - fading(age_days, 48),
    }
    weights = {months: fading(days, months) for months in (1, 4, 12, 24, 48)}
    faded: list[tuple[str, Floats | Bools | float, tuple[int, ...]]] = [
        ("commits", 1.0, (1, 4, 48)),
        ("edits", edits, (4, 12, 48)),
        ("fixes", work.is_fix, (1, 4, 12, 48)),
        ("fix_likeness", edits * work.fix_score, (4, 12, 48)),
        ("added", work.added, (1, 4, 12)),
        ("deleted", work.deleted, (48,)),
        ("churn", np.log1p(churn) * work.is_edit, (1,)),
        ("explained_edits", edits * np.log1p(work.message_length / _SUBJECT_LENGTH), (24,)),
    ]
    for name, amount, half_lives in faded:
        features |= {f"{name}_h{m}": past.total(weights[m] * amount) for m in half_lives}

    turns_ago = work.turn.max(initial=0) - work.turn
    return features | {
        # Ten commits in one week are one episode; one in each of ten weeks is a habit.
        "busy_weeks": past.total_by(days.astype(np.int64) // 7, edits / (1 + days / 60)),
        "busy_months": past.total_by(days.astype(np.int64) // 30, edits * weights[48]),
        "edits_by_turn": past.total(edits * np.exp2(-turns_ago / _HALF_LIFE_IN_COMMITS)),
    }
