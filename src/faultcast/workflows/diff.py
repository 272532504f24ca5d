"""The risk that a change brings a bug, where to look first, and what to do about it."""

from dataclasses import asdict, replace
from typing import Any

from threadpoolctl import threadpool_limits

from faultcast.core.errors import InputError, listed
from faultcast.core.files import StrPath
from faultcast.core.report import Column, Report, Row, Table
from faultcast.datasets.commits.advice import Adviser
from faultcast.datasets.commits.labels import labelled_monthly, start_of_last_settled
from faultcast.datasets.commits.places import changed_file, changed_functions
from faultcast.datasets.commits.proposal import Proposal
from faultcast.datasets.commits.ranges import awaits_first_commit, resolve_range
from faultcast.history.own_files import OwnFiles
from faultcast.history.repository import open_repository
from faultcast.history.touched import touched_between
from faultcast.models.change_risk.assessment import Assessment, assess
from faultcast.models.change_risk.model import MOST_COMMITS, ChangeRiskModel
from faultcast.models.change_risk.prior import ChangePrior
from faultcast.models.change_risk.reasons import Explanation
from faultcast.models.change_risk.standing import RECENT_COMMITS, Limit, Scale, recent
from faultcast.models.fix_rate.reasons import counted
from faultcast.workflows.repository import load_history

# Functions and advice are worked out for so many of the riskiest files.
FILES_EXAMINED = 20

_RISK, _WHY = Column("risk", "Risk", "percent"), Column("reasons", "Why", "list")
_FILE_COLUMNS = [_RISK, Column("path", "File", "path"), _WHY]
_FUNCTION_COLUMNS = [
    *(_RISK, Column("name", "Function"), Column("path", "File", "path")),
    *(Column("line", "Line"), Column("changed_lines", "Changed", "count")),
    Column("cyclomatic", "Complexity", "count"),
]
_COMMIT_COLUMNS = [
    *(Column("sha", "Commit", "commit"), _RISK, Column("percentile", "Percentile", "count")),
    *(Column("subject", "Subject"), _WHY),
]


def diff(
    repo: StrPath = ".",
    range: str | None = None,
    *,
    staged: bool = False,
    each: bool = False,
    fail_above: str | float | None = None,
    **settings: Any,
) -> Report:
    """The chance that a fix within a year will be traced back to a change.

    Only the history up to the change's base is learnt from, and where the change edits the
    settings, the base's apply.

    Parameters
    ----------
    range
        ``BASE..HEAD``. By default, from the merge base with the default branch to HEAD.
    staged
        Score what is staged, in place of a range.
    each
        Score each commit of the range on its own.
    fail_above
        A chance (0.3, ``"30%"``) or a percentile (``"p90"``). ``report["gate"]["failed"]`` says
        whether the change is above it.
    settings
        Any key of the settings file, such as ``bugs`` or ``exclude``.
    """
    if staged and (each or range is not None):
        raise InputError("--staged takes neither a range nor --each.")
    repository = open_repository(repo)
    limit = None if fail_above is None else Limit.parse(fail_above)
    if staged and awaits_first_commit(repository):
        return _of_first_commit()
    base, head = (repository.resolve("HEAD"), None) if staged else resolve_range(repository, range)
    touched = touched_between(repository, base, head)
    own = OwnFiles.before(repository, base, touched)
    try:
        limit = limit or _own_limit(own)
    except InputError:
        own = OwnFiles.for_repair(repository)
        limit = _own_limit(own)
    history = load_history(own, base, **settings)
    since = start_of_last_settled(history, max(MOST_COMMITS, RECENT_COMMITS))
    proposal = Proposal.of(history, head, touched, since, each=each)
    if limit:
        proposal.refuse_empty_scope()
    with threadpool_limits(1):  # The matrices are so small that further threads only spin.
        review = _Review(proposal, as_merged=not (staged or each))
    report = review.of_each() if each else review.of_whole(head)
    fields = {"base": proposal.base.revision, "head": head, "model": review.model.prior.id}
    report = replace(report, fields={**fields, **report.fields, "gate": None}, notes=review.notes())
    if not limit:
        return report
    unreadable = [path for row in proposal.commits() for path in proposal.made_unreadable(row)]
    return _gated(report, limit, report["commits"] if each else [report.fields], unreadable)


