"""Health, and Prometheus metrics."""

import time
from collections.abc import Iterator

import sqlalchemy as sa
from fastapi import APIRouter, Request, Response
from prometheus_client import CONTENT_TYPE_LATEST, CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.registry import Collector
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from faultcast.server.api.dependencies import CallerOf, ServiceOf
from faultcast.server.errors import ForbiddenError
from faultcast.server.loop.jobs import count_jobs
from faultcast.server.loop.live import live_measures
from faultcast.server.loop.projects import list_projects
from faultcast.server.loop.revisions import totals
from faultcast.server.store.database import Database

router = APIRouter(include_in_schema=False)

_METHODS = frozenset({"GET", "HEAD", "POST", "PUT", "DELETE"})


@router.get("/healthz")
def health(service: ServiceOf) -> dict[str, str]:
    with service.database.reading() as connection:
        connection.execute(sa.select(1))
    return {"status": "ok"}


@router.get("/metrics")
def metrics(request: Request, caller: CallerOf) -> Response:
    if caller.project is not None:
        raise ForbiddenError("Metrics cover every project, and this token is for one.")
    return Response(generate_latest(request.app.state.registry), media_type=CONTENT_TYPE_LATEST)


class Timing:
    """Middleware that times this process's requests."""

    def __init__(self, app: ASGIApp, registry: CollectorRegistry) -> None:
        self._app = app
        self._seconds = Histogram(
            "faultcast_request_seconds",
            "Time to answer a request",
            ["method", "handler", "status"],
            registry=registry,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def send_timed(message: Message) -> None:
            if message["type"] == "http.response.start":
                # No label holds a caller's text, or there could be any number of series.
                method = scope["method"] if scope["method"] in _METHODS else "other"
                handler = getattr(scope.get("endpoint"), "__name__", "none")
                series = self._seconds.labels(method, handler, message["status"])
                series.observe(time.perf_counter() - started)
            await send(message)

        await self._app(scope, receive, send_timed)


class LoopMetrics(Collector):
    """Read from the database, and so the same from every process."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def collect(self) -> Iterator[GaugeMetricFamily]:
        def gauge(name: str, meaning: str, *labels: str) -> GaugeMetricFamily:
            return GaugeMetricFamily(f"faultcast_{name}", meaning, labels=["project", *labels])

        modules = gauge("modules", "Modules of the latest revisions", "kind")
        jobs = gauge("jobs", "Background jobs", "state")
        warned = gauge("warned_components", "Components that have drifted or cannot be scored")
        version = gauge("model_version", "The current model")
        live = gauge("live", "The current model's record on modules tested since", "measure")
        with self._database.reading() as connection:
            for project in list_projects(connection):
                counts = totals(connection, project)
                for kind in ("modules", "queued", "defective", "clean"):
                    modules.add_metric([project.name, kind.replace("modules", "all")], counts[kind])
                warned.add_metric([project.name], counts["warned"])
                for state, count in count_jobs(connection, project).items():
                    jobs.add_metric([project.name, state], count)
                if project.model is not None:
                    version.add_metric([project.name], project.model)
                    measures = live_measures(connection, project).get(project.model, {})
                    for name in ("precision", "recall"):
                        if measures.get(name) is not None:
                            live.add_metric([project.name, name], measures[name])
        yield from (modules, jobs, warned, version, live)
