"""Projects and tokens."""

from typing import Any

from fastapi import APIRouter

from faultcast.server.api.dependencies import ADMINISTRATOR, CallerOf, PathId, Readable, ServiceOf
from faultcast.server.api.replies import Holder, MadeToken, ProjectSummary, Token
from faultcast.server.api.requests import NewProject, NewToken
from faultcast.server.loop import deletion, projects, tokens
from faultcast.server.loop.revisions import totals

router = APIRouter(tags=["access"])


@router.get("/me", response_model=Holder)
async def me(caller: CallerOf) -> Any:
    """Whose token this is, and what it may do."""
    return caller


@router.get("/projects", response_model=list[ProjectSummary])
def list_projects(caller: CallerOf, service: ServiceOf) -> Any:
    with service.database.reading() as connection:
        found = projects.list_projects(connection)
        return [totals(connection, project) for project in found if caller.sees(project.name)]


@router.post("/projects", response_model=ProjectSummary, dependencies=[ADMINISTRATOR])
def create_project(new: NewProject, service: ServiceOf) -> Any:
    """Make a project, unless there is one of this name."""
    return get_project(projects.create_project(service.database, new.name), service)


@router.get("/projects/{project}", response_model=ProjectSummary)
def get_project(project: Readable, service: ServiceOf) -> Any:
    with service.database.reading() as connection:
        return totals(connection, project)


@router.delete("/projects/{project}", status_code=204, dependencies=[ADMINISTRATOR])
def delete_project(project: Readable, service: ServiceOf) -> None:
    """Delete a project for good, with its results, models and tokens."""
    deletion.delete_project(service, project)


@router.get("/tokens", response_model=list[Token], dependencies=[ADMINISTRATOR])
def list_tokens(service: ServiceOf) -> Any:
    with service.database.reading() as connection:
        return tokens.list_tokens(connection)


@router.post("/tokens", status_code=201, response_model=MadeToken, dependencies=[ADMINISTRATOR])
def create_token(new: NewToken, service: ServiceOf) -> Any:
    with service.database.writing() as connection:
        return tokens.create_token(connection, new.name, new.access, new.project)


@router.delete("/tokens/{id}", response_model=Token, dependencies=[ADMINISTRATOR])
def revoke_token(id: PathId, service: ServiceOf) -> Any:
    """End a token, and every browser session made with it."""
    with service.database.writing() as connection:
        return tokens.revoke_token(connection, id)