def _own_limit(own: OwnFiles) -> Limit | None:
    written = own.settings.fail_above
    return None if written is None else Limit.parse(written)


def _of_first_commit() -> Report:
    """A hook must not stand in the way of a branch's first commit, which has no base."""
    undefined = dict.fromkeys(("base", "head", "model", "risk", "percentile", "priority", "gate"))
    return Report(
        "diff",
        "Staged changes: not scored",
        {**undefined, "fast_track": False, "reasons": [], "unscored": []},
        [Table(key, [], _FILE_COLUMNS) for key in ("files", "functions", "advice")],
        notes=["This is the first commit, so there is nothing to compare it with."],
    )


def _gated(report: Report, limit: Limit, changes: list[Row], unreadable: list[str]) -> Report:
    """Code that can no longer be read could have any risk, so it meets only a limit of 100%."""
    failed = any(limit.is_exceeded(change["risk"], change["percentile"]) for change in changes)
    verdict = "Failed: the risk is above" if failed else "Passed: the risk is within"
    if unreadable and not failed and limit.is_exceeded(1, 100):
        failed = True
        verdict = (
            f"Failed: {listed(unreadable, 3)} became binary or too large to read, so the risk "
            "may be above"
        )
    return replace(
        report,
        fields={**report.fields, "gate": {"limit": str(limit), "failed": failed}},
        summary=[*report.summary, f"{verdict} the limit of {limit}."],
    )


