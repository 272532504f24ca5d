"""What the server adds to scoring, and whether the queue slows as a project grows.

python -m benchmarks.server_speed [--modules N] [--database URL]

It starts `faultcast serve` on loopback. A PostgreSQL database must be empty. Wall time is the
median at the client; CPU time is the mean in the server, or in this process for the library.
"""

import argparse
import io
import json
import re
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from functools import partial
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import polars as pl
import psutil

import faultcast
from faultcast.models.storage import model_from_bytes

METRICS = 37
BATCH = 10_000
UPLOAD = 100_000
ROUNDS = 3


def made_up(rows, seed, metrics=METRICS):
    """As wide as NASA's tables, with every metric following size."""
    generator = np.random.default_rng(seed)
    size = generator.normal(size=(rows, 1))
    logs = 3 + size + 0.6 * generator.normal(size=(rows, metrics))
    names = ["loc", *(f"metric{n}" for n in range(1, metrics))]
    defective = generator.logistic(size=rows) < logs[:, 0] + logs[:, 1] - logs[:, 2] - 5.5
    return pl.DataFrame(np.exp(logs).round(1), names).with_columns(
        id=pl.format("src/m{}.c", pl.int_range(rows)), defective=defective
    )


class Client:
    def __init__(self, port, token, process):
        self.connection = HTTPConnection("127.0.0.1", port)
        self.headers = {"Authorization": f"Bearer {token}", "Content-Type": "application/json"}
        self.process = psutil.Process(process.pid)

    def send(self, path, body=None):
        self.connection.request("POST" if body else "GET", path, body, self.headers)
        response = self.connection.getresponse()
        content = response.read()
        assert response.status < 300, content
        return content

    def project(self, name, recipe, metrics):
        """A project with a model; returns its API's address."""
        self.send("/api/v1/projects", json.dumps({"name": name}))
        path = f"/api/v1/projects/{name}"
        self.upload(path, "tested", made_up(3000, 0, metrics))
        job = json.loads(self.send(f"{path}/jobs", json.dumps({"recipe": recipe})))
        while not job["finished_at"]:
            time.sleep(0.5)
            job = json.loads(self.send(f"{path}/jobs/{job['id']}"))
        assert job["state"] == "done", job["error"]
        return path

    def upload(self, path, component, table):
        table.write_parquet(file := io.BytesIO())
        self.send(f"{path}/components/{component}/revisions", file.getvalue())

    def cpu(self):
        return sum(self.process.cpu_times()[:2])


@contextmanager
def server(database):
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "faultcast", "serve", "--port", "0", "--data", folder]
        command += ["--database", database] if database else []
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            try:
                token = re.search(r"fc_\S+", process.stderr.readline())[0]
                port = re.search(r":(\d+) from", process.stderr.readline())[1]
                yield Client(int(port), token, process), Path(folder)
            finally:
                process.terminate()


def timed(client, repeats, **calls):
    """Milliseconds of wall and CPU time for each call, measured in turns."""
    wall, cpu = {name: [] for name in calls}, dict.fromkeys(calls, 0.0)
    for _ in range(ROUNDS):
        for name, call in calls.items():
            # The server drops a connection that has been idle.
            client.connection.close()
            call()
            clock = time.process_time if name.startswith("library") else client.cpu
            before = clock()
            for _ in range(repeats):
                started = time.perf_counter()
                call()
                wall[name].append(time.perf_counter() - started)
            cpu[name] += (clock() - before) / repeats / ROUNDS
    times = {name: 1000 * np.array([statistics.median(wall[name]), cpu[name]]) for name in calls}
    for name, (wall_time, cpu_time) in times.items():
        print(f"  {name:28} {wall_time:9.2f} ms wall {cpu_time:9.2f} ms CPU")
    return times


def ratio(meaning, values):
    print(f"{meaning}: {values[0]:.2f} wall, {values[1]:.2f} CPU", flush=True)


def scoring(client, folder, recipe):
    path = client.project(recipe, recipe, METRICS)
    model = model_from_bytes(client.send(f"{path}/models/1/file"))
    table = made_up(BATCH, 1).drop("defective")
    X = model.schema.encode(table)
    times = timed(
        client,
        100,
        empty=partial(client.send, "/api/v1/me"),
        library_call=partial(model.risk, X[:1]),
        single=partial(client.send, f"{path}/score", json.dumps({"rows": table[:1].to_dicts()})),
    )
    floor = times["empty"] + times["library_call"]
    ratio(f"{recipe}: one module / (empty request + model call)", times["single"] / floor)

    table.write_csv(file := folder / "batch.csv")
    times = timed(
        client,
        2,
        library_call=partial(model.risk, X),
        library_predict=partial(faultcast.predict, model, file, reasons=False),
        json=partial(client.send, f"{path}/score", json.dumps({"rows": table.to_dicts()}).encode()),
        csv=partial(client.send, f"{path}/score-table", file.read_bytes()),
    )
    for form in ("json", "csv"):
        for library in ("library_predict", "library_call"):
            ratio(f"{recipe}: rate of a {form} batch / {library}", times[library] / times[form])


def queue(client, modules):
    calls = {}
    for name, size in (("small", BATCH), ("large", modules)):
        path = client.project(name, "logistic", 3)
        before = client.cpu()
        for start in range(0, size, UPLOAD):
            table = made_up(min(UPLOAD, size - start), start + 1, 3).drop("defective")
            client.connection.close()
            client.upload(path, f"part{start}", table)
        print(f"Uploading {size:,} modules took {client.cpu() - before:.1f} CPU seconds.")
        later = json.loads(client.send(f"{path}/queue?limit=500"))["next"]
        calls[f"{name} page"] = partial(client.send, f"/projects/{name}")
        calls[f"{name} API"] = partial(client.send, f"{path}/queue")
        calls[f"{name} later page"] = partial(client.send, f"/projects/{name}?after={later}")
    times = timed(client, 15, **calls)
    for kind in ("page", "API", "later page"):
        meaning = f"queue {kind} at {modules:,} / at {BATCH:,}"
        ratio(meaning, times[f"large {kind}"] / times[f"small {kind}"])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--modules", type=int, default=1_000_000, help="0 skips the queue")
    parser.add_argument("--recipes", nargs="*", default=["auto", "logistic"])
    parser.add_argument("--database")
    arguments = parser.parse_args()
    with server(arguments.database) as (client, folder):
        for recipe in arguments.recipes:
            scoring(client, folder, recipe)
        if arguments.modules:
            queue(client, arguments.modules)


if __name__ == "__main__":
    main()
