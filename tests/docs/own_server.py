"""What `faultcast serve` starts in an example: a thread on a free port of loopback."""

import threading

import httpx
import uvicorn

from faultcast.server.background.worker import run_job
from faultcast.server.loop.jobs import claim
from faultcast.server.loop.tokens import first_token
from tests.docs.stand_ins import modules
from tests.support.servers import PATIENCE, ProjectCalls, wait_for

# These follow the example's own options, and so overrule them.
OPTIONS = ["--host", "127.0.0.1", "--port", "0", "--no-train"]


class OwnServer:
    def __init__(self, monkeypatch):
        self.url = self.token = self._server = None
        serve = uvicorn.Server.run

        def serve_in_background(server, listeners):
            self.stop()
            (listener,) = listeners
            self.url = f"http://127.0.0.1:{listener.getsockname()[1]}"
            self._server, self._service = server, server.config.app.state.service
            self._thread = threading.Thread(target=serve, args=[server, [listener.dup()]])
            self._thread.start()
            wait_for(lambda: server.started, "the server to start")

        def remembered_token(database):
            token = first_token(database)
            self.token = token or self.token
            return token

        monkeypatch.setattr(uvicorn.Server, "run", serve_in_background)
        monkeypatch.setattr("faultcast.server.run.first_token", remembered_token)

    def stop(self):
        if self._server:
            self._server.should_exit = True
            self._thread.join()

    def finish_jobs(self):
        """A reader would wait for them before the next command."""
        for training in (True, False) if self._server else ():
            while lease := claim(self._service.database, PATIENCE, training=training):
                run_job(self._service, lease)
                for project in self._projects():
                    errors = [job["error"] for job in project.get("/jobs") if job["error"]]
                    assert not errors, f"A job failed: {errors}"

    def add_shop(self):
        """The project of a team that has been at work for a while."""
        if "shop" not in [project.name for project in self._projects()]:
            shop = ProjectCalls(self._api(), "shop", self.finish_jobs).create()
            shop.upload("cart", modules(0).select("file", "loc", "churn", "bug"))
            shop.upload("checkout", modules(1).select("file", "loc", "churn"))
            shop.train()

    def first_in_queue(self):
        queues = (project.get("/queue")["modules"] for project in self._projects())
        return next(queue[0]["id"] for queue in queues if queue)

    def _api(self):
        return httpx.Client(
            base_url=f"{self.url}/api/v1",
            headers={"Authorization": f"Bearer {self.token}", "Connection": "close"},
            timeout=PATIENCE,
            trust_env=False,
        )

    def _projects(self):
        api = self._api()
        projects = api.get("/projects").raise_for_status().json()
        return [ProjectCalls(api, project["name"]) for project in projects]
