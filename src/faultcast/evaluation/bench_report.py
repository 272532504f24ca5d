"""The outcomes of a grid as a Report."""

from dataclasses import replace

from faultcast.core.errors import InputError, listed
from faultcast.core.report import Column, Report, Row, Table
from faultcast.evaluation.comparison import Comparison, compare
from faultcast.evaluation.measures import LOWER_IS_BETTER, MEASURES
from faultcast.evaluation.methods import SIZE_BASELINE
from faultcast.evaluation.outcome import Outcome, curves_of
from faultcast.evaluation.wording import describe_comparison


def bench_report(grid: list[list[Outcome]], measure: str, notes: list[str]) -> Report:
    """``grid`` holds, for each table, the outcome of each method."""
    outcomes = [outcome for row in grid for outcome in row]
    failed = [outcome for outcome in outcomes if outcome.errors]
    warnings = _warnings(failed)
    if not any(outcome.results for outcome in outcomes if outcome.method != SIZE_BASELINE.name):
        raise InputError(f"No recipe finished on any table. {warnings[0]}")
    comparison = compare(grid, measure)
    cells = sum(len(outcome.cells) for outcome in outcomes)
    resumed = sum(outcome.resumed for outcome in outcomes)
    failures = [row for outcome in failed for row in _failures(outcome)]
    results = [
        {"table": outcome.plan.dataset.name, "recipe": outcome.method}
        | outcome.summary()
        | {kind: list(counts) for kind, counts in outcome.findings.items()}
        for row in grid
        for outcome in (*row, Outcome.all_clean(row[0].plan))
    ]
    plans = [row[0].plan for row in grid]
    subject = plans[0].dataset.name if len(plans) == 1 else f"{len(plans)} tables"
    return Report(
        "bench",
        f"{subject}: {'; '.join(dict.fromkeys(plan.description for plan in plans))}",
        {
            "measure": measure,
            "measure_title": MEASURES[measure].title,
            "seeds": list(dict.fromkeys(split.seed for split in plans[0].splits)),
            "cells": {"total": cells, "resumed": resumed, "failed": len(failures)},
            "failures": failures,
            "test": comparison.test,
            "tables_ranked": comparison.tables,
            "friedman_p": comparison.friedman_p,
            "critical_difference": comparison.critical_difference,
            "distributions": comparison.scores,
            "curves": {row[0].plan.dataset.name: curves_of(row) for row in grid},
        },
        [
            Table("results", results, _result_columns(measure) if len(grid) == 1 else []),
            _score_table(grid, comparison, measure),
            *_comparison_tables(comparison, measure),
        ],
        summary=[
            *describe_comparison(comparison),
            f"{cells:,} cells: {resumed:,} from earlier runs, {len(failures):,} failed.",
        ],
        notes=[*notes, *warnings, *comparison.notes],
    )


def _failures(outcome: Outcome) -> list[Row]:
    splits = outcome.plan.splits
    return [
        {"table": outcome.plan.dataset.name, "recipe": outcome.method}
        | {"split": splits[at].name, "seed": splits[at].seed, "error": error}
        for at, error in outcome.errors
    ]


def _warnings(failed: list[Outcome]) -> list[str]:
    """One for each method and cause, however many tables it struck."""
    alike: dict[tuple[str, str], list[Outcome]] = {}
    for outcome in failed:
        alike.setdefault((outcome.method, outcome.errors[0][1]), []).append(outcome)
    return [
        f"{method} failed on {sum(len(one.errors) for one in struck)} of "
        f"{sum(len(one.cells) for one in struck)} splits of "
        f"{listed(one.plan.dataset.name for one in struck)}: {error}"
        for (method, error), struck in alike.items()
    ]


def _result_columns(measure: str) -> list[Column]:
    shown = dict.fromkeys(["auc", "mcc", measure, "f1", "accuracy"])
    return [Column("recipe", "Recipe"), *(MEASURES[name] for name in shown)]


def _score_table(grid: list[list[Outcome]], comparison: Comparison, measure: str) -> Table:
    """Tables down and recipes across."""
    rows: list[Row] = [
        {"table": row[0].plan.dataset.name}
        | {outcome.method: outcome.measures[measure] for outcome in row}
        for row in grid
    ]
    column = MEASURES[measure]
    across = [replace(column, key=outcome.method, title=outcome.method) for outcome in grid[0]]
    means = {row["recipe"]: row[measure] for row in comparison.ranking}
    return Table(
        "scores",
        rows,
        [Column("table", "Table"), *across] if len(grid) > 1 else [],
        column.title,
        best="lowest" if measure in LOWER_IS_BETTER else "highest",
        footer={"table": "Mean", **means},
    )


def _comparison_tables(comparison: Comparison, measure: str) -> list[Table]:
    column = MEASURES[measure]
    ranking = _result_columns(measure) if comparison.tables > 1 else [Column("recipe", "Recipe")]
    ranking[1:1] = [
        Column("mean_rank", "Mean rank", "number", 2),
        Column("group", "Group", "count"),
    ]
    pairs = [
        Column("against", "Against"),
        replace(column, key="difference", title="Difference"),
        replace(column, key="low", title="95% low"),
        replace(column, key="high", title="95% high"),
        Column("p_holm", "Holm p", "p-value"),
        Column("cliffs_delta", "Cliff's delta", "number", 2),
    ]
    best = comparison.ranking[0]["recipe"] if comparison.ranking else ""
    others = max(len(comparison.ranking) - 1, 0)
    # A mean over splits need not equal the difference of the pooled scores above it.
    title = f"{best} against the others{', split by split' if comparison.tables == 1 else ''}"
    return [
        Table("ranking", comparison.ranking, ranking, f"Ranked by {column.title}"),
        Table("best_against", comparison.pairs[:others], pairs, title),
        Table("pairs", comparison.pairs, []),
    ]
