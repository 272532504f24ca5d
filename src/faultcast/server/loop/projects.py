"""Projects, and the lock under which each one changes."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import sqlalchemy as sa

from faultcast.server.errors import NotFoundError
from faultcast.server.store.database import Database, alphabetical, insert
from faultcast.server.store.tables import models, projects


@dataclass(frozen=True)
class Project:
    """``model`` is the version of the current model, and ``checksum`` names its file."""

    id: int
    name: str
    model: int | None
    checksum: str | None


_PROJECTS = sa.select(*projects.c["id", "name", "model"], models.c.checksum).outerjoin_from(
    projects,
    models,
    (models.c.project_id == projects.c.id) & (models.c.version == projects.c.model),
)
_BY_NAME = _PROJECTS.where(projects.c.name == sa.bindparam("name"))


def no_project(name: str) -> NotFoundError:
    return NotFoundError(f"There is no project named {name!r}.")


def find_project(connection: sa.Connection, name: str) -> Project:
    if row := connection.execute(_BY_NAME, {"name": name}).first():
        return Project(**row._asdict())
    raise no_project(name)


def project_by_id(connection: sa.Connection, id: int) -> Project:
    if row := connection.execute(_PROJECTS.where(projects.c.id == id)).first():
        return Project(**row._asdict())
    raise NotFoundError("The project has been deleted.")


def list_projects(connection: sa.Connection) -> list[Project]:
    found = (Project(**row._asdict()) for row in connection.execute(_PROJECTS))
    return sorted(found, key=lambda project: alphabetical(project.name))


def create_project(database: Database, name: str) -> Project:
    """The project of this name, made if there is none."""
    with database.writing(alone=True) as connection:
        if not connection.execute(_BY_NAME, {"name": name}).first():
            insert(connection, projects, name=name)
        return find_project(connection, name)


@contextmanager
def changing(database: Database, project_id: int) -> Iterator[tuple[sa.Connection, Project]]:
    """A transaction in which nobody else changes the project, and the project as it now is."""
    with database.writing() as connection:
        row = sa.select(projects.c.id).where(projects.c.id == project_id)
        connection.execute(row.with_for_update(key_share=True))
        yield connection, project_by_id(connection, project_id)
