"""Real-time prediction with the current model. Nothing is stored."""

from typing import Annotated, Any

import msgspec
from fastapi import APIRouter, Query, Response

from faultcast.core.arrays import Floats
from faultcast.models.model import Model
from faultcast.models.reasons import explain
from faultcast.server.api.dependencies import (
    TABLE_BODY,
    CallerOf,
    PathName,
    Readable,
    ServiceOf,
    TableBytes,
    readable,
)
from faultcast.server.api.replies import Scores
from faultcast.server.api.requests import ScoreOptions
from faultcast.server.errors import ConflictError
from faultcast.server.loop.json_rows import batch_schema, encode_batch
from faultcast.server.loop.projects import Project
from faultcast.server.loop.uploads import Upload
from faultcast.server.service import Service

router = APIRouter(prefix="/projects/{project}", tags=["scoring"])

_ROWS_BODY: dict[str, Any] = {
    "requestBody": {
        "required": True,
        "content": {"application/json": {"schema": batch_schema()}},
    }
}


@router.post("/score", response_model=Scores, openapi_extra=_ROWS_BODY)
def score(project: PathName, content: TableBytes, caller: CallerOf, service: ServiceOf) -> Response:
    """Score rows of metrics."""
    # As a dependency, each of these would cost a trip to a thread, or hold up other requests.
    found = readable(project, caller, service)
    model = _current(service, found)
    batch = encode_batch(content, model.schema, service.limits)
    return _scores(found, model, batch.ids, batch.X, batch.reasons)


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
    X = model.schema.encode(rows.features)
    return _scores(project, model, rows.ids.to_list(), X, options.reasons)


def _current(service: Service, project: Project) -> Model:
    if project.checksum is None:
        raise ConflictError(f"{project.name} has no model yet. Train one.")
    return service.files.load(project.checksum)


def _scores(project: Project, model: Model, ids: list[Any], X: Floats, reasons: bool) -> Response:
    risks = model.risk(X)
    rows = [
        {"id": id, "risk": risk, "defective": risk >= model.threshold}
        for id, risk in zip(ids, risks.tolist(), strict=True)
    ]
    if reasons:
        rows = [
            row | {"reasons": why} for row, why in zip(rows, explain(model, X, risks), strict=True)
        ]
    about = {"model": project.model, "file_id": model.id, "threshold": model.threshold}
    return Response(msgspec.json.encode(about | {"rows": rows}), media_type="application/json")
