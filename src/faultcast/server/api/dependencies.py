"""What routes ask for by type: the service, the caller, and a project that the caller may use."""

from typing import Annotated, Any, cast

from fastapi import Depends, Path, Request
from fastapi.security import HTTPBearer
from starlette.datastructures import UploadFile

from faultcast.core.errors import InputError
from faultcast.server.api.requests import MAX_VERSION, Name
from faultcast.server.errors import ForbiddenError
from faultcast.server.loop.modules import LARGEST_ID
from faultcast.server.loop.projects import Project, find_project, no_project
from faultcast.server.loop.tokens import Caller
from faultcast.server.service import Service

# For the API's description. The guard has checked the token before any route runs.
BEARER = HTTPBearer(auto_error=False, scheme_name="token")

PathName = Annotated[Name, Path()]
PathId = Annotated[int, Path(ge=1, le=LARGEST_ID)]
PathNumber = Annotated[int, Path(ge=1, le=MAX_VERSION)]


# Those that wait for nothing are async, which saves each a trip to a thread.
async def _service(request: Request) -> Service:
    return cast(Service, request.app.state.service)


async def _caller(request: Request) -> Caller:
    return cast(Caller, request.state.caller)


ServiceOf = Annotated[Service, Depends(_service)]
CallerOf = Annotated[Caller, Depends(_caller)]


async def _administrator(caller: CallerOf) -> Caller:
    if not caller.administers:
        raise ForbiddenError("This needs an admin token.")
    return caller


def readable(project: PathName, caller: CallerOf, service: ServiceOf) -> Project:
    if not caller.sees(project):
        raise no_project(project)
    with service.database.reading() as connection:
        return find_project(connection, project)


Readable = Annotated[Project, Depends(readable)]


async def _writable(project: Readable, caller: CallerOf) -> Project:
    if not caller.writes:
        raise ForbiddenError("This token may only read.")
    return project


async def _table_bytes(request: Request) -> bytes:
    if not request.headers.get("Content-Type", "").startswith("multipart/form-data"):
        return await request.body()
    async with request.form(max_files=1, max_fields=0) as form:
        if not isinstance(file := form.get("file"), UploadFile):
            raise InputError("Send the table as the body, or as the form field `file`.")
        return await file.read()


ADMINISTRATOR = Depends(_administrator)
Writable = Annotated[Project, Depends(_writable)]
TableBytes = Annotated[bytes, Depends(_table_bytes)]

TABLE_BODY: dict[str, Any] = {
    "requestBody": {
        "description": "A CSV, TSV, ARFF, Parquet or xlsx file. Text may be gzipped.",
        "required": True,
        "content": {"application/octet-stream": {"schema": {"type": "string", "format": "binary"}}},
    }
}
