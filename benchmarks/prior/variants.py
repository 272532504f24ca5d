"""Changes to the prior that the experiment compares it with."""

from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl

from faultcast.core.dataset import Dataset
from faultcast.models.fitting import fit_model
from faultcast.models.fix_rate.inputs import relative

MEMBER_ROWS = 20_000
MEMBER_WEIGHT = 0.25


def with_hindsight(snapshots):
    """Yearly snapshots that also know the fixes of the year after the one that they predict.

    No forecast can know them, so this bounds what better knowledge of a file's rate could add.
    The last year has no year after it, and is left out.
    """
    told = []
    for snapshot, following in pairwise(snapshots):
        later = dict(zip(following.paths, following.outcome, strict=True))
        known = np.array([later.get(path, 0.0) for path in snapshot.paths])
        told.append(replace(snapshot, features=snapshot.features | {"later_fixes": known}))
    return told


def with_member(forecasts, recipe, features, folds=3):
    """Forecasts blended with a recipe that learnt from other repositories' rows."""
    names, blended = sorted(forecasts), {}
    for fold in range(folds):
        tested = names[fold::folds]
        others = [f.snapshot for name in names if name not in tested for f in forecasts[name]]
        labels = np.concatenate([snapshot.outcome > 0 for snapshot in others]).astype(np.int64)
        table = pl.concat(_table(snapshot, features) for snapshot in others)
        rows = np.random.default_rng(0).permutation(len(labels))[:MEMBER_ROWS]
        sample = Dataset(table[rows], labels[rows], pl.Series(rows).cast(pl.String), "the pool")
        model = fit_model(sample, recipe, calibrate=False)
        blended |= {name: [_blend(f, model, features) for f in forecasts[name]] for name in tested}
    return {name: blended[name] for name in forecasts}


def _table(snapshot, features):
    """What the prior reads, and how often the repository as a whole is fixed."""
    table = pl.DataFrame(relative(snapshot, features), features)
    return table.with_columns(usual_fixes=snapshot.features["fixes_h12"].mean())


def _blend(forecast, model, features):
    risk = model.risk(model.schema.encode(_table(forecast.snapshot, features)))
    theirs = -np.log1p(-risk.clip(0.005, 0.995))
    expected = forecast.expected ** (1 - MEMBER_WEIGHT) * theirs**MEMBER_WEIGHT
    return replace(forecast, expected=expected, risk=-np.expm1(-expected))
