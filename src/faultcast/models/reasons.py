"""Why a row is risky, for any recipe: how far its risk falls when metrics are made typical."""

import math
from functools import cache

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.progress import track
from faultcast.models.model import Model

MAX_REASONS = 3
LEAST_CONTRIBUTION = 0.01
# Each batch is copied once for each family.
_BATCH_CELLS = 200_000


def contributions(model: Model, X: Floats, risk: Floats) -> Floats:
    """For each row and family of metrics, the risk lost by setting the family to its medians.

    Families move together because a model reads size from any of a dozen columns, so
    resetting one alone would change nothing.
    """
    families = model.profile.families
    typical = np.repeat(X[None], len(families), axis=0)
    for rows, family in zip(typical, families, strict=True):
        rows[:, family] = model.profile.medians[family]
    reset = model.risk(typical.reshape(-1, X.shape[1])).reshape(len(families), len(X))
    return np.asarray((risk - reset).T)


def explain(
    model: Model, X: Floats, risk: Floats, written: Floats | None = None
) -> list[list[str]]:
    """Up to three reasons for each row, strongest first; none where nothing raises its risk.

    ``written`` holds the values to quote, where ``X`` is their adapted form.
    """
    written = X if written is None else written
    reasons = []
    rows = max(_BATCH_CELLS // X.shape[1], 200)
    for start in track(range(0, len(X), rows), "Finding reasons"):
        batch = slice(start, start + rows)
        reasons += _explain_batch(model, X[batch], risk[batch], written[batch])
    return reasons


def _explain_batch(model: Model, X: Floats, risk: Floats, written: Floats) -> list[list[str]]:
    gains = contributions(model, X, risk)
    standing = model.profile.standing(X)
    names = model.schema.encoded_names
    flags = [(name, one) for name, values in model.schema.categories.items() for one in values]
    used = np.ones(len(names), dtype=bool)
    if selector := model.estimator.named_steps.get("select"):
        used = selector.get_support()
    # A family is named by its most unusual member among those that the model reads.
    unusual = np.where(used & (model.profile.medians != X), np.abs(standing - 0.5), -1)
    named = [
        np.take(family, unusual[:, family].argmax(axis=1)) for family in model.profile.families
    ]
    high, n_numbers = model.profile.medians < X, model.schema.n_numbers
    rarity = np.maximum(1 - np.where(high, standing, 1 - standing), 0.01)

    @cache  # Metrics are mostly small counts, so most reasons repeat.
    def reason(column: int, value: float, high: bool, rarity: float) -> str:
        if column >= n_numbers:
            return (" is " if value else " is not ").join(flags[column - n_numbers])
        if math.isnan(value):
            return f"{names[column]} is missing"
        shown = f"{value:,.0f}" if 100 <= abs(value) < 1e12 else f"{value:.3g}"
        return f"{names[column]} is {shown} ({'top' if high else 'bottom'} {rarity:.0%})"

    strongest = np.argsort(-gains, axis=1, kind="stable")[:, :MAX_REASONS]
    rows, places = np.nonzero(np.take_along_axis(gains, strongest, 1) >= LEAST_CONTRIBUTION)
    columns = np.array(named, dtype=np.intp).reshape(-1, len(X))[strongest[rows, places], rows]
    facts = (cells[rows, columns].tolist() for cells in (written, high, rarity))
    reasons: list[list[str]] = [[] for _ in X]
    texts = map(reason, columns.tolist(), *facts, strict=True)
    for row, text in zip(rows.tolist(), texts, strict=True):
        reasons[row].append(text)
    return reasons
