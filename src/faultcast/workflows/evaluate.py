"""Score a recipe on rows it never saw, beside the simple answers."""

from dataclasses import asdict
from typing import Any

from faultcast.core.dataset import Dataset
from faultcast.core.errors import InputError
from faultcast.core.report import Column, Report, Table
from faultcast.core.schema import FeatureSchema
from faultcast.evaluation.grid import Grid
from faultcast.evaluation.measures import HEADLINE, MEASURES
from faultcast.evaluation.methods import SIZE_BASELINE, Method
from faultcast.evaluation.outcome import Outcome, curves_of
from faultcast.evaluation.plan import Plan
from faultcast.evaluation.protocols import RANDOM, Protocol
from faultcast.evaluation.wording import describe_choices, describe_outcome, describe_overlap
from faultcast.models.fitting import check_seed, check_trainable
from faultcast.recipes.recipe import DEFAULT_RECIPE
from faultcast.workflows.tables import Tables, check_labels_apart, scoring_rows, training_rows

_COLUMNS = [Column("model", "Model"), *(MEASURES[name] for name in HEADLINE)]


def evaluate(
    tables: Tables,
    recipe: Any = DEFAULT_RECIPE,
    *,
    test: Tables | None = None,
    protocol: str | None = None,
    folds: int = Protocol.folds,
    repeats: int | None = None,
    test_share: float | None = None,
    labelled: float = 1.0,
    seed: int = 0,
    jobs: int | None = None,
    **reading: Any,
) -> Report:
    """Validate a recipe on ``tables``, or train on them and score on ``test``.

    Parameters
    ----------
    tables, test
        A Dataset, or anything that ``read_table`` takes.
    recipe
        A recipe's name, a RecipeChoice, or a scikit-learn classifier or what makes one.
    protocol, folds, repeats, test_share, labelled
        How to split, as for `faultcast.evaluation.protocols.Protocol`.
    jobs
        The most processes to use. The result does not depend on it.
    **reading
        Options of ``read_table``.

    Examples
    --------
    >>> import polars as pl
    >>> table = pl.DataFrame({"loc": range(10, 50), "bug": [0] * 25 + [1, 0, 1] * 5})
    >>> evaluate(table, "logistic", folds=5)["measures"]["auc"] > 0.8
    True
    """
    if test is not None and (protocol or repeats or test_share):
        raise InputError(
            "A test table is scored once: give it without a protocol, repeats or a test share."
        )
    splitting = Protocol(protocol, folds, repeats, test_share, labelled)
    check_seed(seed)
    dataset = training_rows(tables, **reading)
    check_trainable(dataset)
    notes = list(dataset.notes)
    if dataset.size_column is None and dataset.effort is None:
        notes.append(
            "No column is named like lines of code, so the size baseline takes the feature that "
            "follows the others most closely. Name one with --size."
        )
    if test is None:
        plan = splitting(dataset, [seed])
    else:
        held_out = scoring_rows(test, FeatureSchema.of(dataset.features), labelled=True, **reading)
        check_labels_apart(dataset, held_out, reading)
        plan = Plan.tested_on(dataset, held_out, seed).with_labelled_share(labelled)
        notes += [f"{held_out.name}: {note}" for note in held_out.notes if note not in notes]
    methods = [Method.of(recipe), SIZE_BASELINE]
    [[ours, by_size]] = Grid(jobs=jobs, keep_going=False).run([plan], methods)
    return _report(dataset, ours, by_size, [*notes, *plan.notes])


def _report(dataset: Dataset, ours: Outcome, by_size: Outcome, notes: list[str]) -> Report:
    plan = ours.plan
    models = [
        {"model": outcome.method, **outcome.measures}
        for outcome in (ours, by_size, Outcome.all_clean(plan))
    ]
    splits = [
        {"split": split.name, "round": split.round + 1, "rows": len(split.test)}
        | {**found, "size_auc": baseline["auc"], **result.findings}
        for split, result, found, baseline in zip(
            plan.splits, ours.results, ours.split_measures, by_size.split_measures, strict=True
        )
    ]
    # Random splits differ only by chance; periods, releases and projects are worth reading.
    worth_showing = plan.protocol not in RANDOM and len(splits) > 1
    split_columns = [Column("split", "Tested"), Column("rows", "Rows", "count")]
    split_columns += [MEASURES["auc"], MEASURES["mcc"], Column("size_auc", "Size AUC", "number")]
    repeated, warning = describe_overlap(ours)
    unknown = int((~dataset.known).sum())
    untested = f", {unknown:,} without a label" if unknown else ""
    return Report(
        "evaluate",
        f"{dataset.name}: {len(dataset):,} rows, {dataset.n_defective:,} defective{untested}; "
        + plan.description,
        {
            "recipe": ours.method,
            "seed": plan.splits[0].seed,
            "protocol": plan.protocol,
            "size_column": dataset.size_column,
            "measures": ours.measures,
            "confusion": asdict(ours.confusion),
            "auc_interval": ours.auc_interval(),
            "auc_lead_interval": ours.auc_interval(less=by_size),
            "test_rows_in_training": repeated,
            "curves": curves_of([ours, by_size]),
            **{kind: list(counts) for kind, counts in ours.findings.items()},
        },
        [
            Table("models", models, _COLUMNS),
            Table("splits", splits, split_columns if worth_showing else []),
        ],
        summary=[*describe_outcome(ours, by_size), *describe_choices(ours)],
        notes=notes + warning,
    )
