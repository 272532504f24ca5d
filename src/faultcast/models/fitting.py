"""Fit a recipe, its calibration and its threshold, all on the rows given."""

import hashlib
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from typing import Any

import numpy as np
from sklearn.base import clone
from sklearn.exceptions import ConvergenceWarning

from faultcast.core.arrays import Floats, Ints
from faultcast.core.dataset import CLEAN, DEFECTIVE, UNKNOWN, Dataset
from faultcast.core.errors import InputError
from faultcast.core.progress import progress
from faultcast.core.schema import FeatureSchema
from faultcast.core.splits import Split, inner_splits
from faultcast.estimators.threads import one_blas_thread
from faultcast.models.calibration import Calibration, best_threshold
from faultcast.models.model import Model, Provenance, bounded, defect_scores, quiet_arithmetic
from faultcast.models.profile import FeatureProfile
from faultcast.recipes.abilities import takes_unknown
from faultcast.recipes.assemble import assemble, set_everywhere
from faultcast.recipes.catalog import find_recipe
from faultcast.recipes.recipe import DEFAULT_RECIPE, Recipe, RecipeChoice

INNER_FOLDS = 3
# Two parameters and a threshold need no more held-back rows of each class than this.
ENOUGH_OF_EACH_CLASS = 300
MAX_SEED = 2**32 - 1


@one_blas_thread()
def fit_model(
    dataset: Dataset,
    recipe: str | RecipeChoice = DEFAULT_RECIPE,
    seed: int = 0,
    *,
    definition: Recipe | None = None,
    calibrate: bool = True,
) -> Model:
    """Train on a dataset.

    ``definition`` stands in for a recipe that is not in the catalog. Without ``calibrate`` the
    learner's own score is the risk and the threshold is one half, as in the papers.
    """
    choice = RecipeChoice.of(recipe)
    definition = definition or find_recipe(choice.name)
    check_seed(seed)
    pipeline = assemble(definition, choice, seed)
    check_trainable(dataset)
    all_rows = definition.learns_from_unknown or takes_unknown(pipeline)
    used = dataset if all_rows else dataset.take(dataset.known)
    schema = FeatureSchema.of(used.features)
    X, y = bounded(schema.encode(used.features)), used.labels
    # After a selector the columns have other positions, and the size may be gone.
    selects = any(hasattr(part, "get_support") for part in pipeline.get_params().values())
    placed = not selects and "size_column" not in choice.params
    if placed and dataset.size_column in schema.encoded_names:
        set_everywhere(pipeline, "size_column", schema.encoded_names.index(dataset.size_column))
    if "select" not in pipeline.named_steps:
        set_everywhere(pipeline, "column_names", schema.encoded_names)

    splits = _calibration_splits(X, y, used.groups, seed) if calibrate else []
    with progress(f"Training {choice.name}", len(splits) + 1) as advance, _fitting(choice):
        estimator = clone(pipeline).fit(X, y)
        held_back = np.full(len(y), np.nan)
        for train, test in splits:
            advance(1)
            held_back[test] = defect_scores(clone(pipeline).fit(X[train], y[train]), X[test])
    calibration, threshold = (
        _calibrate(held_back, estimator, X, y) if calibrate else (Calibration(), 0.5)
    )
    provenance = Provenance(
        recipe=choice,
        seed=seed,
        trained_on=dataset.name,
        rows=len(dataset),
        defective=dataset.n_defective,
        unknown=int(np.count_nonzero(~dataset.known)),
        label_column=dataset.label_column,
        id_column=dataset.id_column,
        size_column=dataset.size_column,
        data_digest=hashlib.sha256(X.tobytes() + y.tobytes()).hexdigest(),
        trained_at=datetime.now(UTC).isoformat(timespec="seconds"),
    )
    return Model(estimator, schema, calibration, threshold, FeatureProfile.of(X), provenance)


def check_seed(seed: int) -> None:
    if not 0 <= seed <= MAX_SEED:
        raise InputError(f"The seed must be from 0 to {MAX_SEED}, not {seed}.")


def check_trainable(dataset: Dataset) -> None:
    """Refuse a dataset that nothing could learn from."""
    if not dataset.features.width:
        raise InputError(f"{dataset.name} has no feature columns to learn from.")
    if not dataset.known.any():
        raise InputError(f"{dataset.name} has no labelled rows to learn from.")
    for label, word in ((DEFECTIVE, "defective"), (CLEAN, "clean")):
        if label not in dataset.labels:
            blanks = label == CLEAN and not dataset.known.all()
            raise InputError(
                f"None of the {dataset.known.sum():,} labelled rows of {dataset.name} is {word}; "
                "learning needs both defective and clean rows."
                + " An empty cell or a dash means untested: write 0 for a clean row."
                * blanks
            )


def _calibration_splits(X: Floats, y: Ints, groups: Ints | None, seed: int) -> list[Split]:
    splits = []
    held_back = np.zeros(2)
    for train, test in inner_splits(X, y, INNER_FOLDS, seed, groups):
        test = test[y[test] != UNKNOWN]
        if len(test) and held_back.min() < ENOUGH_OF_EACH_CLASS:
            splits.append((train, test))
            held_back += np.bincount(y[test], minlength=2)
    return splits


@contextmanager
def _fitting(choice: RecipeChoice) -> Iterator[None]:
    """Turns what a wrong parameter or too few rows raise into a message."""
    try:
        with warnings.catch_warnings(), quiet_arithmetic():
            # Stopping at the recipe's iteration limit is part of the recipe.
            warnings.simplefilter("ignore", ConvergenceWarning)
            yield
    except InputError:
        raise
    except ValueError as error:
        # How scikit-learn reports both a bad parameter and too few rows.
        raise InputError(f"{choice} cannot be trained on these rows: {error}") from error
    except (TypeError, AttributeError, LookupError, ArithmeticError) as error:
        if not choice.params:
            raise
        raise InputError(f"{choice} has a parameter of the wrong kind: {error}") from error


def _calibrate(held_back: Floats, estimator: Any, X: Floats, y: Ints) -> tuple[Calibration, float]:
    scored = ~np.isnan(held_back)
    if len(np.unique(y[scored])) == 2:
        scores, defective = held_back[scored], y[scored].astype(np.float64)
        calibration = Calibration.fit(scores, defective)
    else:
        # A lone example of a class cannot be both learnt from and held back.
        known = y != UNKNOWN
        scores, defective = defect_scores(estimator, X[known]), y[known].astype(np.float64)
        calibration = Calibration()
    return calibration, best_threshold(calibration(scores), defective)
