"""A repository's files or functions as of one commit: what mining hands to the models."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from faultcast.core.arrays import Floats, Ints

DAY = 86_400
YEAR = 365 * DAY
HORIZON = YEAR
"""How far ahead a risk looks, in seconds."""


def iso_date(time: float) -> str:
    """The day in UTC, from seconds since 1970."""
    return (date(1970, 1, 1) + timedelta(seconds=time)).isoformat()


@dataclass(frozen=True, eq=False)
class Snapshot:
    """One row per file or function. Everything but ``later_fixes`` was known at ``revision``.

    Attributes
    ----------
    commit, revision, time
        The commit's row in the history, its id, and its time in seconds since 1970.
    project_days
        How long the history was by then.
    lines
        The lines to read. A function's leave out those of the functions inside it.
    features
        Measures in their natural units, finite and never negative.
    evidence
        Names that reasons can quote, such as each row's latest fix; empty where there is none.
    later_fixes
        Fixes that touched each row within the horizon; None until the whole of it has passed.
    places
        For functions: each one's ``name``, first ``line`` and ``end_line``. Empty for files.
    """

    commit: int
    revision: str
    time: int
    project_days: float
    paths: list[str] = field(repr=False)
    lines: Ints = field(repr=False)
    features: dict[str, Floats] = field(repr=False)
    evidence: dict[str, list[str]] = field(repr=False)
    later_fixes: Floats | None = field(repr=False)
    places: dict[str, list[str] | list[int]] = field(default_factory=dict, repr=False)

    def __len__(self) -> int:
        return len(self.paths)

    @property
    def date(self) -> str:
        return iso_date(self.time)

    def rows_of(self, paths: list[str]) -> list[int]:
        """In a snapshot of files, the row of each of these."""
        rows = {path: row for row, path in enumerate(self.paths)}
        return [rows[path] for path in paths]

    @property
    def outcome(self) -> Floats:
        """``later_fixes``, for a snapshot that is known to have them."""
        assert self.later_fixes is not None
        return self.later_fixes
