"""The web application: its routes, its guard, and how each failure is answered."""

import logging
from collections.abc import AsyncIterator, Mapping
from contextlib import asynccontextmanager

import sqlalchemy as sa
from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from prometheus_client import CollectorRegistry
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect

from faultcast.core.errors import FaultcastError, InputError, listed
from faultcast.core.version import __version__
from faultcast.reports.cells import printable
from faultcast.server import monitoring
from faultcast.server.addresses import API
from faultcast.server.api import access, components, learning, scoring, testing
from faultcast.server.api.dependencies import BEARER
from faultcast.server.api.replies import Refusal
from faultcast.server.background.supervisor import Supervisor
from faultcast.server.errors import RefusalError
from faultcast.server.guard import DESCRIPTION, Guard, is_page
from faultcast.server.pages import sign_in, views
from faultcast.server.pages.rendering import page
from faultcast.server.service import Service

log = logging.getLogger(__name__)


def create_app(service: Service, *, run_jobs: bool = True) -> FastAPI:
    """The application, on a database that has been migrated."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        supervisors = [Supervisor(service, training=kind) for kind in (True, False) if run_jobs]
        for supervisor in supervisors:
            supervisor.start()
        yield
        for supervisor in supervisors:
            await run_in_threadpool(supervisor.stop)
        service.database.engine.dispose()

    registry = CollectorRegistry()
    registry.register(monitoring.LoopMetrics(service.database))
    app = FastAPI(
        title="faultcast",
        version=__version__,
        summary="Predict which modules are defective, record tests, and learn from the results.",
        openapi_url=DESCRIPTION,
        # These pages would load their scripts from another site.
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: route.name,
        lifespan=lifespan,
        middleware=[Middleware(monitoring.Timing, registry), Middleware(Guard, service)],
    )
    app.state.service, app.state.registry = service, registry
    for part in (scoring, access, components, testing, learning):
        app.include_router(
            part.router,
            prefix=API,
            dependencies=[Depends(BEARER)],
            responses={"4XX": {"model": Refusal, "description": "Refused, with the cause"}},
        )
    for other in (monitoring, sign_in, views):
        app.include_router(other.router)
    for kind in (
        FaultcastError,
        HTTPException,
        RequestValidationError,
        ClientDisconnect,
        Exception,
    ):
        app.add_exception_handler(kind, _answer_failure)
    return app


def _answer_failure(request: Request, error: Exception) -> Response:
    headers: Mapping[str, str] | None = None
    match error:
        case HTTPException():
            status, detail, headers = error.status_code, error.detail, error.headers
        case RequestValidationError():
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
            status, detail = 422, listed(faults, 3)
        case InputError():
            status, detail = error.status if isinstance(error, RefusalError) else 422, str(error)
        case ClientDisconnect():
            status, detail = 400, "The request was cut short."
        case FaultcastError():
            log.error("%s", error)
            status, detail = 503, "The model cannot be used. The server's log says why."
        case sa.exc.IntegrityError():
            status, detail = 409, "Something that this refers to has just been deleted."
        case sa.exc.OperationalError() | sa.exc.TimeoutError():
            status, detail = 503, "The database is busy or away. Try again."
        case _:
            status, detail = 500, "The server failed. Its log says why."
    detail = printable(detail)
    if request.method == "GET" and is_page(request.scope["path"]):
        return page(request, "error", status, detail=detail)
    return JSONResponse({"detail": detail}, status, headers)
