"""Conventions and keywords that mark a message as a fix, or as something else."""

import re

Verdict = tuple[float, str]

_MERGE = re.compile(
    r"Merge(?:d)? (?:(?:pull request|PR) #?\d+(?: (?:from|in) (?P<fork>\S+))?"
    r"|(?:remote-tracking )?(?:branch|tag)(?:es)? '(?P<branch>[^']+)'.*)"
)
_FIX_BRANCH = re.compile(r"(?:^|[/_-])(?:bug|hot)?(?:fix(?:es)?|bugs?)(?:$|[/_-])", re.IGNORECASE)
_CONVENTIONAL = re.compile(r"(?P<type>[a-z]+)(?:\((?P<scope>[^)]*)\))?!?: ", re.IGNORECASE)
_FIX_TYPES = {"fix", "bugfix", "hotfix", "bug"}
_OTHER_TYPES = {"build", "chore", "ci", "doc", "docs", "feat", "feature", "perf", "refactor"}
_OTHER_TYPES |= {"release", "style", "test", "tests"}
_REVERT = re.compile(r"^This reverts commit [0-9a-f]{7,}|\Arevert\b", re.MULTILINE | re.IGNORECASE)
_TRAILER = re.compile(r"^Fixes: +[0-9a-f]{7,64}\b", re.MULTILINE | re.IGNORECASE)
_DEFECT = re.compile(
    r"\b(?:(?:bug|hot)?fix(?:e[sd]|ing)?|bugs?|crash\w*|regressions?|deadlocks?|segfaults?|npe"
    r"|leaks?|overflows?|race condition|incorrect(?:ly)?|wrong(?:ly)?|broken|off.by.one"
    r"|use.after.free|infinite loop|false (?:positive|negative)s?|cve-\d+)\b",
    re.IGNORECASE,
)
_TIDYING = re.compile(
    r"\b(?:typos?|spelling|grammar|wording)\b|\bfix\w* (?:\S+ )?(?:ci|lint\w*|warnings?|docs?"
    r"|comments?|tests?|formatting|style|whitespace)\W*$",
    re.IGNORECASE,
)


def judge(message: str) -> Verdict:
    """A score from 0 to 1, and the evidence; that is empty when nothing speaks of a fix."""
    subject, _, body = message.partition("\n")
    if merge := _MERGE.match(subject):
        return _judge_merge(merge, subject, body)
    if _TRAILER.search(body):
        return 0.98, "Fixes: trailer"
    if _REVERT.search(message):
        return 0.8, "reverts a commit"
    defect = _DEFECT.search(subject)
    if tidying := _TIDYING.search(subject):
        return 0.05, f'tidying: "{tidying[0]}"' if defect else ""
    if conventional := _CONVENTIONAL.match(subject):
        kind = conventional["type"].lower()
        if kind in _FIX_TYPES:
            return 0.95, f'conventional commit "{kind}"'
        if kind in _OTHER_TYPES:
            return 0.05, f'conventional commit "{kind}"' if defect else ""
    return (0.8, f'message says "{defect[0]}"') if defect else (0.1, "")


def _judge_merge(merge: re.Match[str], subject: str, body: str) -> Verdict:
    """Git's own subject says nothing, so go by the request's title and the branch's name."""
    title = subject[merge.end() :].strip(" :") or body.strip().partition("\n")[0]
    verdict = judge(title) if title and not _MERGE.match(title) else (0.1, "")
    branch = merge["branch"] or (merge["fork"] or "").partition("/")[2]
    if not verdict[1] and _FIX_BRANCH.search(branch):
        return 0.7, f'branch "{branch}"'
    return verdict
