"""Killing real server processes. FAULTCAST_KILL_ROUNDS=50 runs the full count."""

import os
import random
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import count

import httpx
import psutil

from tests.support.servers import ProjectCalls, ServerProcess, metrics_table, wait_for

ROUNDS = int(os.environ.get("FAULTCAST_KILL_ROUNDS", "2"))
STAGES = ["starting", "reading", "training", "judging", "predicting"]
TRAINING = {"recipe": "random-forest", "params": {"n_estimators": 80}}
UPLOAD_ROWS = 200


class Writers:
    """Writes until the server dies, and remembers what it acknowledged."""

    def __init__(self):
        self.notes, self.tags, self.numbers = [], [], count()

    def mark(self, project, going):
        modules = project.modules("marked")
        with suppress(httpx.TransportError):
            while True:
                note = f"note {next(self.numbers)}"
                modules = project.mark(modules, ["clean", "defective"][len(self.notes) % 2], note)
                self.notes.append(note)
                going.set()

    def upload(self, project, going):
        with suppress(httpx.TransportError):
            while True:
                number = next(self.numbers)
                project.upload("uploaded", metrics_table(UPLOAD_ROWS, number), tag=str(number))
                self.tags.append(str(number))
                going.set()

    def check(self, project):
        notes = Counter(project.export("marks")["note"])
        assert notes.keys() >= set(self.notes)
        assert set(notes.values()) == {5}, "a bulk mark was stored in part"
        revisions, modules = project.export("revisions"), project.export("modules")
        assert set(revisions["tag"]) >= set(self.tags)
        assert (
            modules.height == revisions["modules"].sum() == 5 + UPLOAD_ROWS * (len(revisions) - 1)
        )
        for state in ("defective", "clean"):
            assert revisions[state].sum() == (modules["state"] == state).sum()
        assert revisions["latest"].sum() == 2


def reached(project, job, stage, after_attempt):
    now = project.get(f"/jobs/{job}")
    running = now["stage"] in STAGES[STAGES.index(stage) :] and now["attempt"] > after_attempt
    return now if running or now["finished_at"] else None


def test_killing_the_server_loses_nothing_that_it_acknowledged(settings, start):
    inside = start()
    learning, writing = inside.project("learning").create(), inside.project("writing").create()
    learning.upload("old", metrics_table(1500))
    learning.upload("new", metrics_table(3000, seed=1, tested=False))
    writing.upload("marked", metrics_table(5, tested=False))
    options = [
        "--lease-seconds",
        1,
        *(["--database", settings.database] if settings.database else []),
    ]
    generator, writers, jobs, killed_in = random.Random(0), Writers(), [], Counter()
    past_training = False

    for number in range(ROUNDS):
        attempt = learning.get(f"/jobs/{jobs[-1]}")["attempt"] if jobs else 0
        stage = "starting" if number % 2 else generator.choices(STAGES[2:], [4, 1, 1])[0]
        with (
            ThreadPoolExecutor() as pool,
            ServerProcess(settings.data, *options, token=inside.token) as server,
        ):
            # A job that is past training is let finish, or no later round would kill a fit.
            if stage != "starting" and (not jobs or past_training):
                if jobs:
                    learning.finished({"id": jobs[-1]})
                jobs.append(learning.call("POST", "/jobs", json=TRAINING | {"seed": number})["id"])
                attempt, past_training = 0, False
            wait_for(lambda: reached(learning, jobs[-1], stage, attempt), stage)  # noqa: B023
            outside, going = ProjectCalls(server.api, "writing"), [threading.Event() for _ in "mu"]
            work = [
                pool.submit(writers.mark, outside, going[0]),
                pool.submit(writers.upload, outside, going[1]),
            ]
            assert all(event.wait(120) for event in going)
            time.sleep(generator.uniform(0, 0.15))
            children = psutil.Process(server.process.pid).children()
            killed_in[now := learning.get(f"/jobs/{jobs[-1]}")["stage"]] += 1
            past_training |= now in ("predicting", None)
            # With no other connection open, the next one has to recover the database.
            inside.service.database.engine.dispose()
            server.process.kill()
            for done in work:
                done.result()
        wait_for(lambda: not any(map(is_running, children)), "the worker to follow")  # noqa: B023
        writers.check(writing)
        print(number + 1, end=" ", flush=True)

    time.sleep(1)
    made = [learning.finished({"id": job}) for job in jobs]
    assert [(job["state"], job["model"]) for job in made] == [
        ("done", n + 1) for n in range(len(jobs))
    ]
    assert len(learning.get("/models")) == len(jobs)
    assert {module["model"] for module in learning.modules("new")} == {learning.get()["model"]}
    print(f"{len(writers.notes)} bulk marks, {len(writers.tags)} uploads, {len(jobs)} jobs")
    print(f"Killed during: {dict(killed_in)}")


def is_running(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False
