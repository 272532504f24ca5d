"""Throwaway databases and server processes on loopback, and tables to send them."""

import os
import re
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import httpx
import numpy as np
import polars as pl
import psycopg

from tests.support.programs import program

PATIENCE = 180


def metrics_table(rows=300, seed=0, *, tested=True, scale=1, prefix=None):
    """Modules whose defects follow churn more than size."""
    generator = np.random.default_rng(seed)
    size, churn, noise = generator.normal(size=(3, rows))
    frame = pl.DataFrame(
        {
            "module": [f"{prefix or f'src/p{seed}'}/m{row}.c" for row in range(rows)],
            "loc": np.ceil(scale * np.exp(4 + size)),
            "complexity": np.ceil(np.exp(2 + 0.7 * size + 0.4 * noise)),
            "churn": np.ceil(np.exp(3 + churn)),
            "defective": generator.logistic(size=rows) < 0.6 * size + 2 * churn - 2,
        }
    )
    return frame if tested else frame.drop("defective")


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_for(condition, what):
    deadline = time.monotonic() + PATIENCE
    while not (found := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}"
        time.sleep(0.15)
    return found


@contextmanager
def postgresql():
    """Runs a cluster, and gives a function that returns the URL of a new, empty database."""
    # Debian keeps these programs off the PATH.
    debian = sorted(map(str, Path("/usr/lib/postgresql").glob("*/bin/initdb")), reverse=True)
    programs = Path(program("initdb", *debian)).resolve().parent
    port, numbers = free_port(), count()
    # PostgreSQL refuses to run as root.
    user = "postgres" if hasattr(os, "geteuid") and os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(name, *arguments):
            command = [programs / name, "-D", "data", *arguments]
            subprocess.run(command, cwd=folder, user=user, check=True, stdout=subprocess.DEVNULL)

        def new_database():
            name = f"test{next(numbers)}"
            with psycopg.connect(f"{address}/postgres", autocommit=True) as connection:
                connection.execute(f"CREATE DATABASE {name}")
            return f"{address}/{name}"

        address = f"postgresql://tests@127.0.0.1:{port}"
        run("initdb", "--auth=trust", "--username=tests", "--encoding=UTF8", "--no-sync")
        options = f"-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories="
        run("pg_ctl", "start", "--wait", "-l", "log", "-o", options)
        try:
            yield new_database
        finally:
            run("pg_ctl", "stop", "--mode=immediate")


class ServerProcess:
    """`faultcast serve`, started as a user would start it."""

    def __init__(self, folder, *options, token=None):
        folder.mkdir(exist_ok=True)
        self.log = folder / f"{time.monotonic_ns()}.log"
        command = ["-m", "faultcast", "serve", "--port", "0", "--data", folder, *options]
        with self.log.open("wb") as log:
            self.process = subprocess.Popen([sys.executable, *map(str, command)], stderr=log)
        self.url = wait_for(self._address, "the server to start")[1]
        self.token = token or re.search(r"fc_\S+", self.output())[0]
        self.api = httpx.Client(
            base_url=f"{self.url}/api/v1",
            headers={"Authorization": f"Bearer {self.token}"},
            timeout=PATIENCE,
            trust_env=False,
        )

    def output(self):
        return self.log.read_text(encoding="utf-8")

    def _address(self):
        assert self.process.poll() is None, self.output()
        return re.search(r"Serving on (\S+) ", self.output())

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.api.close()
        self.process.terminate()
        self.process.wait()


class ProjectCalls:
    """One project's API. Each call must succeed, and returns its JSON."""

    def __init__(self, api, name="shop", run_jobs=None):
        self.api, self.name, self.path = api, name, f"/projects/{name}"
        self.run_jobs = run_jobs or (lambda: None)

    def create(self):
        self.api.post("/projects", json={"name": self.name}).raise_for_status()
        return self

    def send(self, method, path, **options):
        return self.api.request(method, self.path + path, **options)

    def call(self, method, path, **options):
        response = self.send(method, path, **options)
        assert response.is_success, response.text
        return response.json()

    def get(self, path="", **query):
        return self.call("GET", path, params=query)

    def upload(self, component, table, **query):
        content = table if isinstance(table, bytes) else table.write_csv().encode()
        return self.call(
            "POST", f"/components/{component}/revisions", content=content, params=query
        )

    def everything(self, path, **query):
        page = self.get(path, **query)
        found = page["modules"]
        while page["next"]:
            page = self.get(path, after=page["next"], **query)
            found += page["modules"]
        return found

    def modules(self, component, **query):
        return self.everything(f"/components/{component}/modules", limit=1000, **query)

    def mark(self, modules, result, note=None):
        return self.call("POST", "/marks", json=marks(modules, result, note))

    def finished(self, job):
        self.run_jobs()

        def ended():
            latest = self.get(f"/jobs/{job['id']}")
            return latest["finished_at"] and latest

        return wait_for(ended, "a job")

    def train(self, recipe="logistic", **options):
        job = self.finished(self.call("POST", "/jobs", json={"recipe": recipe, **options}))
        assert job["state"] == "done", job["error"]
        return self.get("/models")[job["model"] - 1]

    def export(self, table):
        response = self.send("GET", f"/exports/{table}", params={"format": "parquet"})
        return pl.read_parquet(response.raise_for_status().content)


def marks(modules, result, note=None):
    return {
        "marks": [
            {"module": module["id"], "version": module["version"], "result": result, "note": note}
            for module in modules
        ]
    }
