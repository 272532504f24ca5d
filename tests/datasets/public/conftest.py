"""A made-up public table, and a server on loopback that stands in for its publisher."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from faultcast.datasets.public import catalog

CONTENT = b"file,loc,bug\na.c,10,0\nb.c,900,1\n"


class Publisher(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        answer = self.server.answers.pop(0) if self.server.answers else "whole"
        if answer == "missing":
            self.send_error(404)
            return
        bodies = {"altered": CONTENT.replace(b"10", b"11"), "long": CONTENT * 9}
        body = bodies.get(answer, CONTENT)
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body[:20] if answer == "broken" else body)

    def log_message(self, *arguments):
        pass


@pytest.fixture(autouse=True)
def server(monkeypatch):
    """Every test here has it, so that none can reach the real host."""
    with HTTPServer(("127.0.0.1", 0), Publisher) as server:
        server.requests, server.answers, server.content = [], [], CONTENT
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("FAULTCAST_DATA_URL", f"http://127.0.0.1:{server.server_port}")
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.delenv("FAULTCAST_DATA", raising=False)
        monkeypatch.setattr("time.sleep", lambda seconds: None)
        yield server
        server.shutdown()


@pytest.fixture
def demo(monkeypatch):
    """The name of the made-up table, which is added to the catalog."""
    table = catalog.PublicTable(
        name="jira/demo-1.0",
        collection="jira",
        project="jira/demo",
        rows=2,
        defective=1,
        file="jira/demo-1.0.csv",
        bytes=len(CONTENT),
        sha256=hashlib.sha256(CONTENT).hexdigest(),
        repository="owner/data",
        commit="c0ffee",
        path="D''/demo 1.csv",
    )
    tables = [*catalog.public_tables(), table]
    monkeypatch.setattr(catalog, "public_tables", lambda: tables)
    return table.name
