"""Outcomes and comparisons in plain sentences."""

from faultcast.core.errors import listed
from faultcast.evaluation.comparison import ACROSS_TABLES, Comparison
from faultcast.evaluation.outcome import Outcome
from faultcast.evaluation.statistics.paired import tables_needed
from faultcast.evaluation.statistics.ranks import ALPHA


def describe_outcome(ours: Outcome, by_size: Outcome) -> list[str]:
    """What was flagged, how sure the AUC is, and whether it beats ranking by size."""
    counts = ours.confusion
    rounds = f"Over {len(ours.rounds)} rounds, " if len(ours.rounds) > 1 else ""
    sentences = [
        f"{rounds}{ours.method} flagged {counts.tp:,} of {counts.tp + counts.fn:,} defective "
        f"rows, and {counts.fp:,} of {counts.fp + counts.tn:,} clean ones."
    ]
    found, baseline = ours.measures["effort20"], by_size.measures["effort20"]
    if found is not None and baseline is not None:
        sentences.append(
            f"Read by risk per line, 20% of the lines hold {found:.0%} of the defective rows "
            f"(size baseline: {baseline:.0%})."
        )
    interval, lead = ours.auc_interval(), ours.auc_interval(less=by_size)
    if interval is None or lead is None:
        return [*sentences, "Too few rows of a class were tested to tell skill from luck."]
    verdict = (
        "better than"
        if lead.low > 0
        else "worse than"
        if lead.high < 0
        else "too close to call against"
    )
    return [
        *sentences,
        f"The AUC's 95% interval is {interval.low:.3f} to {interval.high:.3f}. That is {verdict} "
        f"ranking by size (difference {lead.low:+.3f} to {lead.high:+.3f}).",
    ]


def describe_choices(outcome: Outcome) -> list[str]:
    """The features kept and members chosen; each split chooses anew."""
    splits, sentences = len(outcome.cells), []
    for kind, counts in outcome.findings.items():
        label = kind.replace("_", " ").capitalize()
        if splits > 1:
            label += f", and in how many of the {splits} splits"
        names = (f"{name} ({count})" if splits > 1 else name for name, count in counts.items())
        sentences.append(f"{label}: {listed(names, 40)}.")
    return sentences


def describe_overlap(outcome: Outcome) -> tuple[int, list[str]]:
    """How many test rows also occur in training, and a warning if any do."""
    seen = outcome.plan.seen_in_training()
    if not (repeated := sum(int(rows.sum()) for rows in seen)):
        return 0, []
    warning = (
        f"{repeated:,} of the {sum(map(len, seen)):,} test rows also occur in the training rows, "
        "which can flatter a model."
    )
    if (area := outcome.on_new_rows().measures["auc"]) is not None:
        warning += f" On the others its AUC is {area:.3f}."
    return repeated, [warning]


def describe_comparison(comparison: Comparison) -> list[str]:
    if not comparison.pairs:
        return ["Testing a difference takes two recipes, on several tables or splits."]
    sentences = [_verdict(comparison)]
    if comparison.friedman_p is not None:
        sentences.append(
            f"Friedman's test that all are alike: p = {comparison.friedman_p:.2g}. Nemenyi's "
            f"critical difference in mean rank: {comparison.critical_difference:.2f}."
        )
    return [*sentences, "Groups (Scott-Knott ESD) go by effect size, and are no test."]


def _verdict(comparison: Comparison) -> str:
    best, needed = comparison.ranking[0]["recipe"], tables_needed(len(comparison.pairs), ALPHA)
    how = f"{comparison.test}, with Holm's correction for every pair"
    if comparison.test == ACROSS_TABLES and comparison.tables < needed:
        return (
            f"{best} ranks first. However large a lead, {comparison.tables} tables cannot show it "
            f"at the 5% level: {len(comparison.ranking)} recipes take at least {needed} ({how})."
        )
    beaten = [
        pair["against"]
        for pair in comparison.pairs
        if pair["recipe"] == best and pair["p_holm"] < ALPHA
    ]
    verdict = f"differs from {listed(beaten)}" if beaten else "cannot be told from the others"
    return f"{best} ranks first. At the 5% level it {verdict} ({how})."
