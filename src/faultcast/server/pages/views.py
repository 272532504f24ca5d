"""What each page shows."""

from dataclasses import asdict
from typing import get_args

from fastapi import APIRouter, Request, Response

from faultcast.recipes.catalog import RECIPES
from faultcast.recipes.selection import SELECTORS
from faultcast.recipes.wrappers import ENSEMBLES
from faultcast.server.api import access, testing
from faultcast.server.api.dependencies import ADMINISTRATOR, CallerOf, PathName, Readable, ServiceOf
from faultcast.server.api.requests import Balance
from faultcast.server.loop import exports, jobs, modules, revisions, versions
from faultcast.server.pages.rendering import page

SHOWN_JOBS = 5

router = APIRouter(include_in_schema=False)


@router.get("/")
def projects_page(request: Request, caller: CallerOf, service: ServiceOf) -> Response:
    return page(request, "projects", projects=access.list_projects(caller, service))


@router.get("/tokens", dependencies=[ADMINISTRATOR])
def tokens_page(request: Request, caller: CallerOf, service: ServiceOf) -> Response:
    projects = access.list_projects(caller, service)
    return page(request, "tokens", tokens=access.list_tokens(service), projects=projects)


@router.get("/projects/{project}")
def queue_page(
    request: Request, project: Readable, asked: testing.QueueOf, service: ServiceOf
) -> Response:
    found = testing.queue(project, asked, service)
    with service.database.reading() as connection:
        latest = revisions.list_revisions(connection, project, latest=True)
    return page(request, "queue", project=project, asked=asked, found=found, components=latest)


@router.get("/projects/{project}/components")
def components_page(request: Request, project: Readable, service: ServiceOf) -> Response:
    with service.database.reading() as connection:
        latest = revisions.list_revisions(connection, project, latest=True)
    limits = asdict(service.limits)
    return page(request, "components", project=project, components=latest, limits=limits)


@router.get("/projects/{project}/components/{component}")
def component_page(
    request: Request,
    project: Readable,
    component: PathName,
    asked: testing.ModulesOf,
    service: ServiceOf,
) -> Response:
    with service.database.reading() as connection:
        shown = revisions.find_revision(connection, project, component, asked.revision)
        history = revisions.list_revisions(connection, project, component=component)
        found = modules.revision_modules(
            connection, shown, asked.state, asked.search, asked.after, asked.limit
        )
    return page(
        request,
        "component",
        project=project,
        revision=shown,
        revisions=history,
        asked=asked,
        states=get_args(modules.State),
        found=found,
    )


@router.get("/projects/{project}/train")
def train_page(request: Request, project: Readable, service: ServiceOf) -> Response:
    with service.database.reading() as connection:
        results = versions.results_by_component(connection, project)
        recent = jobs.list_jobs(connection, project, SHOWN_JOBS)
    options = {"balance": get_args(Balance), "select": ["none", *SELECTORS], "ensemble": ENSEMBLES}
    return page(
        request,
        "train",
        project=project,
        results=results,
        jobs=recent,
        recipes=RECIPES,
        options=options,
    )


@router.get("/projects/{project}/models")
def models_page(request: Request, project: Readable, service: ServiceOf) -> Response:
    with service.database.reading() as connection:
        history = versions.list_versions(connection, project)
    return page(request, "models", project=project, models=history)


@router.get("/projects/{project}/export")
def export_page(request: Request, project: Readable) -> Response:
    return page(request, "export", project=project, formats=get_args(exports.Format))
