"""One job, in a process of its own: any training it asks for, then rescoring."""

import gc
import os
import signal
import threading
from multiprocessing import parent_process

from faultcast.core.errors import FaultcastError
from faultcast.reports.cells import printable
from faultcast.server.background.processes import kill_with_helpers
from faultcast.server.loop.jobs import Lease
from faultcast.server.loop.revisions import rescore
from faultcast.server.service import Service
from faultcast.server.settings import ServerSettings
from faultcast.server.store.database import record
from faultcast.server.store.tables import jobs

# How learners fail on parameters that they do not check. Trying again would not help.
_LEARNERS_FAULTS = (
    ArithmeticError,
    AttributeError,
    LookupError,
    MemoryError,
    TypeError,
    ValueError,
)


def work(settings: ServerSettings, lease: Lease) -> None:
    """The process's entry point. It ends with the server, and leaves Ctrl-C to it."""
    # Importing the learners makes many objects and no garbage.
    gc.set_threshold(50_000)
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_server, daemon=True).start()
    run_job(Service(settings), lease)
    gc.freeze()


def run_job(service: Service, lease: Lease) -> None:
    """Safe to run again after an interruption at any point."""

    def begin(stage: str) -> None:
        with service.database.writing() as connection:
            if not lease.update(connection, stage=stage):
                raise FaultcastError("The job was cancelled or taken over.")

    with service.database.reading() as connection:
        if not (job := record(connection, jobs.select().filter_by(id=lease.job))):
            return  # Its project has been deleted.
    error = None
    try:
        if job["training"] and job["model"] is None:
            from faultcast.server.loop.training import train

            train(service, job, lease, begin)
        begin("predicting")
        rescore(service, job["project_id"])
    except FaultcastError as failure:
        error = str(failure)
    except _LEARNERS_FAULTS as failure:
        error = f"{type(failure).__name__}: {failure}"
    with service.database.writing() as connection:
        lease.finish(connection, error and printable(error))


def _follow_server() -> None:
    if server := parent_process():
        server.join()
        kill_with_helpers(os.getpid())
