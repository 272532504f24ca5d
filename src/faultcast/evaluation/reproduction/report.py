"""A study as a report: its tables, and whether each headline figure was reached."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from faultcast.core.report import Column, Report, Row, Table
from faultcast.evaluation.measures import MEASURES
from faultcast.evaluation.reproduction.answers import BASELINES
from faultcast.evaluation.reproduction.experiments import (
    COLUMNS,
    Claim,
    Entry,
    Experiment,
    Settings,
    Study,
)

# The papers' splits are unknown, and another split moves a figure by about this much.
TOLERANCE = 0.02

_CELLS = {
    "tp": "True positives",
    "fp": "False positives",
    "fn": "False negatives",
    "tn": "True negatives",
}
_MEASURES = MEASURES | {
    column.key: column
    for column in (
        *(Column(key, title, "count") for key, title in _CELLS.items()),
        Column("clean", "Clean", "count"),
        Column("defective", "Defective", "count"),
        Column("margin", "95% margin", "percent", 1),
        Column("p_value", "p", "p-value"),
    )
}


def study_report(title: str, study: Study, settings: Settings, cpu_seconds: float) -> Report:
    experiments = {experiment.key: experiment for experiment in study.experiments}
    claims = [_judged(claim, experiments[claim.experiment]) for claim in study.claims]
    results = [row for experiment in study.experiments for row in _results(experiment)]
    headline = experiments[study.claims[0].experiment]
    return Report(
        "reproduce",
        f"{title} (quick run)" if settings.quick else title,
        {
            "paper": title,
            "mode": "quick" if settings.quick else "full",
            "seed": settings.seed,
            "cpu_seconds": cpu_seconds,
            "claims": claims,
            "experiments": list(map(_described, study.experiments)),
            "plots": study.plots,
        },
        [
            Table("results", results, []),
            *(_table(one, measure) for one in study.experiments for measure in one.measures),
            *_printed_in_full(_find(headline, study.claims[0]), headline),
        ],
        [*map(_verdict, claims), *_agreement(study), *_leaks(study), *study.findings],
        study.notes,
    )


def _headings(experiment: Experiment) -> dict[str, str]:
    theirs = "paper's way (leaking)" if experiment.leak else "paper's way"
    return dict(zip(COLUMNS, ("printed", theirs, "fair"), strict=True))


def _described(experiment: Experiment) -> dict[str, Any]:
    return {
        "key": experiment.key,
        "title": experiment.title,
        "leak": experiment.leak,
        "columns": _headings(experiment),
        "measures": {key: _MEASURES[key].title for key in experiment.measures},
    }


def _values(entry: Entry, measure: str) -> dict[str, float | None]:
    return {column: getattr(entry, column).get(measure) for column in COLUMNS}


def _results(experiment: Experiment) -> Iterator[Row]:
    for entry in experiment.entries:
        for measure in {**entry.paper_protocol, **entry.fair, **entry.printed}:
            yield {
                "experiment": experiment.key,
                "table": entry.table,
                "method": entry.method,
                "measure": measure,
                **_values(entry, measure),
                "paper_protocol_leaks": experiment.leak is not None,
            }


def _columns(experiment: Experiment, style: Column) -> list[Column]:
    headings = _headings(experiment).items()
    return [replace(style, key=key, title=heading.capitalize()) for key, heading in headings]


def _table(experiment: Experiment, measure: str) -> Table:
    rows = [
        {"table": entry.table, "method": entry.method, **_values(entry, measure)}
        for entry in experiment.entries
        if not entry.detail and any(value is not None for value in _values(entry, measure).values())
    ]
    names = [Column("method", "Method")]
    if len({row["table"] for row in rows}) > 1:
        names.insert(0, Column("table", "Table"))
    columns = _columns(experiment, _MEASURES[measure])
    filled = [column for column in columns if any(row[column.key] is not None for row in rows)]
    title = f"{experiment.title} ({_MEASURES[measure].title})"
    return Table(f"{experiment.key}_{measure}", rows, names + filled, title)


def _printed_in_full(entry: Entry, experiment: Experiment) -> Iterator[Table]:
    """The headline method by the paper's other measures, and its confusion matrix."""
    rates = [measure for measure in MEASURES if measure in entry.printed]
    counts = [cell for cell in _CELLS if cell in entry.printed]
    for key, title, measures, style in (
        ("headline_measures", "By every measure", rates, MEASURES["auc"]),
        ("headline_confusion", "Confusion matrix", counts, _MEASURES["tp"]),
    ):
        if set(measures) - set(experiment.measures):
            rows = [{"measure": _MEASURES[one].title, **_values(entry, one)} for one in measures]
            columns = _columns(experiment, style)
            yield Table(key, rows, [Column("measure", ""), *columns], f"{title}: {entry.method}")


