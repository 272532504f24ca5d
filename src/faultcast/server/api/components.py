"""Tables in and out."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response

from faultcast.server.api.dependencies import (
    TABLE_BODY,
    CallerOf,
    PathName,
    PathNumber,
    Readable,
    ServiceOf,
    TableBytes,
    Writable,
)
from faultcast.server.api.replies import Revision
from faultcast.server.api.requests import UploadOptions
from faultcast.server.loop import deletion, exports, revisions
from faultcast.server.loop.uploads import Upload

router = APIRouter(prefix="/projects/{project}", tags=["components"])


class Download(Response):
    media_type = "application/octet-stream"

    @classmethod
    def named(cls, name: str, content: bytes) -> Response:
        return cls(content, headers={"Content-Disposition": f'attachment; filename="{name}"'})


@router.get("/components", response_model=list[Revision])
def list_components(project: Readable, service: ServiceOf) -> Any:
    """The latest revision of each component."""
    with service.database.reading() as connection:
        return revisions.list_revisions(connection, project, latest=True)


@router.get("/components/{component}/revisions", response_model=list[Revision])
def list_revisions(project: Readable, component: PathName, service: ServiceOf) -> Any:
    with service.database.reading() as connection:
        revisions.find_revision(connection, project, component)
        return revisions.list_revisions(connection, project, component=component)


@router.post(
    "/components/{component}/revisions",
    status_code=201,
    response_model=Revision,
    responses={200: {"model": Revision, "description": "This upload was stored before"}},
    openapi_extra=TABLE_BODY,
)
def upload(
    project: Writable,
    component: PathName,
    options: Annotated[UploadOptions, Query()],
    content: TableBytes,
    caller: CallerOf,
    service: ServiceOf,
    response: Response,
) -> Any:
    """Add a revision of a component, new or known, and predict its untested modules."""
    file = Upload(component, content, options.reading(), service.limits)
    revision, is_new = revisions.add_revision(
        service, project, file, caller.name, options.tag, options.results
    )
    response.status_code = 201 if is_new else 200
    return revision


@router.delete("/components/{component}", status_code=204)
def delete_component(
    project: Writable, component: PathName, caller: CallerOf, service: ServiceOf
) -> None:
    """Delete every revision with its results. The work of others needs an admin token."""
    deletion.delete_revisions(service, project, component, None, caller)


@router.delete("/components/{component}/revisions/{revision}", status_code=204)
def delete_revision(
    project: Writable,
    component: PathName,
    revision: PathNumber,
    caller: CallerOf,
    service: ServiceOf,
) -> None:
    """Take an upload back, with its results. The work of others needs an admin token."""
    deletion.delete_revisions(service, project, component, revision, caller)


@router.get("/exports/{table}", response_class=Download)
def export(
    project: Readable, table: exports.Export, service: ServiceOf, format: exports.Format = "csv"
) -> Response:
    with service.database.reading() as connection:
        content = exports.export(connection, project, table, format)
    return Download.named(f"{table}.{format}", content)
