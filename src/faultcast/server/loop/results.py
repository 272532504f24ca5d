"""Recording test results, so that nobody overwrites one that they have not seen."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from typing import Literal

import sqlalchemy as sa

from faultcast.core.errors import InputError, listed
from faultcast.server.errors import ConflictError, NotFoundError
from faultcast.server.loop.modules import MODULES
from faultcast.server.loop.projects import Project, changing
from faultcast.server.loop.revisions import find_revision
from faultcast.server.store.database import Database, Record, records, update
from faultcast.server.store.tables import marks, modules, revisions

Result = Literal["defective", "clean"]

_UNPREDICTED = {"model": None, "risk": None, "flagged": None, "reasons": None, "sampled": False}


@dataclass(frozen=True)
class Mark:
    """A result for the ``version`` of a module that the tester saw. None takes one back."""

    module: int
    version: int
    result: Result | None
    note: str | None = None


def record_marks(
    database: Database, project: Project, given: list[Mark], tester: str
) -> list[Record]:
    """Record every mark or none, and return the modules as they now are."""
    ids = [mark.module for mark in given]
    if len(set(ids)) < len(ids):
        raise InputError("A module is marked twice in one request.")
    with changing(database, project.id) as (connection, _):
        found = _modules(connection, project, ids)
        # A mark that changes nothing is a retry, or a second tester who agrees.
        changes = [
            (mark, module)
            for mark, module in zip(given, found, strict=True)
            if (mark.result, mark.note) != (module["result"], module["note"])
        ]
        if stale := [module for mark, module in changes if mark.version != module["version"]]:
            raise ConflictError(f"Nothing was recorded: {listed(map(_what_happened, stale), 3)}.")
        if changes:
            _write(connection, changes + _passed_on(connection, project, changes), tester)
        return _modules(connection, project, ids)


def _modules(connection: sa.Connection, project: Project, ids: list[int]) -> list[Record]:
    rows = records(connection, MODULES.where(modules.c.id.in_(ids)))
    found = {row["id"]: row for row in rows if row["project_id"] == project.id}
    if missing := [str(id) for id in ids if id not in found]:
        raise NotFoundError(f"{project.name} has no module {listed(missing)}.")
    return [found[id] for id in ids]


def _passed_on(
    connection: sa.Connection, project: Project, changes: list[tuple[Mark, Record]]
) -> list[tuple[Mark, Record]]:
    """The same marks for the same code in a revision that was pushed during the test."""
    late: dict[str, dict[int, tuple[Mark, Record]]] = defaultdict(dict)
    for mark, module in changes:
        if not module["latest"]:
            late[module["component"]][module["fingerprint"]] = mark, module
    marked = {mark.module for mark, _ in changes}
    passed = []
    for component, by_fingerprint in late.items():
        latest = find_revision(connection, project, component)
        if "content" not in latest["reading"]:
            continue
        same = modules.c.revision_id == latest["id"], modules.c.fingerprint.in_(by_fingerprint)
        twins = records(connection, MODULES.where(*same))
        counts = Counter(twin["fingerprint"] for twin in twins)
        for twin in twins:
            mark, module = by_fingerprint[twin["fingerprint"]]
            alone = counts[twin["fingerprint"]] == 1 and twin["id"] not in marked
            # What somebody has entered on the twin itself, this tester has not seen.
            copied = all(twin[key] in (None, module[key]) for key in ("tester", "note"))
            if alone and copied and twin["result"] == module["result"]:
                # One test must not count twice in the live measures.
                update(connection, modules, twin["id"], **_UNPREDICTED)
                again = replace(mark, module=twin["id"], version=twin["version"])
                passed.append((again, twin | _UNPREDICTED))
    return passed


def _what_happened(module: Record) -> str:
    if module["tester"] is None:
        return f"{module['name']} is at version {module['version']}"
    note = f" ({module['note']})" if module["note"] else ""
    return f"{module['tester']} has marked {module['name']} {module['result'] or 'untested'}{note}"


def _write(connection: sa.Connection, changes: list[tuple[Mark, Record]], tester: str) -> None:
    counts: dict[int, Counter[str]] = defaultdict(Counter)
    rows, history = [], []
    for mark, module in changes:
        wanted = module["flagged"] is not False or module["sampled"]
        queued = mark.result is None and module["latest"] and wanted
        made = {"result": mark.result, "note": mark.note, "tester": tester}
        state = {"version": mark.version + 1, "queued": queued, "result_from": None}
        rows.append(made | state | {"module": mark.module})
        history.append(made | {"module_id": mark.module})
        count = counts[module["revision_id"]]
        count["queued"] += queued - module["queued"]
        for result in ("defective", "clean"):
            count[result] += (mark.result == result) - (module["result"] == result)
    connection.execute(modules.update().where(modules.c.id == sa.bindparam("module")), rows)
    connection.execute(marks.insert(), history)
    for id, count in counts.items():
        update(connection, revisions, id, **{key: revisions.c[key] + n for key, n in count.items()})
