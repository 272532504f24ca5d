"""Revision numbers. None is given twice, so a late request cannot reach a newer upload."""

import hashlib
import json

import sqlalchemy as sa

from faultcast.server.loop.projects import Project
from faultcast.server.store.database import Record, insert
from faultcast.server.store.tables import retired_numbers, revisions


def next_number(connection: sa.Connection, project: Project, component: str) -> int:
    present = sa.select(revisions.c.revision).filter_by(project_id=project.id, component=component)
    retired = sa.select(retired_numbers.c.revision).filter_by(digest=_digest(project, component))
    used = present.union_all(retired).subquery()
    return int(connection.scalar(sa.select(sa.func.max(used.c.revision))) or 0) + 1


def retire_number(connection: sa.Connection, project: Project, revision: Record) -> None:
    """Keep every later revision's number above that of this one, which is being deleted."""
    digest = _digest(project, revision["component"])
    insert(connection, retired_numbers, digest=digest, revision=revision["revision"])


def _digest(project: Project, component: str) -> str:
    # Requests go by names, which a new project may take again. The names themselves are not kept.
    return hashlib.sha256(json.dumps([project.name, component]).encode("ascii")).hexdigest()