def _find(experiment: Experiment, claim: Claim) -> Entry:
    return next(
        entry
        for entry in experiment.entries
        if entry.method == claim.method and claim.table in (None, entry.table)
    )


def _judged(claim: Claim, experiment: Experiment) -> dict[str, Any]:
    entry, measure = _find(experiment, claim), claim.measure
    values: dict[str, Any] = _values(entry, measure)
    rivals = {other.method: other for other in experiment.entries if other.table == entry.table}
    scores = {name: other.paper_protocol.get(measure) or 0.0 for name, other in rivals.items()}
    nearest = max(scores, key=scores.__getitem__)
    return {
        **claim._asdict(),
        **values,
        "paper_protocol_leaks": experiment.leak is not None,
        "reached": values["paper_protocol"] >= values["printed"] - TOLERANCE,
        "nearest": {"method": nearest, "value": scores[nearest]},
        "fair_baselines": {name: rivals[name].fair.get(measure) for name in BASELINES},
    }


def _verdict(claim: dict[str, Any]) -> str:
    measure = _MEASURES[claim["measure"]]
    shown = ("{:.1%}" if measure.kind == "percent" else "{:.3f}").format
    where = f" on {claim['table']}" if claim["table"] else ""
    protocol = "leaking protocol" if claim["paper_protocol_leaks"] else "protocol"
    beside = ", ".join(f"{name} {shown(value)}" for name, value in claim["fair_baselines"].items())
    verdict = "Reached" if claim["reached"] else "Not reached"
    if claim["reached"] and claim["paper_protocol_leaks"]:
        verdict += " only by leaking" * (claim["fair"] < claim["printed"] - TOLERANCE)
    text = (
        f"{verdict}: {measure.title} of "
        f"{shown(claim['printed'])} for {claim['method']}{where}. Ours is "
        f"{shown(claim['paper_protocol'])} under the paper's {protocol}, and "
        f"{shown(claim['fair'])} under a fair one ({beside})."
    )
    nearest = claim["nearest"]
    if claim["reached"] or nearest["method"] == claim["method"]:
        return text
    return f"{text} The nearest is {shown(nearest['value'])}, by {nearest['method']}."


def _agreement(study: Study) -> Iterator[str]:
    # A figure that stands in two tables counts once.
    gaps = {
        (entry.table, entry.method, measure, printed, ours): abs(ours - printed)
        for experiment in study.experiments
        for entry in experiment.entries
        for measure in experiment.measures
        if measure in MEASURES
        and (printed := entry.printed.get(measure)) is not None
        and (ours := entry.paper_protocol.get(measure)) is not None
    }
    yield (
        f"Under the paper's protocol, {sum(gap <= TOLERANCE for gap in gaps.values())} of the "
        f"{len(gaps)} printed scores compared lie within {TOLERANCE} of ours."
    )


def _leaks(study: Study) -> Iterator[str]:
    leaks = dict.fromkeys(experiment.leak for experiment in study.experiments if experiment.leak)
    for leak in leaks:
        if not any(leak in other for other in leaks if other != leak):
            yield f"Leaking, and so no result: {leak}."
