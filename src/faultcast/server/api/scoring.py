"""Real-time prediction with the current model. Nothing is stored."""

from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from pydantic_core import to_json

from faultcast.core.dataset import Dataset
from faultcast.models.model import Model
from faultcast.server.api.dependencies import TABLE_BODY, Readable, ServiceOf, TableBytes
from faultcast.server.api.replies import Scores
from faultcast.server.api.requests import Rows, ScoreOptions
from faultcast.server.errors import ConflictError
from faultcast.server.loop.json_rows import rows_for_model
from faultcast.server.loop.projects import Project
from faultcast.server.loop.uploads import Upload
from faultcast.server.service import Service

router = APIRouter(prefix="/projects/{project}", tags=["scoring"])

_ROWS_BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": Rows.model_json_schema()}},
    }
}


@router.post("/score", response_model=Scores, openapi_extra=_ROWS_BODY)
def score(project: Readable, content: TableBytes, service: ServiceOf) -> Response:
    """Score rows of metrics."""
    # FastAPI's own parsing is slower, and would hold up every other request meanwhile.
    try:
        asked = Rows.model_validate_json(content)
    except ValidationError as error:
        raise RequestValidationError(error.errors(include_input=False)) from error
    model = _current(service, project)
    rows = rows_for_model(asked.rows, model.schema, service.limits)
    return _scores(project, model, rows, asked.reasons)


@router.post("/score-table", response_model=Scores, openapi_extra=TABLE_BODY)
def score_table(
    project: Readable,
    options: Annotated[ScoreOptions, Query()],
    content: TableBytes,
    service: ServiceOf,
) -> Response:
    """Score a table file."""
    model = _current(service, project)
    rows = Upload("The table", content, options.reading(), service.limits).for_model(model.schema)
    return _scores(project, model, rows, options.reasons)


def _current(service: Service, project: Project) -> Model:
    if project.checksum is None:
        raise ConflictError(f"{project.name} has no model yet. Train one.")
    return service.files.load(project.checksum)


def _scores(project: Project, model: Model, rows: Dataset, reasons: bool) -> Response:
    from faultcast.workflows.predict import predict

    report = predict(model, rows, reasons=reasons)
    about = {"model": project.model, "file_id": model.id, "threshold": model.threshold}
    return Response(to_json(about | {"rows": report["rows"]}), media_type="application/json")
