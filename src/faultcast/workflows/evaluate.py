"""Score a recipe on rows it never saw, beside the simple answers."""

from dataclasses import replace
from typing import Any

import numpy as np

from faultcast.core.predictions import Predictions
from faultcast.core.progress import track
from faultcast.core.report import Column, Report, Table
from faultcast.evaluation.measures import measure
from faultcast.evaluation.protocols import k_fold
from faultcast.models.fitting import check_trainable, fit_model
from faultcast.recipes.recipe import DEFAULT_RECIPE, RecipeChoice
from faultcast.workflows.tables import Tables, scoring_rows, training_rows

_COLUMNS = [
    Column("model", "Model"),
    Column("auc", "AUC", "number"),
    Column("mcc", "MCC", "number"),
    Column("recall", "Recall", "percent", 1),
    Column("precision", "Precision", "percent", 1),
    Column("f1", "F1", "number"),
    Column("accuracy", "Accuracy", "percent", 1),
]


def evaluate(
    tables: Tables,
    recipe: str | RecipeChoice = DEFAULT_RECIPE,
    *,
    test: Tables | None = None,
    folds: int = 10,
    seed: int = 0,
    **reading: Any,
) -> Report:
    """Cross-validate a recipe, or train on ``tables`` and score on ``test``."""
    dataset = training_rows(tables, **reading)
    check_trainable(dataset)
    if test is None:
        splits = list(k_fold(dataset, folds, seed))
        method = f"{len(splits)}-fold validation"
    else:
        from faultcast.core.schema import FeatureSchema

        held_out = scoring_rows(test, FeatureSchema.of(dataset.features), labelled=True, **reading)
        splits, method = [(dataset, held_out)], f"tested on {held_out.name}"
    ours, by_size = (
        Predictions.pooled(
            [fit_model(train, name, seed).predict(rows) for train, rows in track(splits, "Folds")]
        )
        for name in (recipe, "size")
    )
    all_clean = replace(ours, risk=np.zeros_like(ours.risk), flagged=np.zeros_like(ours.flagged))
    compared = {str(recipe): ours, "size baseline": by_size, "all clean": all_clean}
    rows = [{"model": name, **measure(predictions)} for name, predictions in compared.items()]
    return Report(
        "evaluate",
        f"{dataset.name}: {len(dataset):,} rows, {dataset.n_defective:,} defective; {method}",
        {"recipe": str(recipe), "seed": seed, "measures": measure(ours)},
        [Table("models", rows, _COLUMNS)],
        notes=list(dataset.notes),
    )
