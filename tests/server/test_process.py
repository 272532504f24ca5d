"""`faultcast serve` and `scan --push` as users run them, and the watch kept on jobs."""

import multiprocessing
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from faultcast.core.errors import FaultcastError, InputError
from faultcast.server import client
from faultcast.server.background.supervisor import Supervisor
from faultcast.server.client import Destination
from tests.support.planted_bugs import project_with_bugs
from tests.support.servers import ProjectCalls, ServerProcess, metrics_table, wait_for

on_sqlite = pytest.mark.parametrize("settings", ["sqlite"], indirect=True)


def test_ci_pushes_a_scan_to_a_server_that_listens_on_loopback(tmp_path, cli, monkeypatch):
    repo = project_with_bugs(tmp_path / "repo", commits=40)[0].build()
    with ServerProcess(tmp_path / "data") as server:
        assert server.url.startswith("http://127.0.0.1:")
        shop = ProjectCalls(server.api).create()
        push = ("scan", repo, "--push", f"{server.url}/projects/shop", "--format", "json")
        assert "Set FAULTCAST_TOKEN" in cli(*push).err
        monkeypatch.setenv("FAULTCAST_TOKEN", "fc_wrong")
        assert "refused the push: Send a valid token" in cli(*push).err
        monkeypatch.setenv("FAULTCAST_TOKEN", server.token)
        scanned = cli(*push).json
        assert "as revision 1 of" in cli(*push).err
        (revision,) = shop.get("/components")
        assert (revision["component"], revision["tag"]) == (repo.name, scanned["revision"])
        assert revision["notes"] == []
        assert [m["name"] for m in shop.everything("/queue")] == [
            f["path"] for f in scanned["files"]
        ]
        assert shop.export("metrics").width > 15
        assert "content_hash" not in shop.export("metrics").columns
    assert server.token.encode() not in (tmp_path / "data" / "faultcast.sqlite").read_bytes()


def test_the_client_needs_no_other_library():
    code = "import faultcast.server.client, sys; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"fastapi", "sqlalchemy", "httpx", "polars"}.isdisjoint(loaded)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("file:///projects/shop", "a project's address"),
        ("https://qa.example.invalid", "a project's address"),
        ("https://qa.example.invalid:port/projects/shop", "a project's address"),
        ("https://me:fc_x@qa.example.invalid/projects/shop", "not in the address"),
        ("http://qa.example.invalid/projects/shop", "unencrypted"),
    ],
)
def test_a_bad_address_is_refused_before_any_connection(url, cause):
    with pytest.raises(InputError, match=cause):
        Destination.parse(url, "core", "fc_x")


def test_a_push_is_tried_again_but_never_redirected(monkeypatch):
    statuses, paths = [503, 302, 503, 503, 503], []

    class Answers(BaseHTTPRequestHandler):
        def do_POST(self):
            paths.append(self.path)
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            self.send_response(statuses.pop(0))
            self.send_header("Location", "/elsewhere")
            self.end_headers()

        do_GET = do_POST

    monkeypatch.setattr(client, "RETRY_PAUSES", (0, 0))
    with HTTPServer(("127.0.0.1", 0), Answers) as mock:
        threading.Thread(target=mock.serve_forever).start()
        to = Destination.parse(f"http://127.0.0.1:{mock.server_port}/projects/a", "b", "fc_x")
        try:
            for cause in ("refused the push: 302", "Cannot push .* 503"):
                with pytest.raises(FaultcastError, match=cause):
                    to.send({"path": ["a.c"], "lines": [1]}, "tag")
        finally:
            mock.shutdown()
    assert (len(paths), len(set(paths))) == (5, 1)


def test_a_start_that_fails_says_why_and_spends_no_token(tmp_path, cli):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        run = cli("serve", "--data", tmp_path, "--port", taken.getsockname()[1])
    assert (run.code, "Cannot listen on 127.0.0.1" in run.err) == (2, True)
    run = cli("serve", "--data", tmp_path, "--port", 0, "--certificate", tmp_path / "none.pem")
    assert (run.code, "Cannot use the certificate" in run.err) == (2, True)
    assert cli("tokens", "--data", tmp_path, "--format", "json").json["tokens"] == []


@pytest.fixture
def supervised(start):
    """Queues a training that would last for hours, under a real supervisor."""
    supervisors = []

    def begin(**limits):
        server = start(**limits)
        shop = server.project().create()
        shop.upload("old", metrics_table())
        shop.call(
            "POST", "/jobs", json={"recipe": "random-forest", "params": {"n_estimators": 10**7}}
        )
        supervisors.append(Supervisor(server.service, training=True))
        supervisors[0].start()
        return supervisors[0], lambda: shop.get("/jobs/1")

    yield begin
    supervisors[0].stop()


@on_sqlite
@pytest.mark.parametrize(
    ("limits", "cause"), [({"job_seconds": 1}, "1 seconds"), ({"job_bytes": 2**23}, "8 MiB")]
)
def test_a_job_past_a_limit_is_ended(supervised, limits, cause):
    _, job = supervised(**limits)
    assert cause in wait_for(lambda: job()["error"], "the job to fail")


@on_sqlite
def test_a_lost_worker_is_replaced_twice(supervised):
    before = set(multiprocessing.active_children())
    _, job = supervised()
    for _ in range(3):
        (worker,) = wait_for(lambda: set(multiprocessing.active_children()) - before, "a worker")
        before.add(worker)
        worker.kill()
    assert "lost 3 times" in wait_for(lambda: job()["error"], "the job to fail")


@on_sqlite
def test_a_server_that_stops_hands_its_job_back(supervised):
    supervisor, job = supervised()
    wait_for(lambda: job()["state"] == "running", "the job to start")
    supervisor.stop()
    assert job()["state"] == "queued"
