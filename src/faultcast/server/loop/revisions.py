"""Components and their revisions: taking one in, and predicting it again."""

from dataclasses import replace

import numpy as np
import polars as pl
import sqlalchemy as sa

from faultcast.core.dataset import CLEAN, DEFECTIVE, UNKNOWN, Dataset
from faultcast.server.errors import NotFoundError
from faultcast.server.loop import jobs
from faultcast.server.loop.identity import identify
from faultcast.server.loop.inheritance import with_earlier_results
from faultcast.server.loop.numbering import next_number
from faultcast.server.loop.predictions import Scoring, record_scoring, score, unscored
from faultcast.server.loop.projects import Project, changing, project_by_id
from faultcast.server.loop.uploads import Upload
from faultcast.server.service import Service
from faultcast.server.store.database import Record, alphabetical, insert, record, records, update
from faultcast.server.store.frames import execute_each, packed, queried
from faultcast.server.store.tables import modules, revisions, uploads

RESULTS = {DEFECTIVE: "defective", CLEAN: "clean"}
_NO_RESULTS = (
    "Found no column of test results. If there is one, upload again and name it as the label."
)


def list_revisions(connection: sa.Connection, project: Project, **equal: object) -> list[Record]:
    query = revisions.select().filter_by(project_id=project.id, **equal)
    found = records(connection, query.order_by(revisions.c.revision))
    return sorted(found, key=lambda revision: alphabetical(revision["component"]))


def find_revision(
    connection: sa.Connection, project: Project, component: str, number: int | None = None
) -> Record:
    """The component's revision of this number, or else its latest."""
    which = {"latest": True} if number is None else {"revision": number}
    if found := list_revisions(connection, project, component=component, **which):
        return found[0]
    missing = "component" if number is None else f"revision {number} of"
    raise NotFoundError(f"{project.name} has no {missing} {component!r}.")


def totals(connection: sa.Connection, project: Project) -> Record:
    """The project's name and model, with counts over its latest revisions."""
    latest = list_revisions(connection, project, latest=True)
    counts = ("modules", "queued", "defective", "clean")
    return {
        "name": project.name,
        "model": project.model,
        "components": len(latest),
        "warned": sum(bool(revision["warnings"]) for revision in latest),
        **{count: sum(revision[count] for revision in latest) for count in counts},
    }


def add_revision(
    service: Service,
    project: Project,
    upload: Upload,
    by: str,
    tag: str | None = None,
    with_results: bool = True,
) -> tuple[Record, bool]:
    """Store a revision of the component that the upload names; and say whether it is new."""
    digest = upload.digest(with_results)
    with service.database.reading() as connection:
        if repeated := _repeated(connection, project, upload.name, digest, tag):
            return repeated, False
    dataset = upload.modules()
    if not with_results:
        dataset = replace(dataset, labels=np.full(len(dataset), UNKNOWN))
    elif not dataset.label_column:
        dataset = replace(dataset, notes=(_NO_RESULTS, *dataset.notes))
    contents = upload.contents(dataset)
    scoring = _score(service, project, upload, digest)
    rows, features = _modules(dataset, contents, by), packed(dataset.features)

    with changing(service.database, project.id) as (connection, present):
        if repeated := _repeated(connection, project, upload.name, digest, tag):
            return repeated, False
        earlier = list_revisions(connection, project, component=upload.name, latest=True)
        if earlier:
            rows = with_earlier_results(
                connection,
                earlier[0],
                rows,
                named=bool(dataset.id_column),
                by_content=contents is not None,
            )
            _retire(connection, earlier[0])
        predicted = None if scoring is None else scoring.columns
        rows = _placed(rows, unscored(dataset), predicted)
        number = next_number(connection, project, upload.name)
        id = insert(
            connection,
            revisions,
            project_id=project.id,
            component=upload.name,
            revision=number,
            latest=True,
            tag=tag,
            digest=digest,
            reading=upload.reading,
            id_column=dataset.id_column,
            size_column=dataset.size_column,
            notes=list(dataset.notes),
            uploaded_by=by,
            model=project.model,
            warnings=scoring.warnings if scoring and rows["result"].has_nulls() else [],
            modules=rows.height,
            queued=rows["queued"].sum(),
            **{result: (rows["result"] == result).sum() for result in RESULTS.values()},
        )
        insert(connection, uploads, revision_id=id, features=features, file=upload.content)
        rows = rows.with_columns(rows["result_from"].set(pl.Series(dataset.known), id))
        # SQLite's driver is slow over each null that it is given.
        filled = rows.select(column for column in rows if column.count())
        owned = filled.with_columns(project_id=project.id, revision_id=id, version=0)
        execute_each(connection, modules.insert(), owned)
        if scoring and predicted is not None:
            record_scoring(connection, id, scoring.version, rows.filter(pl.col("result").is_null()))
        if present.model != project.model:
            jobs.enqueue(connection, project, by)
        return find_revision(connection, project, upload.name, number), True


