"""What a scan found, as a table and sentences."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

from faultcast.core.report import Column, Report, Row, Table
from faultcast.evaluation.backtest import Backtest, Verdict
from faultcast.evaluation.effort import READING_SHARE
from faultcast.history.records import History
from faultcast.models.fix_rate.budget import Budget
from faultcast.models.fix_rate.forecast import Forecast, Forecaster, ReadingList
from faultcast.models.fix_rate.reasons import counted, lasting

SHOWN = 15
# With less history than this, the ranking is mostly what other repositories suggest.
ENOUGH_DAYS, ENOUGH_FIXES = 365, 20

Columns = Mapping[str, Sequence[Any]]


def ranked_rows(forecast: Forecast, extra: Columns, first: Sequence[int] = ()) -> list[Row]:
    """A row for each file or function: those in ``first`` and then the rest, each by risk."""
    columns = {
        **_identity(forecast),
        "priority": forecast.priority.tolist(),
        "expected_fixes": forecast.expected.tolist(),
        **extra,
    }
    rows = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    listed = set(first)
    order = sorted(forecast.riskiest_first().tolist(), key=lambda row: row not in listed)
    return [rows[row] for row in order]


def _identity(forecast: Forecast) -> Columns:
    snapshot = forecast.snapshot
    lines, risk = snapshot.lines.tolist(), forecast.risk.tolist()
    return {"path": snapshot.paths, **snapshot.places, "lines": lines, "risk": risk}


@dataclass(frozen=True, eq=False)
class Findings:
    history: History
    level: str
    model: Forecaster
    forecast: Forecast
    tested: Backtest
    budget: Budget | None

    def report(self, extra: Columns, *, with_curves: bool) -> Report:
        """``extra`` holds further values for each row, among them its reasons."""
        history, forecast = self.history, self.forecast
        what = "What to read first" if self.budget else "Chance of a fix within 12 months"
        return Report(
            "scan",
            f"{what}: {history.repository.name} at {history.revision[:7]}",
            {
                "repository": history.repository.name,
                "revision": history.revision,
                "date": forecast.snapshot.date,
                "level": self.level,
                **self.model.describe(),
                "commits": len(history.commits),
                "fixes": self._fixes,
                "lines": forecast.total_lines,
                "expected_fixes": forecast.total_fixes,
                "budget": self._budget_fields(),
                "backtest": asdict(self._verdict) if self._verdict else None,
                **({"curves": self.tested.curves()} if with_curves else {}),
            },
            [self._table(extra)],
            summary=list(self._summary()),
            notes=[*history.notes, *self._thin_history()],
        )

    def feature_columns(self) -> Columns:
        features = self.forecast.snapshot.features
        identity = _identity(self.forecast)
        measures = {name: values.tolist() for name, values in features.items()}
        blobs = self.forecast.snapshot.evidence["blob"]
        return {**identity, "content_hash": blobs, **measures, "lines": identity["lines"]}

    @cached_property
    def _reading(self) -> ReadingList | None:
        if self.budget is None:
            return None
        return self.forecast.reading_list(self.budget.lines_of(self.forecast.total_lines))

    @cached_property
    def _verdict(self) -> Verdict | None:
        share = self.budget.share_of(self.forecast.total_lines) if self.budget else READING_SHARE
        return self.tested.verdict(share) if self.tested else None

    @property
    def _fixes(self) -> int:
        return int(self.history.commits.is_fix.sum())

    def _budget_fields(self) -> Row | None:
        if self._reading is None:
            return None
        return asdict(self._reading) | {"rows": len(self._reading.rows)}

    def _table(self, extra: Columns) -> Table:
        columns = [
            Column("risk", "Risk", "percent"),
            *([Column("lines", "Lines", "count")] if self._reading else []),
            Column("path", "File", "path"),
            *([Column("name", "Function", "path")] if self.level == "function" else []),
            Column("reasons", "Why", "list"),
        ]
        if self._reading is None:
            return Table(f"{self.level}s", ranked_rows(self.forecast, extra), columns, shown=SHOWN)
        listed = len(self._reading.rows)
        rows = ranked_rows(self.forecast, extra, self._reading.rows)
        for place, row in enumerate(rows):
            row["in_budget"] = place < listed
        return Table(f"{self.level}s", rows, columns, shown=listed)

    def _summary(self) -> Iterator[str]:
        if (reading := self._reading) and reading.rows:
            yield (
                f"Read the first {counted(len(reading.rows), self.level)}: "
                f"{counted(reading.lines, 'line')} ({reading.share_of_lines:.0%} of all), where "
                f"{reading.share_of_fixes:.0%} of the next year's fixes are expected "
                f"({reading.expected_fixes:,.1f} of {self.forecast.total_fixes:,.1f})."
            )
        elif reading:
            yield f"No {self.level} is short enough for this budget."
        yield from self.model.remarks()
        yield str(
            self._verdict
            or "There is too little history, or there are too few fixes, for a back-test."
        )

    def _thin_history(self) -> Iterator[str]:
        days, commits = self.forecast.snapshot.project_days, len(self.history.commits)
        if days < ENOUGH_DAYS or self._fixes < ENOUGH_FIXES:
            yield (
                f"This rests on little: {counted(commits, 'commit')} in {lasting(days)}, with "
                f"{counted(self._fixes, 'fix')} recognised. The order follows mostly from size and "
                "recent changes, and the risks are rough."
            )
