"""Predicting a revision's modules, and giving each its place in the queue."""

from dataclasses import dataclass

import msgspec
import numpy as np
import polars as pl
import sqlalchemy as sa

from faultcast.core.arrays import Bools, Floats
from faultcast.core.dataset import Dataset
from faultcast.core.errors import InputError
from faultcast.models.model import Model
from faultcast.models.reasons import explain
from faultcast.server.loop.drift import drift_warnings
from faultcast.server.loop.uploads import Upload
from faultcast.server.store.database import insert
from faultcast.server.store.frames import packed
from faultcast.server.store.tables import scorings


@dataclass(frozen=True)
class Scoring:
    """A model's answer on a revision: columns of the modules table, or None if it has none."""

    version: int
    columns: pl.DataFrame | None
    warnings: list[str]


def score(model: Model, version: int, upload: Upload, digest: str, sample: float) -> Scoring:
    """The revision's ``digest`` seeds the sample, so every model draws the same modules."""
    try:
        rows = upload.for_model(model.schema)
    except InputError as error:
        return Scoring(version, None, [f"Model {version} cannot score {error}"])
    X = model.schema.encode(rows.features)
    risk = model.risk(X)
    flagged = risk >= model.threshold
    reasons: list[str | None] = [None] * len(risk)
    explained = explain(model, X[flagged], risk[flagged])
    for row, found in zip(np.flatnonzero(flagged), explained, strict=True):
        reasons[row] = msgspec.json.encode(found).decode()
    chance, spot = np.random.default_rng(int(digest, 16)).random((2, len(risk)))
    sampled = ~flagged & (chance < sample)
    priority = risk if rows.effort is None else risk / np.maximum(rows.effort, 1)
    columns = pl.DataFrame(
        {
            "model": np.full(len(risk), version),
            "risk": risk,
            "flagged": flagged,
            "sampled": sampled,
            "reasons": pl.Series(reasons, dtype=pl.String),
            "queued": flagged | sampled,
            "place_by_priority": _places(priority, flagged, sampled, spot),
            "place_by_risk": _places(risk, flagged, sampled, spot),
        }
    )
    return Scoring(version, columns, drift_warnings(model, X))


def unscored(dataset: Dataset) -> pl.DataFrame:
    """Without a model all modules queue, last: by a risk that they bring, or largest first."""
    given = dataset.features.get_column("risk", default=None)
    if given is not None and given.dtype == pl.Float64:
        weight = given.fill_null(0).to_numpy()
    else:
        weight = np.zeros(len(dataset)) if dataset.effort is None else dataset.effort
    place = pl.Series(1 / (1 + np.maximum(weight, 0)))
    return pl.select(place_by_priority=place, place_by_risk=place, sampled=False, queued=True)


def record_scoring(
    connection: sa.Connection, revision_id: int, version: int, predicted: pl.DataFrame
) -> None:
    """Keep what a model said of the untested modules. Asked again, it would say the same."""
    known = sa.select(scorings.c.id).filter_by(revision_id=revision_id, model=version)
    if predicted.height and not connection.execute(known).first():
        flagged = int(predicted["flagged"].sum())
        insert(
            connection,
            scorings,
            revision_id=revision_id,
            model=version,
            flagged=flagged,
            cleared=predicted.height - flagged,
            predictions=packed(predicted.select("position", "risk", "flagged", "sampled")),
        )


def _places(urgency: Floats, flagged: Bools, sampled: Bools, spot: Floats) -> Floats:
    """Lowest first. The sample is spread among the flagged: at the end it would never be tested."""
    places = -urgency
    if flagged.any():
        places[sampled] = np.quantile(places[flagged], spot[sampled])
    return places
