"""Looking modules up: the queue, and a revision's list. Pages cost the same at any depth."""

import re
from math import isfinite
from typing import Literal

import sqlalchemy as sa

from faultcast.core.errors import InputError
from faultcast.server.loop.projects import Project
from faultcast.server.store.database import Record, records
from faultcast.server.store.tables import IS_QUEUED, modules, revisions

Order = Literal["priority", "risk"]
State = Literal["untested", "flagged", "cleared", "defective", "clean"]

PAGE = 50
LARGEST_ID = 2**63 - 1

STATE = sa.func.coalesce(
    modules.c.result,
    sa.case(
        (modules.c.flagged.is_(None), "untested"), (modules.c.flagged, "flagged"), else_="cleared"
    ),
    type_=sa.Text,
).label("state")
MODULES = sa.select(
    modules, STATE, *revisions.c["component", "revision", "latest", "id_column"]
).join_from(modules, revisions)


def queue(
    connection: sa.Connection,
    project: Project,
    order: Order = "priority",
    revision: Record | None = None,
    after: str | None = None,
    limit: int = PAGE,
) -> Record:
    """What to test next, under ``modules``, and under ``next`` where the page after starts."""
    place = modules.c[f"place_by_{order}"]
    query = MODULES.where(IS_QUEUED, modules.c.project_id == project.id)
    if revision:
        query = query.where(modules.c.revision_id == revision["id"])
    if after:
        last_place, last_id = _cursor(after)
        last = sa.tuple_(sa.literal(last_place, sa.Double), sa.literal(last_id, sa.BigInteger))
        query = query.where(sa.tuple_(place, modules.c.id) > last)
    return _page(connection, query, place, limit)


def revision_modules(
    connection: sa.Connection,
    revision: Record,
    state: State | None = None,
    search: str | None = None,
    after: str | None = None,
    limit: int = PAGE,
) -> Record:
    """A revision's modules in the order of its table, paged like the queue."""
    query = MODULES.where(modules.c.revision_id == revision["id"])
    if state in ("defective", "clean"):
        # Unlike the other states, these have an index.
        query = query.where(modules.c.result == state)
    elif state:
        query = query.where(STATE.is_not_distinct_from(state))
    if search:
        query = query.where(modules.c.name.regexp_match(_in_any_case(search)))
    if after:
        last = int(min(max(_cursor(after)[0], -1), revision["modules"]))
        query = query.where(modules.c.position > last)
    return _page(connection, query, modules.c.position, limit)


def _in_any_case(text: str) -> str:
    """A pattern for the text. SQLite, and PostgreSQL in some locales, fold only A to Z."""
    cases = (
        {c for c in (letter, letter.lower(), letter.upper()) if len(c) == 1} for letter in text
    )
    return "".join(f"[{re.escape(''.join(sorted(each)))}]" for each in cases)


def _page(
    connection: sa.Connection,
    query: sa.Select[*tuple[object, ...]],
    key: sa.ColumnElement[float],
    limit: int,
) -> Record:
    found = records(connection, query.order_by(key, modules.c.id).limit(limit + 1))
    last = found[limit - 1] if len(found) > limit else None
    return {"modules": found[:limit], "next": last and f"{last[key.name]!r}_{last['id']}"}


def _cursor(text: str) -> tuple[float, int]:
    place, _, id = text.partition("_")
    try:
        if isfinite(float(place)) and 0 <= int(id) <= LARGEST_ID:
            return float(place), int(id)
    except ValueError:
        pass
    raise InputError("`after` must be the `next` of an earlier page.")