def reinstate(connection: sa.Connection, revision: Record) -> None:
    """Make an earlier revision the latest again, with the queue that it had."""
    wanted = modules.c.flagged.is_not(False) | modules.c.sampled
    waiting = modules.update().filter_by(revision_id=revision["id"], result=None).where(wanted)
    queued = connection.execute(waiting.values(queued=True)).rowcount
    update(connection, revisions, revision["id"], latest=True, queued=queued)


def rescore(service: Service, project_id: int) -> None:
    """Give every untested module of the latest revisions the current model's prediction."""
    while True:
        with service.database.reading() as connection:
            project = project_by_id(connection, project_id)
            latest = revisions.select().filter_by(project_id=project_id, latest=True)
            stale = latest.where(revisions.c.model.is_distinct_from(project.model)).limit(1)
            if not (revision := record(connection, stale)):
                return
            upload = Upload.stored(connection, revision)
        if not (scoring := _score(service, project, upload, revision["digest"])):
            return
        with changing(service.database, project_id) as (connection, present):
            still_latest = record(connection, latest.filter_by(id=revision["id"]))
            if still_latest and present.model == project.model:
                _apply(connection, still_latest, scoring)


def _score(service: Service, project: Project, upload: Upload, digest: str) -> Scoring | None:
    if project.model is None or project.checksum is None:
        return None
    model = service.files.load(project.checksum)
    return score(model, project.model, upload, digest, service.settings.sample)


def _repeated(
    connection: sa.Connection, project: Project, component: str, digest: str, tag: str | None
) -> Record | None:
    """With no tag to tell a late retry from a return to older code, only the latest counts."""
    which = {"latest": True} if tag is None else {"tag": tag}
    same = list_revisions(connection, project, component=component, digest=digest, **which)
    return same[0] if same else None


def _modules(dataset: Dataset, contents: pl.Series | None, by: str) -> pl.DataFrame:
    result = pl.Series(dataset.labels).replace_strict(RESULTS, default=None, return_dtype=pl.String)
    lines = None if dataset.effort is None else pl.Series(dataset.effort, nan_to_null=True)
    return (
        identify(dataset, contents)
        .with_row_index("position")
        .with_columns(
            lines=lines,
            result=result,
            note=pl.lit(None, pl.String),
            result_from=pl.lit(None, pl.Int64),
            tester=pl.when(result.is_not_null()).then(pl.lit(by)),
        )
    )


def _retire(connection: sa.Connection, revision: Record) -> None:
    queued = modules.update().filter_by(revision_id=revision["id"], queued=True)
    connection.execute(queued.values(queued=False))
    update(connection, revisions, revision["id"], latest=False, queued=0)


def _placed(
    rows: pl.DataFrame, waiting: pl.DataFrame, predicted: pl.DataFrame | None
) -> pl.DataFrame:
    """The rows with their predictions, except those that came with a result."""
    untested = rows["result"].is_null()
    columns = (waiting if predicted is None else predicted).select(
        pl.when(untested).then(pl.all()).name.keep()
    )
    return rows.hstack(columns).with_columns(
        pl.col("queued", "sampled").fill_null(False),
        pl.col("place_by_priority", "place_by_risk").fill_null(0),
    )


def _apply(connection: sa.Connection, revision: Record, scoring: Scoring) -> None:
    """Where the model cannot score a revision, its modules keep the predictions they have."""
    queued = revision["queued"]
    if scoring.columns is not None:
        untested = sa.select(modules.c.position, modules.c.id.label("module")).where(
            modules.c.revision_id == revision["id"], modules.c.result.is_(None)
        )
        rows = queried(connection, untested)
        rows = rows.hstack(scoring.columns[rows["position"]])
        change = modules.update().where(modules.c.id == sa.bindparam("module"))
        execute_each(connection, change, rows.drop("position"))
        record_scoring(connection, revision["id"], scoring.version, rows)
        queued = rows["queued"].sum()
    # Warnings are about predictions, and a revision that is wholly tested gets none.
    tested = revision["defective"] + revision["clean"] == revision["modules"]
    outcome = {"model": scoring.version, "warnings": [] if tested else scoring.warnings}
    update(connection, revisions, revision["id"], queued=queued, **outcome)
