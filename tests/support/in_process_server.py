"""A server within the test's process, whose jobs run when the test asks."""

from fastapi.testclient import TestClient

from faultcast.server.app import create_app
from faultcast.server.background.worker import run_job
from faultcast.server.loop.jobs import claim
from faultcast.server.loop.tokens import first_token
from faultcast.server.service import Service
from tests.support.servers import ProjectCalls


class Server:
    def __init__(self, settings, token=None):
        self.service = Service(settings)
        self.service.database.migrate()
        self.token = token or first_token(self.service.database)
        self.app = create_app(self.service, run_jobs=False)
        self.api = self.client(self.token)

    def client(self, token=None, base="http://testserver/api/v1"):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return TestClient(self.app, base, headers=headers, follow_redirects=False)

    def new_token(self, name, access, project=None):
        asked = {"name": name, "access": access, "project": project}
        return self.api.post("/tokens", json=asked).json()["token"]

    def project(self, name="shop", token=None):
        return ProjectCalls(self.client(token) if token else self.api, name, self.run_jobs)

    def run_jobs(self):
        for training in (True, False):
            while lease := claim(self.service.database, 60, training=training):
                run_job(self.service, lease)
