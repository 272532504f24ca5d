"""The server's side of background work: lease a job, start its process, keep it within limits."""

import logging
import multiprocessing
import threading
import time
from multiprocessing.process import BaseProcess

import psutil

from faultcast.server.background.processes import kill_with_helpers, memory_of
from faultcast.server.background.worker import work
from faultcast.server.loop.jobs import Lease, claim, lease_end
from faultcast.server.service import Service

POLL_SECONDS = 0.25

log = logging.getLogger(__name__)


class Supervisor(threading.Thread):
    """Runs jobs of one kind in turn, so that a rollback never waits for a training."""

    def __init__(self, service: Service, *, training: bool) -> None:
        super().__init__(daemon=True)
        self._database, self._settings = service.database, service.settings
        self._training = training
        self._memory = self._settings.job_bytes or psutil.virtual_memory().total // 2
        self._stopping = threading.Event()

    def run(self) -> None:
        seconds = self._settings.lease_seconds
        while not self._stopping.wait(POLL_SECONDS):
            try:
                if lease := claim(self._database, seconds, training=self._training):
                    self._supervise(lease)
            except Exception:
                # Most likely the database is away. The lease runs out, and the job is tried again.
                log.exception("Background work was interrupted.")
                self._stopping.wait(seconds)

    def stop(self) -> None:
        self._stopping.set()
        self.join()

    def _supervise(self, lease: Lease) -> None:
        context = multiprocessing.get_context("spawn")
        process = context.Process(target=work, args=(self._settings, lease))
        process.start()
        try:
            excess = self._watch(process, lease)
            died = process.exitcode
        finally:
            if process.is_alive():
                kill_with_helpers(process.pid)
            process.join()
        # None of these touches a job that has finished or been cancelled.
        with self._database.writing() as connection:
            if excess:
                lease.finish(connection, f"It needed more than the limit of {excess}.")
            elif died is None:
                lease.release(connection)
            else:
                lease.crashed(connection, f"exit code {died}")

    def _watch(self, process: BaseProcess, lease: Lease) -> str | None:
        """Wait until the process ends or should be ended. Returns the limit that it passed."""
        settings = self._settings
        started = renewed = time.monotonic()
        while process.is_alive() and not self._stopping.is_set():
            if time.monotonic() - started > settings.job_seconds:
                return f"{settings.job_seconds:,} seconds"
            if memory_of(process.pid) > self._memory:
                return f"{self._memory // 2**20:,} MiB of memory"
            if time.monotonic() - renewed > settings.lease_seconds / 5:
                renewed = time.monotonic()
                with self._database.writing() as connection:
                    if not lease.update(connection, leased_until=lease_end(settings.lease_seconds)):
                        break
            process.join(POLL_SECONDS)
        return None
