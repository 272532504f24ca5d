"""What testers use: the queue, a component's modules, and marks."""

from typing import Annotated, Any

from fastapi import APIRouter, Query
from pydantic import Field

from faultcast.server.api.dependencies import CallerOf, PathName, Readable, ServiceOf, Writable
from faultcast.server.api.replies import Module, ModulePage
from faultcast.server.api.requests import Line, Name, NewMarks, Number, Paging
from faultcast.server.loop import modules
from faultcast.server.loop.results import Mark, record_marks
from faultcast.server.loop.revisions import find_revision

router = APIRouter(prefix="/projects/{project}", tags=["testing"])


class QueueQuery(Paging):
    order: modules.Order = Field("priority", description="Priority is risk per line to read.")
    component: Name | None = None


class ModuleQuery(Paging):
    revision: Number | None = Field(None, description="By default the latest.")
    state: modules.State | None = None
    search: Line | None = Field(None, description="Part of a module's name.")


QueueOf = Annotated[QueueQuery, Query()]
ModulesOf = Annotated[ModuleQuery, Query()]


@router.get("/queue", response_model=ModulePage)
def queue(project: Readable, asked: QueueOf, service: ServiceOf) -> Any:
    """What to test next: flagged modules, with a random sample of the cleared among them."""
    with service.database.reading() as connection:
        only = find_revision(connection, project, asked.component) if asked.component else None
        return modules.queue(connection, project, asked.order, only, asked.after, asked.limit)


@router.get("/components/{component}/modules", response_model=ModulePage)
def list_modules(
    project: Readable, component: PathName, asked: ModulesOf, service: ServiceOf
) -> Any:
    """A revision's modules, in the order of its table."""
    with service.database.reading() as connection:
        revision = find_revision(connection, project, component, asked.revision)
        return modules.revision_modules(
            connection, revision, asked.state, asked.search, asked.after, asked.limit
        )


@router.post("/marks", response_model=list[Module])
def mark(project: Writable, new: NewMarks, caller: CallerOf, service: ServiceOf) -> Any:
    """Record results: all, or none with a 409 if somebody has marked one differently since."""
    marks = [Mark(m.module, m.version, m.result, m.note or None) for m in new.marks]
    return record_marks(service.database, project, marks, caller.name)
