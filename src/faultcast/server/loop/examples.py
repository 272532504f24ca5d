"""A project's test results as rows to learn from, and as rows to judge models on."""

from dataclasses import dataclass

import numpy as np
import polars as pl
import sqlalchemy as sa

from faultcast.core.arrays import Floats, Ints
from faultcast.core.dataset import UNKNOWN, Dataset
from faultcast.core.errors import InputError
from faultcast.core.splits import row_groups
from faultcast.datasets.tables.fuse import fuse
from faultcast.datasets.tables.leaks import without_leaks
from faultcast.datasets.tables.roles import Part
from faultcast.datasets.tables.table import find_columns
from faultcast.models.model import Model
from faultcast.server.loop.projects import Project
from faultcast.server.loop.revisions import RESULTS, list_revisions
from faultcast.server.loop.uploads import Upload, stored_features
from faultcast.server.store.database import Record
from faultcast.server.store.frames import queried
from faultcast.server.store.tables import modules


@dataclass(frozen=True)
class Examples:
    """The modules of one revision that count, each with its ``position`` and ``label``."""

    revision: Record
    rows: pl.DataFrame


def gather(connection: sa.Connection, project: Project) -> list[Examples]:
    """Each tested state of each module once, and the untested modules of latest revisions."""
    found = []
    seen: dict[str, set[int]] = {}
    labels = {word: label for label, word in RESULTS.items()}
    for revision in reversed(list_revisions(connection, project)):
        later = seen.setdefault(revision["component"], set())
        taken_back = _taken_back(connection, revision)
        if not (revision["latest"] or revision["defective"] or revision["clean"]):
            later |= taken_back
            continue
        query = sa.select(*modules.c["position", "name", "fingerprint", "held_back", "result"])
        rows = queried(connection, query.where(modules.c.revision_id == revision["id"]))
        tested = pl.col("result").is_not_null()
        repeated = pl.col("fingerprint").is_in(pl.Series(list(later), dtype=pl.Int64).implode())
        rows = rows.filter(pl.lit(revision["latest"]) | (tested & ~repeated)).sort("position")
        later.update(rows.filter(tested)["fingerprint"], taken_back)
        label = pl.col("result").replace_strict(labels, default=UNKNOWN, return_dtype=pl.Int64)
        found.append(Examples(revision, rows.with_columns(label=label)))
    return found[::-1]


def _taken_back(connection: sa.Connection, revision: Record) -> set[int]:
    """Code whose result a tester has withdrawn, which voids its copies in earlier revisions."""
    if "content" not in revision["reading"]:
        return set()
    blank = sa.select(modules.c.fingerprint).filter_by(revision_id=revision["id"], result=None)
    return set(connection.scalars(blank.where(modules.c.tester.is_not(None))))


def training_rows(
    connection: sa.Connection, examples: list[Examples], with_unknown: bool
) -> Dataset:
    """The examples that are not held back, fused on the metrics that they share."""
    parts, keep = [], []
    for each in examples:
        revision = each.revision
        rows = each.rows.filter(~pl.col("held_back") & (with_unknown | (pl.col("label") >= 0)))
        if rows.is_empty():
            continue
        # Only real names tell that two rows are one module, to be kept in one fold.
        within = "" if revision["id_column"] else f"{revision['revision']}/"
        dataset = Dataset(
            stored_features(connection, revision)[rows["position"]],
            rows["label"].to_numpy(),
            f"{revision['component']}/{within}" + rows["name"],
            name=revision["component"],
            size_column=revision["size_column"],
        )
        parts.append(Part(dataset, dataset.ids))
        keep += revision["reading"].get("keep", [])
    if not parts:
        raise InputError("Every result is held back for judging models. Test more modules.")
    fused = fuse(parts)
    # Results entered since the upload may show a leak that it could not.
    return without_leaks(fused, find_columns(keep, fused.feature_names, required=False))


@dataclass(frozen=True)
class HeldBack:
    """Held-back results, with each model's matrix for them."""

    labels: Ints
    matrices: list[Floats]


def held_back_rows(
    connection: sa.Connection, examples: list[Examples], judged: list[Model], trained: Dataset
) -> HeldBack:
    """The held-back results that all these models can score, bar copies of the first's rows."""
    labels = [np.empty(0, dtype=np.int64)]
    matrices = [[np.empty((0, len(model.schema.encoded_names)))] for model in judged]
    for each in examples:
        rows = each.rows.filter(pl.col("held_back"), pl.col("label") != UNKNOWN)
        if rows.is_empty():
            continue
        upload = Upload.stored(connection, each.revision)
        try:
            tables = [upload.for_model(model.schema).features for model in judged]
        except InputError:
            continue
        labels.append(rows["label"].to_numpy())
        for model, table, parts in zip(judged, tables, matrices, strict=True):
            parts.append(model.schema.encode(table[rows["position"]]))
    joined = [np.concatenate(parts) for parts in matrices]
    learnt = judged[0].schema.encode(trained.take(trained.known).features)
    groups = row_groups(np.concatenate([learnt, joined[0]]))
    new = ~np.isin(groups[len(learnt) :], groups[: len(learnt)])
    return HeldBack(np.concatenate(labels)[new], [X[new] for X in joined])
