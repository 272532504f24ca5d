"""Tokens, and the browser sessions that stand in for them. Only hashes are stored."""

import hashlib
import secrets
from dataclasses import dataclass
from datetime import timedelta
from typing import Literal

import sqlalchemy as sa

from faultcast.server.errors import ForbiddenError, NotFoundError
from faultcast.server.loop.projects import find_project
from faultcast.server.store.database import Database, Record, insert, record, records, update
from faultcast.server.store.tables import now, projects, sessions, tokens

Access = Literal["read", "write", "admin"]
SESSION_LIFE = timedelta(days=7)


@dataclass(frozen=True)
class Caller:
    """Whoever holds a token. With no ``project``, it is good for all of them."""

    id: int
    name: str
    access: Access
    project: str | None

    def sees(self, project: str) -> bool:
        return self.project in (None, project)

    @property
    def writes(self) -> bool:
        return self.access != "read"

    @property
    def administers(self) -> bool:
        return self.access == "admin"


_CALLERS = sa.select(*tokens.c["id", "name", "access"], projects.c.name.label("project")).outerjoin(
    projects
)
_LISTED = _CALLERS.add_columns(*tokens.c["created_at", "revoked_at"]).order_by(tokens.c.id)
_VALID = _CALLERS.where(tokens.c.revoked_at.is_(None))
_BY_TOKEN = _VALID.where(tokens.c.digest == sa.bindparam("digest"))
_BY_SESSION = _VALID.join(sessions, sessions.c.token_id == tokens.c.id).where(
    sessions.c.digest == sa.bindparam("digest"), sessions.c.expires_at > sa.bindparam("now")
)


def create_token(
    connection: sa.Connection, name: str, access: Access, project: str | None = None
) -> Record:
    """A new token's record, with the only copy of its secret under ``token``."""
    if access == "admin" and project is not None:
        raise ForbiddenError("An admin token is for every project, so it cannot name one.")
    secret = f"fc_{secrets.token_urlsafe(32)}"
    owner = None if project is None else find_project(connection, project).id
    id = insert(
        connection, tokens, name=name, digest=_digest(secret), access=access, project_id=owner
    )
    return _token(connection, id) | {"token": secret}


def first_token(database: Database) -> str | None:
    """An admin token, if the database has never had one."""
    with database.writing(alone=True) as connection:
        if connection.execute(tokens.select().where(tokens.c.access == "admin")).first():
            return None
        return str(create_token(connection, "admin", "admin")["token"])


def list_tokens(connection: sa.Connection) -> list[Record]:
    return records(connection, _LISTED)


def revoke_token(connection: sa.Connection, id: int) -> Record:
    if not _token(connection, id)["revoked_at"]:
        update(connection, tokens, id, revoked_at=now())
    return _token(connection, id)


def token_holder(database: Database, secret: str) -> Caller | None:
    with database.reading() as connection:
        row = connection.execute(_BY_TOKEN, {"digest": _digest(secret)}).first()
    return Caller(**row._asdict()) if row else None


def session_holder(database: Database, secret: str) -> Caller | None:
    with database.reading() as connection:
        row = connection.execute(_BY_SESSION, {"digest": _digest(secret), "now": now()}).first()
    return Caller(**row._asdict()) if row else None


def start_session(database: Database, caller: Caller) -> str:
    secret, end = secrets.token_urlsafe(32), now() + SESSION_LIFE
    with database.writing() as connection:
        connection.execute(sessions.delete().where(sessions.c.expires_at < now()))
        insert(connection, sessions, digest=_digest(secret), token_id=caller.id, expires_at=end)
    return secret


def end_session(database: Database, secret: str) -> None:
    with database.writing() as connection:
        connection.execute(sessions.delete().where(sessions.c.digest == _digest(secret)))


def form_key(session: str) -> str:
    """What a session's pages send with each change, and another site's cannot know."""
    return _digest(f"forms {session}")


def _token(connection: sa.Connection, id: int) -> Record:
    if found := record(connection, _LISTED.where(tokens.c.id == id)):
        return found
    raise NotFoundError(f"There is no token {id}.")


def _digest(secret: str) -> str:
    # 256 random bits cannot be guessed, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()
