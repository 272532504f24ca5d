"""Which commits count as fixes, why, and what introduced each bug."""

from datetime import UTC, datetime
from typing import Any

from faultcast.core.files import StrPath
from faultcast.core.report import Column, Report, Row, Table
from faultcast.history.fix_list import Decision, list_decisions
from faultcast.history.origins import find_origins
from faultcast.history.records import History
from faultcast.history.repository import open_repository
from faultcast.history.trace import fixes_of_head, trace_commit
from faultcast.workflows.repository import load_history

_SHORT_ID = 7
_COMMIT_COLUMNS = [Column("sha", "Commit", "commit"), Column("subject", "Subject")]


def fixes(
    repo: StrPath = ".", revision: str = "HEAD", *, commit: str | None = None, **settings: Any
) -> Report:
    """The fixes in a repository, newest first, each with its evidence and its bug's origin.

    ``report["rejected"]`` holds the commits that speak of a fix and are not counted as one.

    Parameters
    ----------
    commit
        Treat this commit as a fix, whatever its message says, and report on it alone.
    settings
        Any key of the settings file, such as ``bugs``, ``include`` or ``fix_patterns``.
    """
    if commit is None:
        history = load_history(repo, revision, **settings)
        decisions = list_decisions(history, find_origins(history))
    else:
        repository = open_repository(repo)
        chosen = repository.settings().with_flags(**settings)
        history, origins = trace_commit(repository, commit, chosen, revision=revision)
        decisions = list_decisions(history, origins, fixes_of_head(history).tolist())

    accepted = [_fix_row(history, decision) for decision in decisions if decision.is_fix]
    rejected = [_row(history, decision) for decision in decisions if not decision.is_fix]
    why = Column("why", "Why")
    return Report(
        command="fixes",
        title=f"Fixes in {history.repository.name} up to {history.revision[:_SHORT_ID]}",
        fields={"revision": history.revision},
        tables=[
            Table(
                "fixes",
                accepted,
                [*_COMMIT_COLUMNS, why, Column("introduced_by", "Origin", "commit")],
                shown=20,
            ),
            Table("rejected", rejected, [*_COMMIT_COLUMNS, why], "Not counted as fixes", shown=5),
        ],
        summary=_summary(history, accepted, one_commit=commit is not None),
        notes=history.notes,
    )


def _row(history: History, decision: Decision) -> Row:
    commits, row = history.commits, decision.commit
    return {
        "sha": commits.sha[row],
        "date": datetime.fromtimestamp(commits.time[row], UTC).date().isoformat(),
        "subject": commits.title(row),
        "why": decision.why,
    }


def _fix_row(history: History, decision: Decision) -> Row:
    return {
        **_row(history, decision),
        "introduced_by": [history.commits.sha[origin] for origin in decision.origins],
        "origin_evidence": decision.origin_evidence,
        "files": decision.paths,
    }


def _summary(history: History, accepted: list[Row], *, one_commit: bool) -> list[str]:
    traced = [row for row in accepted if row["introduced_by"]]
    if one_commit:
        return [
            f"Introduced by {' and '.join(row['introduced_by'])}: {row['origin_evidence']}."
            for row in traced
        ] or ["No origin was found: the commit changes no line of source code that can be traced."]
    if not accepted and history.commits.is_fix.any():
        return ["No fix is left after the include and exclude patterns."]
    if not accepted:
        return [
            f"None of the {len(history.commits):,} commits counts as a fix. If messages hold only "
            "ticket numbers, pass --bugs FILE; or set fix_patterns in faultcast.toml."
        ]
    return [
        f"Fixes: {len(accepted):,} of {len(history.commits):,} commits. "
        f"Traced to an origin: {len(traced):,}.",
        "To correct a decision, list the commit under fixes or not_fixes in faultcast.toml.",
    ]
