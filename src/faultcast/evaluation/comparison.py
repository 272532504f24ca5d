"""Which methods did best over a grid, and whether that could be chance."""

from dataclasses import dataclass, field
from itertools import combinations

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.errors import listed
from faultcast.core.report import Row
from faultcast.evaluation.measures import LOWER_IS_BETTER, MEASURES, mean_of_defined
from faultcast.evaluation.outcome import Outcome
from faultcast.evaluation.statistics import paired, ranks
from faultcast.evaluation.statistics.intervals import mean_interval

ACROSS_TABLES = "Wilcoxon signed-rank test over tables"
WITHIN_A_TABLE = "corrected resampled t-test over splits"


@dataclass(frozen=True)
class Comparison:
    """Methods compared by one measure, over tables or, where there is one table, its splits.

    Attributes
    ----------
    ranking
        Best first: ``recipe``, ``mean_rank``, the Scott-Knott ``group`` and each measure's mean.
    pairs
        Every two methods, the better ranked first, with the difference and its tests.
    scores
        What each method was tested by: its score on each table or split.
    """

    ranking: list[Row] = field(default_factory=list)
    pairs: list[Row] = field(default_factory=list)
    scores: dict[str, list[float]] = field(default_factory=dict)
    tables: int = 0
    test: str | None = None
    friedman_p: float | None = None
    critical_difference: float | None = None
    notes: list[str] = field(default_factory=list)


def compare(grid: list[list[Outcome]], measure: str = "auc") -> Comparison:
    """Compare the methods of a grid, which holds for each table the outcome of each method."""
    grid, notes = _comparable(grid, measure)
    if not grid or not grid[0]:
        return Comparison(notes=notes)
    names = [outcome.method for outcome in grid[0]]
    sign = -1 if measure in LOWER_IS_BETTER else 1
    by_table = np.array([[outcome.measures[measure] for outcome in row] for row in grid])
    by_split = [_split_scores(row, measure) for row in grid]
    mean_ranks = ranks.mean_ranks(sign * by_table)
    order = np.lexsort((-sign * by_table.mean(axis=0), mean_ranks)).tolist()
    # The splits give the spread; centring them on the table's score keeps groups in its order.
    centred = (s - s.mean(axis=0) + pooled for s, pooled in zip(by_split, by_table, strict=True))
    groups = _groups([sign * scores for scores in centred])
    ranking = [
        {"recipe": names[at], "mean_rank": float(mean_ranks[at]), "group": groups[at]}
        | {name: mean_of_defined(row[at].measures[name] for row in grid) for name in MEASURES}
        for at in order
    ]
    several = len(grid) > 1
    scores = by_table if several else by_split[0]
    scores_of = {names[at]: scores[:, at] for at in order}
    splits = grid[0][0].plan.splits
    overlap = sum(len(s.test) for s in splits) / sum(len(np.unique(s.train)) for s in splits)
    pairs = _pairs(scores_of, None if several else overlap) if len(scores) > 1 else []
    distance = ranks.critical_difference(len(names), len(grid)) if several and pairs else None
    return Comparison(
        ranking,
        pairs,
        {name: values.tolist() for name, values in scores_of.items()},
        len(grid),
        (ACROSS_TABLES if several else WITHIN_A_TABLE) if pairs else None,
        ranks.friedman(by_table),
        distance,
        notes,
    )


def _comparable(grid: list[list[Outcome]], measure: str) -> tuple[list[list[Outcome]], list[str]]:
    """Tables where more than the baseline has a score, and methods with a score on all those."""
    scored = np.array([[outcome.measures[measure] is not None for outcome in row] for row in grid])
    tables = scored.sum(axis=1) >= min(2, max(scored.sum(axis=1).max(), 1))
    methods = scored[tables].all(axis=0)
    left_out = [grid[at][0].plan.dataset.name for at in np.flatnonzero(~tables)]
    left_out += [grid[0][at].method for at in np.flatnonzero(~methods)]
    note = f"Not ranked, as {MEASURES[measure].title} is missing or undefined: {listed(left_out)}."
    kept = [[grid[t][m] for m in np.flatnonzero(methods)] for t in np.flatnonzero(tables)]
    return kept, [note] if left_out else []


def _split_scores(row: list[Outcome], measure: str) -> Floats:
    """Splits by methods, where every method has a score; failing that, the table's own score."""
    scores = np.array(
        [[found[measure] for found in outcome.split_measures] for outcome in row], dtype=np.float64
    ).T
    # Seeds that test the very same rows are one piece of evidence, not several.
    alike: dict[bytes, list[Floats]] = {}
    for split, found in zip(row[0].plan.splits, scores, strict=True):
        if not np.isnan(found).any():
            alike.setdefault(split.test.tobytes(), []).append(found)
    means = [np.mean(found, axis=0) for found in alike.values()]
    if means:
        return np.array(means)
    return np.array([[outcome.measures[measure] for outcome in row]])


def _groups(by_split: list[Floats]) -> list[int]:
    """Scott-Knott within each table and then on those groups, so no table's scale dominates."""
    within = np.array([ranks.scott_knott_esd(list(scores.T)) for scores in by_split])
    return ranks.scott_knott_esd(list(-within.T))


def _pairs(scores: dict[str, Floats], overlap: float | None) -> list[Row]:
    rows: list[Row] = []
    for (name, first), (other, second) in combinations(scores.items(), 2):
        t_test = paired.paired_t_test(first, second, overlap or 0)
        low, high = mean_interval(first - second, overlap or 0) or (None, None)
        delta = paired.cliffs_delta(first, second)
        rows.append(
            {
                "recipe": name,
                "against": other,
                "difference": float(np.mean(first - second)),
                "low": low,
                "high": high,
                "p": paired.wilcoxon(first, second) if overlap is None else t_test,
                "t_test_p": t_test,
                "cliffs_delta": delta,
                "effect": paired.magnitude(delta),
            }
        )
    adjusted = paired.holm([row["p"] for row in rows])
    return [row | {"p_holm": p} for row, p in zip(rows, adjusted, strict=True)]
