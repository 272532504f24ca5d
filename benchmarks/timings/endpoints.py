"""Each route of the server, on a project of a thousand modules and more."""

from functools import partial

from benchmarks.timings.case import Call, Case, Peer, Program
from benchmarks.timings.commands import IMPORTS, function
from benchmarks.timings.cost import Cost
from benchmarks.timings.server import request_cost, serial, start_cost, stocked
from faultcast.server.addresses import API
from tests.support.servers import ProjectCalls, marks

PROJECT = f"{API}/projects/{{project}}"
_PLACES = {"project": "shop", "component": "untested0", "id": 1, "version": 1, "table": "modules"}
_MODULES_PER_MARK = 100
# Their answers are no longer in a larger project.
_READS = [
    *(f"{API}{path}" for path in ("/openapi.json", "/me", "/projects", "/tokens")),
    *(f"{PROJECT}{path}" for path in ("", "/queue", "/jobs", "/jobs/{id}")),
    *(f"{PROJECT}/components{path}" for path in ("", "/{component}/revisions")),
    f"{PROJECT}/components/{{component}}/modules",
    *(f"{PROJECT}/models{path}" for path in ("", "/{version}/file")),
    *("/healthz", "/metrics", "/sign-in", "/", "/tokens"),
    *(f"/projects/{{project}}{path}" for path in ("", "/train", "/models", "/export")),
    *(f"/projects/{{project}}/components{path}" for path in ("", "/{component}")),
]


def _plain(_):
    return {}


def _request(route, details, server):
    """``details`` gives the request's body or query, and under ``places`` parts of its path."""
    method, path = route.split()
    options = details(server)
    url = server.url + path.format(**_PLACES | options.pop("places", {}))
    return partial(server.api.send, server.api.build_request(method, url, **options))


def _measure(route, details=_plain):
    return partial(request_cost, partial(_request, route, details))


def _new_token(server):
    return server.api.post("/tokens", json={"name": f"tester{serial()}"}).json()


def _sign_in(server):
    key = server.api.get(f"{server.url}/sign-in").cookies["faultcast_sign_in"]
    return {"data": {"token": server.token, "key": key}}


def _sign_out(server):
    server.api.post(f"{server.url}/sign-in", **_sign_in(server))
    return {}


def _new_job(server):
    return server.project.call("POST", "/jobs", json={"seed": serial()})


def _cancel_waiting_jobs(server):
    for job in server.project.get("/jobs"):
        if not job["finished_at"]:
            server.project.call("DELETE", f"/jobs/{job['id']}")


def _training(server):
    _cancel_waiting_jobs(server)
    return {"json": {"seed": serial()}}


def _marks(count, server):
    """Each request takes the next modules, and begins again after the last."""
    query = {"limit": min(count, 1000)} | getattr(server, "marked", {})
    page = server.project.get("/components/untested0/modules", **query)
    server.marked = {"after": page["next"]} if page["next"] else {}
    return {"json": marks(page["modules"], "clean")}


def _upload(server):
    places = {"component": f"uploaded{serial()}"}
    return {"content": server.table.write_csv().encode(), "places": places}


def _to_delete(server):
    project = ProjectCalls(server.api, f"project{serial()}").create()
    project.upload(_PLACES["component"], server.table)
    return {"places": {"project": project.name, "revision": 1}}


def _bare_model_call(modules, _):
    import polars as pl

    from faultcast import load_model

    model = load_model(modules.kept / "model")
    return partial(model.risk, model.schema.encode(pl.read_csv(modules.path, n_rows=1)))


def _request_and_model_call(inputs):
    for modules in inputs:
        stocked(modules)
    pairs = zip(EMPTY.measure(inputs), Call(_bare_model_call)(inputs), strict=True)
    return [Cost(a.cpu + b.cpu, a.wall + b.wall, max(a.megabytes, b.megabytes)) for a, b in pairs]


def _library(name, **options):
    call = Call(function("predict", "{kept}/model", "{input}", **options))

    def measure(inputs):
        for modules in inputs:
            stocked(modules)
        return call(inputs)

    return Peer(name, measure)


def _tokens_command(inputs):
    for modules in inputs:
        stocked(modules)
    return Program("tokens --data {kept}/stocked")(inputs)


EMPTY = Peer("an empty request", _measure(f"GET {API}/me"))


def endpoint_cases():
    """Reads come first, so that they meet the project as it was stocked."""

    def case(route, details=_plain, variant="", peer=EMPTY, grows=False):
        return Case(route, variant, "HTTP", "modules", _measure(route, details), peer, grows)

    bulk = partial(case, grows=True)
    scoring = _library("faultcast.predict", reasons=False)
    explaining = _library("faultcast.predict with reasons")
    return [
        Case("serve", "until it answers", "CLI", "modules", start_cost, IMPORTS[0], grows=False),
        Case("tokens", "", "CLI", "modules", _tokens_command, IMPORTS[0], grows=False),
        *(case(f"GET {path}") for path in _READS),
        case(
            f"GET {PROJECT}/components/{{component}}/modules",
            lambda _: {"params": {"state": "defective"}},
            "by state",
        ),
        bulk(f"GET {PROJECT}/exports/{{table}}", peer=explaining),
        case(
            f"POST {PROJECT}/score",
            lambda server: {"json": {"rows": server.table[:1].to_dicts()}},
            "one module",
            Peer("an empty request and a model call", _request_and_model_call),
        ),
        bulk(
            f"POST {PROJECT}/score",
            lambda server: {"json": {"rows": server.table.to_dicts()}},
            "all modules",
            scoring,
        ),
        bulk(
            f"POST {PROJECT}/score-table",
            lambda server: {"content": server.table.write_csv().encode()},
            peer=scoring,
        ),
        case(f"POST {PROJECT}/marks", partial(_marks, 1), "one module"),
        bulk(
            f"POST {PROJECT}/marks",
            lambda server: _marks(len(server.table) // _MODULES_PER_MARK, server),
            "a hundredth",
        ),
        case(f"DELETE {PROJECT}/jobs/{{id}}", lambda server: {"places": _new_job(server)}),
        case(f"POST {PROJECT}/jobs", _training),
        case(f"PUT {PROJECT}/current-model", lambda _: {"json": {"version": 1}}),
        bulk(f"POST {PROJECT}/components/{{component}}/revisions", _upload, peer=explaining),
        *(
            bulk(f"DELETE {PROJECT}{path}", _to_delete)
            for path in (
                "",
                "/components/{component}",
                "/components/{component}/revisions/{revision}",
            )
        ),
        case(f"POST {API}/projects", lambda _: {"json": {"name": f"project{serial()}"}}),
        case(f"POST {API}/tokens", lambda _: {"json": {"name": f"tester{serial()}"}}),
        case(f"DELETE {API}/tokens/{{id}}", lambda server: {"places": _new_token(server)}),
        case("POST /sign-in", _sign_in),
        case("POST /sign-out", _sign_out),
    ]
