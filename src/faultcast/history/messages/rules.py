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
# Reverting a revert lands the change again. Git 2.43 and later call that "Reapply".
_RELANDS = re.compile(r'(?:reapply|revert:? "?revert)\b(?!:? "?revert\b)', re.IGNORECASE)
_REVERTED = re.compile(r"^This reverts commit [0-9a-f]{7}", re.MULTILINE)
_TRAILER = re.compile(r"^Fixes: +[0-9a-f]{7,64}\b", re.MULTILINE | re.IGNORECASE)
_CLAIM = re.compile(r"\b(?:(?:bug|hot)?fix|bug|correct|wrong|incorrect|broken)", re.IGNORECASE)
_HARM = re.compile(r"\b(?:bug|crash|regression|leak|caus|break|broke)", re.IGNORECASE)
_SLIPS = re.compile(r"\b(?:typos?|(?:mis)?spellings?|grammar|wording)\b", re.IGNORECASE)
# A pull-request template asks for the type of change: a ticked box, a label, or an answer.
_STATED_TYPE = re.compile(
    r"^(?:[-*] \[x\] |/kind |#+ [\w ]{0,20}\b(?:type|kind)\b.{0,30}\n\s{0,4}(?:[-*] )?\[? ?)"
    r"(?:(?P<fix>(?:bug|hot) ?fix|bug)|(?:new )?feature|improvement|enhancement|refactor(?:ing)?"
    r"|documentation|clean ?up)(?: ?\]| \(.*)? *$",
    re.IGNORECASE | re.MULTILINE,
)
_CI = r"ci|travis(?:[ -]ci)?|appveyor|circle ?ci|github actions?"
_CHECKERS = (
    r"lint(?:s|ers?|ing)?|(?:es|ts|js|py|kt|go|golangci-?)lint|clippy|flake8|pep8|ruff|rubocop"
    r"|mypy|pyright|phpstan|psalm|dialyzer|checkstyle|findbugs|spotbugs|clang-tidy|shellcheck"
    r"|rustfmt|gofmt|prettier|cod(?:e|ing) ?style"
)
_FINDINGS = (
    r"builds?|jobs?|tests?|checks?|failures?|errors?|issues?|problems?|warnings?|lints?"
    r"|violations?|offen[cs]es?|complaints?|suggestions?|findings?"
)
_WARNINGS = (
    r"(?:compiler?|compilation|build|gcc|clang|msvc|generics|unchecked|javadoc|unused(?: \w+)?"
    r"|-W\S+) warnings?"
)
_PROSE_PARTS = r"docs?|documentation|readme|changelog|javadocs?|docstrings?"
_END = r"\W*$| \(?#\d"
_WHERE = r"[:,] | \(| (?:in|on|for|of|with|from|under|after|about|by) "
# The thing fixed has to end the clause: "fix comment parsing" and "fix CI detection" are fixes.
_UPKEEP = re.compile(
    rf"\bfix\w*:? (?:[\w'.-]+ ){{0,2}}?(?:{_PROSE_PARTS}|comments?|(?:{_CI}|{_CHECKERS})"
    rf"(?: (?:{_FINDINGS}))?|{_WARNINGS})(?={_END})"
    rf"|\bfix\w*:? (?:(?:an?|the|some|all|more|new|few|minor|failing) ){{0,2}}"
    rf"(?:(?:{_CI}|{_CHECKERS})(?: (?:{_FINDINGS}))?|{_WARNINGS})(?={_WHERE}| that )"
    r"|\bfix\w* (?:\w+ )?(?:docs?|documentation|javadocs?|docstrings?)(?= (?:in|for|of|on) )"
    rf"|\bfix\w*:? (?:some |the )?(?:formatting|style|whitespace|indentation|warnings?|nits?)"
    rf"(?={_END})"
    rf"|^(?:(?:some|more|minor) )?(?:{_CI}|{_CHECKERS}|{_WARNINGS}|pr|(?:code )?review) fix\w*"
    rf"(?={_END}|{_WHERE}| - )|^\[ci\]",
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
    if _RELANDS.match(subject):
        return 0.05, "lands a reverted commit again"
    if _REVERT.match(subject) or _REVERTED.search(body):
        return 0.8, "reverts a commit"
    if (tidying := _tidying(subject)) and not _HARM.search(subject):
        return _refusal(subject, f'tidying: "{tidying[0]}"')
    if conventional := _CONVENTIONAL.match(subject):
        kind, scope = conventional["type"].lower(), (conventional["scope"] or "").lower()
        if kind in _OTHER_TYPES:
            return _refusal(subject, f'conventional commit "{kind}"')
        if kind in _FIX_TYPES and scope in _UPKEEP_SCOPES:
            return _refusal(subject, f'conventional commit "{kind}({scope})"')
        if kind in _FIX_TYPES:
            return 0.95, f'conventional commit "{kind}"'
    stated = {bool(fix) for fix in _STATED_TYPE.findall(body)}
    if stated == {True}:
        return 0.9, "its stated type is a fix"
    if stated == {False} and not _CLAIM.search(subject):
        return _refusal(subject, "")
    return None


def _tidying(subject: str) -> re.Match[str] | None:
    lowered = subject.lower()
    may_be_upkeep = "fix" in lowered or lowered.startswith("[ci]")
    return _SLIPS.search(subject) or (_UPKEEP.search(subject) if may_be_upkeep else None)


def _refusal(subject: str, evidence: str) -> Verdict:
    """Only a message that looks like a fix needs a reason for not being one."""
    return 0.05, evidence if _CLAIM.search(subject) else ""
