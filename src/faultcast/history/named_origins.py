"""Origins that a fix's own message names."""

import re
from functools import cached_property

from faultcast.history.commit_ids import CommitIndex
from faultcast.history.records import Commits

_ID = r"[0-9a-f]{7,64}\b"
_NAMED = re.compile(
    rf"^(?:fixes: +|this reverts commit )(?P<id>{_ID})"
    r"|\b(?:introduced|caused|broken?|regress(?:ed|ion)) (?:\w+ )?(?:in|by|from|since|with) "
    rf"(?:the )?(?:commit |PR ?)?[`(]?(?:(?:\S{{1,200}}/commit/)?(?P<mentioned>{_ID})"
    r"|(?:#|\S{1,200}/pull/)(?P<request>\d+)\b)",
    re.IGNORECASE | re.MULTILINE,
)
_HINTS = ("fixes:", "revert", "introduced", "caused", "broke", "regress")
_REVERTED_SUBJECT = re.compile(r'revert:? "?(.+?)"?(?: \(#\d+\))?$', re.IGNORECASE)
_SQUASHED = re.compile(r"\(#(\d+)\)$")


def names_origin(message: str) -> bool:
    """Whether a message has the form of one that names an origin."""
    return bool(_NAMED.search(message) or _REVERTED_SUBJECT.match(message.partition("\n")[0]))


class NamedOrigins:
    """Finds commits by id, by the number of a squashed pull request, or by a reverted subject."""

    def __init__(self, commits: Commits) -> None:
        self._commits = commits
        self._index = CommitIndex(commits.sha)

    def of(self, fix: int) -> list[int]:
        message = self._commits.message[fix]
        lowered = message.lower()
        if not any(hint in lowered for hint in _HINTS):
            return []
        found = []
        for sha, mentioned, request in _NAMED.findall(message):
            if request:
                found += self._earlier(f"#{request}", fix)
            else:
                found += self._index.find_all([sha or mentioned])
        if not found and (revert := _REVERTED_SUBJECT.match(self._commits.subject(fix))):
            found = self._earlier(revert[1], fix)
        return [commit for commit in dict.fromkeys(found) if commit < fix]

    def _earlier(self, name: str, fix: int) -> list[int]:
        return [commit for commit in self._by_name.get(name, ()) if commit < fix][-1:]

    @cached_property
    def _by_name(self) -> dict[str, list[int]]:
        commits: dict[str, list[int]] = {}
        for commit, message in enumerate(self._commits.message):
            subject = message.partition("\n")[0]
            commits.setdefault(subject, []).append(commit)
            if subject.endswith(")") and (request := _SQUASHED.search(subject)):
                commits.setdefault(f"#{request[1]}", []).append(commit)
        return commits
