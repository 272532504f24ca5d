"""Conventions that decide whether a message is a fix, whatever its other words say."""

import re
from typing import NamedTuple

Verdict = tuple[float, str]

_MERGE = re.compile(
    r"Merged? (?:(?:pull request|PR) #?\d+(?: (?:from|in) (?P<fork>\S+))?"
    r"|(?:remote-tracking )?(?:branch|tag)(?:es)? '(?P<branch>[^']+)'.*)"
)
_FIX_BRANCH = re.compile(r"(?:^|[/_-])(?:bug|hot)?(?:fix(?:es)?|bugs?)(?:$|[/_-])", re.IGNORECASE)
_CONVENTIONAL = re.compile(r"(?P<type>[a-z]+)(?:\((?P<scope>[^)]*)\))?!?: ", re.IGNORECASE)
_FIX_TYPES = {"fix", "bugfix", "hotfix", "bug"}
_OTHER_TYPES = {"build", "chore", "ci", "doc", "docs", "feat", "feature", "perf", "refactor"}
_OTHER_TYPES |= {"release", "style", "test", "tests"}
_UPKEEP_SCOPES = {"ci", "deps", "deps-dev", "doc", "docs", "lint", "style", "test", "tests"}
_REVERT = re.compile(r"revert\b", re.IGNORECASE)
_REVERTED = re.compile(r"^This reverts commit [0-9a-f]{7}", re.MULTILINE)
_TRAILER = re.compile(r"^Fixes: +[0-9a-f]{7,64}\b", re.MULTILINE | re.IGNORECASE)
_CLAIM = re.compile(r"\b(?:(?:bug|hot)?fix|bug|correct|wrong|incorrect|broken)", re.IGNORECASE)
_HARM = re.compile(r"\b(?:bug|crash|regression|leak|caus|break|broke)", re.IGNORECASE)
_SLIPS = re.compile(r"\b(?:typos?|(?:mis)?spellings?|grammar|wording)\b", re.IGNORECASE)
# The thing fixed has to end the clause: "fix comment parsing" is a fix.
_UPKEEP = re.compile(
    r"\bfix\w*:? (?:[\w'.-]+ ){0,2}?(?:ci(?: build| failures?)?|docs?|documentation|readme"
    r"|changelog|javadocs?|docstrings?|comments?|code style|coding style|checkstyle|rustfmt|gofmt"
    r"|(?:lint|linter|linting|clippy|eslint|flake8|pep8|mypy)(?: errors?| issues?| warnings?)?"
    r"|(?:compiler?|compilation|build|unused \w+) warnings?)(?:\W*$| \(?#\d)"
    r"|\bfix\w* (?:\w+ )?(?:docs?|documentation|javadocs?|docstrings?) (?=(?:in|for|of|on) )"
    r"|\bfix\w*:? (?:some |the )?(?:formatting|style|whitespace|indentation|warnings?)"
    r"(?:\W*$| \(?#\d)",
    re.IGNORECASE,
)


class Merge(NamedTuple):
    """Git's own subject says nothing; the request's title and the branch's name do."""

    title: str
    branch: str

    @property
    def from_fix_branch(self) -> bool:
        return bool(_FIX_BRANCH.search(self.branch))


def read_merge(subject: str, body: str) -> Merge | None:
    """None unless git or a forge wrote the subject."""
    if not (merge := _MERGE.match(subject)):
        return None
    title = subject[merge.end() :].strip(" :") or body.strip().partition("\n")[0]
    if _MERGE.match(title) or title.lstrip("# ").startswith("Conflicts:"):
        title = ""
    return Merge(title, merge["branch"] or (merge["fork"] or "").partition("/")[2])


def conventional_verdict(subject: str, body: str) -> Verdict | None:
    """A score and its evidence, or None where no convention applies."""
    if _TRAILER.search(body):
        return 0.98, "Fixes: trailer"
    if _REVERT.match(subject) or _REVERTED.search(body):
        return 0.8, "reverts a commit"
    if (tidying := _SLIPS.search(subject) or _UPKEEP.search(subject)) and not _HARM.search(subject):
        return _refusal(subject, f'tidying: "{tidying[0].rstrip(" .(#0123456789")}"')
    if conventional := _CONVENTIONAL.match(subject):
        kind, scope = conventional["type"].lower(), (conventional["scope"] or "").lower()
        if kind in _OTHER_TYPES:
            return _refusal(subject, f'conventional commit "{kind}"')
        if kind in _FIX_TYPES and scope in _UPKEEP_SCOPES:
            return _refusal(subject, f'conventional commit "{kind}({scope})"')
        if kind in _FIX_TYPES:
            return 0.95, f'conventional commit "{kind}"'
    return None


def _refusal(subject: str, evidence: str) -> Verdict:
    """Only a message that looks like a fix needs a reason for not being one."""
    return 0.05, evidence if _CLAIM.search(subject) else ""
