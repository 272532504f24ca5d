"""Training, jobs and model versions."""

from typing import Any

from fastapi import APIRouter, Response

from faultcast.server.api.components import Download
from faultcast.server.api.dependencies import (
    CallerOf,
    PathId,
    PathNumber,
    Readable,
    ServiceOf,
    Writable,
)
from faultcast.server.api.replies import Job, ModelVersion
from faultcast.server.api.requests import CurrentModel, Training
from faultcast.server.loop import jobs, versions

LISTED_JOBS = 100

router = APIRouter(prefix="/projects/{project}", tags=["learning"])


@router.post("/jobs", status_code=202, response_model=Job)
def train(project: Writable, training: Training, caller: CallerOf, service: ServiceOf) -> Any:
    """Train in the background. The model becomes current if no worse on held-back results."""
    return versions.request_training(service, project, training.model_dump(), caller.name)


@router.get("/jobs", response_model=list[Job])
def list_jobs(project: Readable, service: ServiceOf) -> Any:
    """The newest hundred."""
    with service.database.reading() as connection:
        return jobs.list_jobs(connection, project, LISTED_JOBS)


@router.get("/jobs/{id}", response_model=Job)
def get_job(project: Readable, id: PathId, service: ServiceOf) -> Any:
    with service.database.reading() as connection:
        return jobs.find_job(connection, project, id)


@router.delete("/jobs/{id}", response_model=Job)
def cancel_job(project: Writable, id: PathId, service: ServiceOf) -> Any:
    with service.database.writing() as connection:
        return jobs.cancel(connection, project, id)


@router.get("/models", response_model=list[ModelVersion])
def list_models(project: Readable, service: ServiceOf) -> Any:
    with service.database.reading() as connection:
        return versions.list_versions(connection, project)


@router.get("/models/{version}/file", response_class=Download)
def download_model(project: Readable, version: PathNumber, service: ServiceOf) -> Response:
    """The model as a file for `faultcast predict`."""
    with service.database.reading() as connection:
        checksum = versions.find_version(connection, project, version)["checksum"]
    return Download.named(f"version-{version}.model", service.files.read(checksum))


@router.put("/current-model", status_code=202, response_model=Job)
def make_current(
    project: Writable, chosen: CurrentModel, caller: CallerOf, service: ServiceOf
) -> Any:
    """Roll back, or overrule a verdict. The job predicts the untested modules anew."""
    return versions.make_current(service, project, chosen.version, caller.name)
