"""A project's models: asking for a new one, choosing the current one, and how each has done."""

import sqlalchemy as sa

from faultcast.core.errors import InputError, unknown_name
from faultcast.server.errors import NotFoundError
from faultcast.server.loop import jobs
from faultcast.server.loop.choices import recipe_choice
from faultcast.server.loop.live import live_measures
from faultcast.server.loop.projects import Project, changing
from faultcast.server.loop.revisions import list_revisions
from faultcast.server.service import Service
from faultcast.server.store.database import Record, record, records, update
from faultcast.server.store.tables import models, modules, projects, revisions


def results_by_component(connection: sa.Connection, project: Project) -> dict[str, int]:
    """How many results each component has. One that several revisions share counts once."""
    counts: dict[str, int] = {}
    several = set()
    for revision in list_revisions(connection, project):
        name, results = revision["component"], revision["defective"] + revision["clean"]
        if results and counts.get(name):
            several.add(name)
        counts[name] = results or counts.get(name, 0)
    # Only there need the modules themselves be read.
    tested = sa.select(revisions.c.component, sa.func.count(modules.c.fingerprint.distinct()))
    tested = tested.join_from(revisions, modules).where(
        revisions.c.project_id == project.id,
        revisions.c.component.in_(several),
        revisions.c.defective + revisions.c.clean > 0,
        modules.c.result.is_not(None),
    )
    shared = connection.execute(tested.group_by(revisions.c.component))
    return counts | {row[0]: row[1] for row in shared}


def request_training(service: Service, project: Project, training: Record, by: str) -> Record:
    """Queue a job. With no components named, it fuses all that have results."""
    recipe_choice(training)
    with changing(service.database, project.id) as (connection, _):
        results = results_by_component(connection, project)
        tested = [name for name, count in results.items() if count]
        if not tested:
            raise InputError(f"{project.name} has no test results to learn from yet.")
        chosen = sorted(set(training["components"] or tested))
        for name in chosen:
            if name not in results:
                raise unknown_name("component", name, results)
        if set(chosen).isdisjoint(tested):
            raise InputError("None of the chosen components has test results.")
        return jobs.enqueue(connection, project, by, training | {"components": chosen})


def find_version(connection: sa.Connection, project: Project, version: int) -> Record:
    found = record(connection, models.select().filter_by(project_id=project.id, version=version))
    if found is None:
        raise NotFoundError(f"{project.name} has no model {version}.")
    return found


def list_versions(connection: sa.Connection, project: Project) -> list[Record]:
    """Oldest first, each with its ``live`` measures."""
    own = models.select().filter_by(project_id=project.id).order_by(models.c.version)
    live = live_measures(connection, project)
    return [
        model | {"current": model["version"] == project.model, "live": live.get(model["version"])}
        for model in records(connection, own)
    ]


def make_current(service: Service, project: Project, version: int, by: str) -> Record:
    """Roll back, or overrule a verdict. Returns the job that predicts untested modules anew."""
    with service.database.reading() as connection:
        checksum = find_version(connection, project, version)["checksum"]
    # A model that cannot be loaded would stop every upload.
    service.files.load(checksum)
    with changing(service.database, project.id) as (connection, _):
        update(connection, projects, project.id, model=version)
        return jobs.enqueue(connection, project, by)