class _Review:
    """``as_merged`` compares with whole merged branches, and not with single commits."""

    def __init__(self, proposal: Proposal, *, as_merged: bool) -> None:
        self.proposal, base = proposal, proposal.base
        outcomes, known_at = labelled_monthly(base, proposal.with_past)
        self.model = ChangeRiskModel.as_of(ChangePrior.shipped(), outcomes, known_at)
        past = recent(proposal.with_past, base.head)
        merges = base.commits.landing[past.commit] if as_merged else None
        self.scale = Scale.of(self.model, past, merges)
        self.explanation = Explanation(self.model, proposal.edits, past)
        self.paths = proposal.paths(proposal.edits.edit_change)
        self.assessments = assess(proposal.edits, self.explanation, self.scale, self.paths)
        self.sees_fixes = bool(base.commits.is_fix.any())
        self.peers = (
            f"this repository's last {len(self.scale.risks):,} "
            + ("merged changes" if as_merged else "commits")
            if self.scale.own
            else "commits in public repositories"
        )

    def notes(self) -> list[str]:
        notes = list(self.proposal.history.notes)
        if not self.assessments:
            return notes
        if not self.sees_fixes:
            notes.append(
                "No earlier commit counts as a fix, so the risk rests on other repositories. If "
                "messages hold only ticket numbers, pass --bugs FILE."
            )
        elif not self.model.learnt_from:
            notes.append("Too few bugs are over a year old to check the level of risk against.")
        return notes

    def of_each(self) -> Report:
        commits = self.proposal.history.commits
        rows = []
        for commit in self.proposal.commits():
            assessment = self.assessments.get(commit, Assessment())
            rows.append(
                {
                    "sha": commits.sha[commit],
                    "subject": commits.title(commit),
                    **self._verdict(commit, assessment),
                    "files": [self.paths[edit] for edit in assessment.edits],
                    "unscored": self.proposal.unscored(commit),
                }
            )
        if not rows:
            raise InputError("The range holds only merges. Score it as a whole, without --each.")
        return Report(
            "diff",
            f"Chance of bringing a bug, for {counted(len(rows), 'commit')}",
            {"risk": max(row["risk"] for row in rows)},
            [Table("commits", rows, _COMMIT_COLUMNS, shown=20, ranked_by="risk")],
            [f"Percentiles are among {self.peers}."],
        )

    def of_whole(self, head: str | None) -> Report:
        commit = self.proposal.history.head
        assessment = self.assessments.get(commit, Assessment())
        changes = self.proposal.edits.edit_change[assessment.edits].tolist()
        files = self._files(assessment, changes)
        advice = self._advice(assessment, changes[:FILES_EXAMINED], files)
        verdict = self._verdict(commit, assessment)
        verdict["fast_track"] &= all(row["kind"] != "missing_partner" for row in advice)
        unscored = self.proposal.unscored(commit)
        tables = [
            Table("files", files, _FILE_COLUMNS, "Review first", shown=10),
            Table("functions", self._functions(assessment, changes), _FUNCTION_COLUMNS, shown=5),
            Table("advice", advice, [Column("text", "What to do")]),
        ]
        name = f"{self.proposal.base.revision[:7]}..{head[:7]}" if head else "Staged changes"
        if files:
            title = f"{name}: {_percent(assessment.risk)} chance of bringing a bug"
            summary = [
                f"Riskier than {assessment.percentile:.0f}% of {self.peers}.",
                f"Why: {'; '.join(assessment.reasons)}.",
            ]
        else:
            edited = "product code" if self.proposal.touched[commit] else "file"
            outcome = "nothing in it can be scored" if unscored else f"no {edited} is edited"
            title, summary = f"{name}: {outcome}", []
        if unscored:
            summary.append(f"Not scored: {listed(unscored, 5)}.")
        if verdict["fast_track"]:
            summary.append("Safe to fast-track: changes like this one seldom need a fix.")
        return Report("diff", title, {**verdict, "unscored": unscored}, tables, summary)

    def _verdict(self, commit: int, assessment: Assessment) -> Row:
        proposal = self.proposal
        whole_history = self.sees_fixes and not proposal.base.repository.boundary
        trusted = proposal.is_fully_judged(commit) and (whole_history or not assessment.edits)
        return {
            "risk": assessment.risk,
            "percentile": assessment.percentile,
            "priority": assessment.priority,
            "fast_track": assessment.is_low and trusted,
            "reasons": assessment.reasons,
        }

    def _files(self, assessment: Assessment, changes: list[int]) -> list[Row]:
        return [
            {
                **vars(changed_file(self.proposal.history, change)),
                "risk": assessment.risk_of(place),
                "reasons": self.explanation.reasons(slice(edit, edit + 1)),
            }
            for place, (edit, change) in enumerate(zip(assessment.edits, changes, strict=True))
        ]

    def _functions(self, assessment: Assessment, changes: list[int]) -> list[Row]:
        rows = []
        edited = changed_functions(self.proposal.history, changes[:FILES_EXAMINED])
        for place, functions in enumerate(edited):
            for function in functions:
                row = {"path": self.paths[assessment.edits[place]], **asdict(function)}
                row["risk"] = assessment.risk_of(place, row.pop("share"))
                row["reasons"] = [
                    f"{counted(function.changed_lines, 'line')} changed",
                    f"cyclomatic complexity {function.cyclomatic}",
                ]
                rows.append(row)
        return sorted(rows, key=lambda row: (-row["risk"], -row["cyclomatic"]))

    def _advice(self, assessment: Assessment, changes: list[int], files: list[Row]) -> list[Row]:
        if not changes:
            return []
        adviser = Adviser(self.proposal)
        advice = [
            *adviser.missing_partners(changes),
            *([] if assessment.is_low else adviser.untested(changes)),
            *adviser.reviewers(changes, assessment.odds[: len(changes)]),
        ]
        file_of = dict(zip(changes, files, strict=False))
        return [
            {
                "kind": piece.kind,
                **{key: file_of[piece.change][key] for key in ("path", "line")},
                "subject": piece.subject,
                "text": piece.text,
            }
            for piece in advice
        ]


def _percent(risk: float) -> str:
    return "under 1%" if risk < 0.01 else "over 99%" if risk > 0.99 else f"{risk:.0%}"
