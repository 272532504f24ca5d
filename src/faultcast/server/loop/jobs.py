"""The list of background work. A job is leased, so one whose server has died is taken over."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

import sqlalchemy as sa

from faultcast.server.errors import ConflictError, NotFoundError
from faultcast.server.loop.projects import Project
from faultcast.server.store.database import Database, Record, insert, record, records
from faultcast.server.store.tables import jobs, now

MAX_WAITING = 20
MAX_CRASHES = 3
UNFINISHED = ("queued", "running")


@dataclass(frozen=True)
class Lease:
    """The right to work on a job. It ends when the job is cancelled or tried again."""

    job: int
    attempt: int

    def update(self, connection: sa.Connection, **values: Any) -> bool:
        """Change the job, if it is still ours."""
        ours = jobs.update().filter_by(id=self.job, attempt=self.attempt, state="running")
        return bool(connection.execute(ours.values(values)).rowcount)

    def finish(self, connection: sa.Connection, error: str | None = None) -> None:
        state = "failed" if error else "done"
        self.update(connection, state=state, stage=None, error=error, finished_at=now())

    def release(self, connection: sa.Connection) -> None:
        self.update(connection, state="queued", stage=None)

    def crashed(self, connection: sa.Connection, cause: str) -> None:
        if self.update(connection, crashes=jobs.c.crashes + 1):
            if job_by_id(connection, self.job)["crashes"] < MAX_CRASHES:
                self.release(connection)
            else:
                self.finish(connection, f"Its process was lost {MAX_CRASHES} times ({cause}).")


def enqueue(
    connection: sa.Connection, project: Project, by: str, training: Record | None = None
) -> Record:
    """Ask for training, or without ``training`` just for rescoring. Hold the project's lock."""
    waiting = records(connection, jobs.select().filter_by(project_id=project.id, state="queued"))
    for job in waiting:
        if job["training"] == training and job["model"] is None:
            return job
    if training and len(waiting) >= MAX_WAITING:
        raise ConflictError(f"{len(waiting)} jobs are waiting already. Wait, or cancel some.")
    id = insert(
        connection, jobs, project_id=project.id, training=training, state="queued", asked_by=by
    )
    return job_by_id(connection, id)


def job_by_id(connection: sa.Connection, id: int) -> Record:
    return records(connection, jobs.select().filter_by(id=id))[0]


def find_job(connection: sa.Connection, project: Project, id: int) -> Record:
    if job := record(connection, jobs.select().filter_by(id=id, project_id=project.id)):
        return job
    raise NotFoundError(f"{project.name} has no job {id}.")


def list_jobs(connection: sa.Connection, project: Project, limit: int) -> list[Record]:
    newest = jobs.select().filter_by(project_id=project.id).order_by(jobs.c.id.desc())
    return records(connection, newest.limit(limit))


def unfinished_training(connection: sa.Connection, project: Project, component: str) -> int | None:
    """A job that has yet to publish what it learns from the component."""
    own = jobs.select().filter_by(project_id=project.id, model=None)
    for job in records(connection, own.where(jobs.c.state.in_(UNFINISHED))):
        if job["training"] and component in job["training"]["components"]:
            return int(job["id"])
    return None


def count_jobs(connection: sa.Connection, project: Project) -> dict[str, int]:
    by_state = sa.select(jobs.c.state, sa.func.count()).group_by(jobs.c.state)
    rows = connection.execute(by_state.where(jobs.c.project_id == project.id))
    return dict.fromkeys((*UNFINISHED, "failed"), 0) | {row.state: row[1] for row in rows}


def cancel(connection: sa.Connection, project: Project, id: int) -> Record:
    """Only training can be cancelled: a model that is current must get to predict."""
    stop = jobs.update().filter_by(id=id, project_id=project.id, model=None)
    stop = stop.where(jobs.c.state.in_(UNFINISHED), jobs.c.training.is_not(None))
    connection.execute(stop.values(state="cancelled", stage=None, finished_at=now()))
    if (job := find_job(connection, project, id))["state"] != "cancelled":
        raise ConflictError(f"Job {id} has no training left to cancel.")
    return job


def claim(database: Database, seconds: float, *, training: bool) -> Lease | None:
    """Lease the oldest job of this kind that nobody is working on."""
    abandoned = (jobs.c.state == "running") & (jobs.c.leased_until < now())
    kind = jobs.c.training.is_not(None) if training else jobs.c.training.is_(None)
    is_free = (jobs.c.state == "queued") | abandoned
    free = sa.select(*jobs.c["id", "attempt"]).where(kind, is_free)
    with database.reading() as connection:
        if not (job := connection.execute(free.order_by(jobs.c.id).limit(1)).first()):
            return None
    lease = Lease(job.id, job.attempt + 1)
    # Its holder may have renewed the lease since.
    take = jobs.update().filter_by(id=job.id, attempt=job.attempt)
    take = take.where(is_free).values(
        state="running", stage="starting", attempt=lease.attempt, leased_until=lease_end(seconds)
    )
    with database.writing() as connection:
        return lease if connection.execute(take).rowcount else None


def lease_end(seconds: float) -> datetime:
    return now() + timedelta(seconds=seconds)
