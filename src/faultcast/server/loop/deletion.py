"""Deleting a wrong upload, a component or a project, with all that belongs to it."""

import sqlalchemy as sa

from faultcast.server.errors import ConflictError, ForbiddenError
from faultcast.server.loop import jobs
from faultcast.server.loop.inheritance import forget_earlier_results, take_back
from faultcast.server.loop.numbering import retire_number
from faultcast.server.loop.projects import Project, changing
from faultcast.server.loop.revisions import find_revision, list_revisions, reinstate
from faultcast.server.loop.tokens import Caller
from faultcast.server.service import Service
from faultcast.server.store import tables
from faultcast.server.store.database import Record
from faultcast.server.store.tables import marks, models, modules, revisions, sessions, tokens


def delete_revisions(
    service: Service, project: Project, component: str, number: int | None, caller: Caller
) -> None:
    """Delete one revision, or all. The last that remains is the component's latest again."""
    with changing(service.database, project.id) as (connection, project):
        chosen = [find_revision(connection, project, component, number)]
        if number is None:
            chosen = list_revisions(connection, project, component=component)
        if not caller.administers:
            for revision in chosen:
                _check_own(connection, revision, caller, alone=number is not None)
        if job := jobs.unfinished_training(connection, project, component):
            raise ConflictError(f"Job {job} is to learn from {component}. Cancel it, or wait.")
        retire_number(connection, project, chosen[-1])
        for revision in chosen:
            _delete_where(connection, revisions.c.id == revision["id"])
        remaining = list_revisions(connection, project, component=component)
        for before, heir in zip([None, *remaining], remaining, strict=False):
            if heir["revision"] > chosen[0]["revision"]:
                take_back(connection, chosen[0], heir)
                forget_earlier_results(connection, before, heir)
        for last in list_revisions(connection, project, component=component)[-1:]:
            if not last["latest"]:
                reinstate(connection, last)
            if last["model"] != project.model:
                jobs.enqueue(connection, project, caller.name)


def delete_project(service: Service, project: Project) -> None:
    """Its tokens and models go too. A running job loses its lease, and so ends."""
    with changing(service.database, project.id) as (connection, _):
        for revision in list_revisions(connection, project, latest=True):
            retire_number(connection, project, revision)
        _delete_where(connection, revisions.c.project_id == project.id)
        own_tokens = sa.select(tokens.c.id).filter_by(project_id=project.id)
        connection.execute(sessions.delete().where(sessions.c.token_id.in_(own_tokens)))
        checksums = sa.select(models.c.checksum)
        unused = set(connection.scalars(checksums))
        for table in (tokens, tables.jobs, models):
            connection.execute(table.delete().filter_by(project_id=project.id))
        unused -= set(connection.scalars(checksums))
        connection.execute(tables.projects.delete().filter_by(id=project.id))
    service.files.delete(unused)


def _check_own(connection: sa.Connection, revision: Record, caller: Caller, alone: bool) -> None:
    """A token in CI must not be able to destroy what testers have found.

    A result that the revision took over counts too, unless the revision goes ``alone`` and
    another still holds it.
    """
    testers = sa.select(marks.c.tester).join(modules).filter_by(revision_id=revision["id"])
    tested = modules.c.result.is_not(None)
    finders = sa.select(modules.c.tester).where(tested, modules.c.revision_id == revision["id"])
    if alone:
        staying = sa.select(revisions.c.id).where(
            revisions.c.project_id == revision["project_id"],
            revisions.c.component == revision["component"],
            revisions.c.id != revision["id"],
        )
        found = sa.select(*modules.c["tester", "fingerprint", "result"]).where(tested)
        only_here = found.where(modules.c.revision_id == revision["id"]).except_(
            found.where(modules.c.revision_id.in_(staying))
        )
        finders = sa.select(only_here.subquery().c.tester)
    others = {revision["uploaded_by"], *connection.scalars(testers.union(finders))} - {caller.name}
    if others:
        raise ForbiddenError(
            f"Revision {revision['revision']} of {revision['component']} holds the work of "
            f"{min(others)}, so deleting it needs an admin token."
        )


def _delete_where(connection: sa.Connection, condition: sa.ColumnElement[bool]) -> None:
    chosen = sa.select(revisions.c.id).where(condition)
    their_modules = sa.select(modules.c.id).where(modules.c.revision_id.in_(chosen))
    connection.execute(marks.delete().where(marks.c.module_id.in_(their_modules)))
    for table in (modules, tables.scorings, tables.uploads):
        connection.execute(table.delete().where(table.c.revision_id.in_(chosen)))
    connection.execute(revisions.delete().where(condition))
