"""What the operator decides. No request can change any of it."""

from dataclasses import dataclass, field
from pathlib import Path

from faultcast.core.errors import InputError

# Both databases stop at 1 GB a value, and PostgreSQL sends two digits for each byte.
LARGEST_UPLOAD = 400 * 2**20


def default_folder() -> Path:
    from platformdirs import user_data_path

    return user_data_path("faultcast", appauthor=False) / "server"


@dataclass(frozen=True)
class ServerSettings:
    """How one server process runs.

    Attributes
    ----------
    data
        The folder for the SQLite database and the models, unless they are given other places.
    database, models
        A PostgreSQL URL; a folder or an ``s3://`` URL.
    sample
        The share of cleared modules that join the queue.
    job_seconds, job_bytes
        What one training may take. By default its memory is half the machine's.
    lease_seconds
        How long after a server's last sign of life another takes over its job.
    """

    data: Path = field(default_factory=default_folder)
    database: str | None = field(default=None, repr=False)
    models: str | None = None
    max_bytes: int = 64 * 2**20
    max_rows: int = 200_000
    max_columns: int = 1000
    sample: float = 0.05
    job_seconds: int = 3600
    job_bytes: int | None = None
    lease_seconds: int = 15

    def private_folder(self) -> Path:
        """The data folder, made for its owner alone if it is new."""
        try:
            self.data.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise InputError(f"Cannot keep data in {self.data}: {error.strerror}.") from error
        return self.data.resolve()
