"""Everything that a project holds, as tables."""

from collections.abc import Callable
from typing import Literal

import polars as pl
import sqlalchemy as sa

from faultcast.core.schema import match_columns
from faultcast.datasets.tables.write import table_bytes
from faultcast.server.loop.examples import gather
from faultcast.server.loop.modules import STATE
from faultcast.server.loop.projects import Project
from faultcast.server.loop.uploads import stored_features
from faultcast.server.loop.versions import list_versions
from faultcast.server.store.frames import queried, unpacked
from faultcast.server.store.tables import IS_QUEUED, jobs, marks, modules, revisions, scorings

Export = Literal[
    "queue", "modules", "metrics", "marks", "predictions", "revisions", "models", "jobs"
]
Format = Literal["xlsx", "csv", "tsv", "parquet", "arff"]

_WHICH = (modules.c.id.label("module"), *revisions.c["component", "revision"], modules.c.name)


def export(connection: sa.Connection, project: Project, table: Export, format: Format) -> bytes:
    frame = _TABLES[table](connection, project)
    frame = frame.with_columns(pl.selectors.list().cast(pl.List(pl.String)).list.join("; "))
    return table_bytes(frame, format)


def _queue(connection: sa.Connection, project: Project) -> pl.DataFrame:
    about = modules.c["risk", "lines", "reasons", "sampled", "earlier_result", "model"]
    query = sa.select(*_WHICH, *about).join_from(modules, revisions)
    query = query.where(IS_QUEUED, modules.c.project_id == project.id)
    return queried(connection, query.order_by(modules.c.place_by_priority, modules.c.id))


def _modules(connection: sa.Connection, project: Project) -> pl.DataFrame:
    prediction = modules.c["model", "risk", "flagged", "sampled", "reasons", "queued"]
    query = sa.select(*_WHICH, STATE, *prediction, *modules.c["note", "tester", "held_back"])
    query = query.join_from(modules, revisions).where(revisions.c.project_id == project.id)
    return queried(connection, query.order_by(modules.c.id))


def _metrics(connection: sa.Connection, project: Project) -> pl.DataFrame:
    """A table for `faultcast train` and `evaluate`, with untested modules left unknown."""
    parts = []
    metrics: dict[str, None] = {}
    for each in gather(connection, project):
        about = each.rows.select(
            project=pl.lit(each.revision["component"]),
            revision=each.revision["revision"],
            module=each.revision["component"] + "/" + pl.col("name"),
            defective=pl.col("result") == "defective",
        )
        features = stored_features(connection, each.revision)[each.rows["position"]]
        # As in training, LOC in one table is the loc of another.
        spellings = match_columns(metrics, features.columns)
        features = features.rename({own: first for first, own in spellings.items()})
        metrics |= dict.fromkeys(features.columns)
        parts.append(about.hstack(features.drop(about.columns, strict=False)))
    return pl.concat(parts or [pl.DataFrame(schema={"module": str})], how="diagonal_relaxed")


def _marks(connection: sa.Connection, project: Project) -> pl.DataFrame:
    query = sa.select(*_WHICH, *marks.c["result", "note", "tester", "created_at"])
    query = query.join_from(marks, modules).join(revisions)
    query = query.where(revisions.c.project_id == project.id)
    return queried(connection, query.order_by(marks.c.id))


def _predictions(connection: sa.Connection, project: Project) -> pl.DataFrame:
    own = scorings.select().join(revisions).filter_by(project_id=project.id)
    parts = []
    for scoring in connection.execute(own.order_by(scorings.c.id)).all():
        names = sa.select(*_WHICH, modules.c.position).join_from(modules, revisions)
        named = queried(connection, names.where(revisions.c.id == scoring.revision_id))
        rows = named.join(unpacked(scoring.predictions), "position").sort("position")
        when = pl.lit(scoring.created_at)
        parts.append(rows.drop("position").with_columns(model=scoring.model, created_at=when))
    return pl.concat(parts or [pl.DataFrame(schema={"module": int})])


def _revisions(connection: sa.Connection, project: Project) -> pl.DataFrame:
    hidden = ("id", "project_id", "reading")
    query = sa.select(*(column for column in revisions.c if column.name not in hidden))
    return queried(connection, query.filter_by(project_id=project.id).order_by(revisions.c.id))


def _models(connection: sa.Connection, project: Project) -> pl.DataFrame:
    rows = []
    for version in list_versions(connection, project):
        for group in ("held_back", "live"):
            version |= {f"{group}_{key}": n for key, n in (version.pop(group) or {}).items()}
        rows.append(version)
    if not rows:
        return pl.DataFrame(schema={"version": int})
    return pl.DataFrame(rows, infer_schema_length=None).drop("id", "project_id")


def _jobs(connection: sa.Connection, project: Project) -> pl.DataFrame:
    shown = jobs.c["id", "state", "model", "error", "asked_by", "created_at", "finished_at"]
    query = sa.select(*shown, sa.cast(jobs.c.training, sa.Text).label("training"))
    return queried(connection, query.where(jobs.c.project_id == project.id).order_by(jobs.c.id))


_TABLES: dict[Export, Callable[[sa.Connection, Project], pl.DataFrame]] = {
    "queue": _queue,
    "modules": _modules,
    "metrics": _metrics,
    "marks": _marks,
    "predictions": _predictions,
    "revisions": _revisions,
    "models": _models,
    "jobs": _jobs,
}
