"""Finding the ids of known bugs in commit messages."""

import re
from collections.abc import Iterable

# PROJ-12, or a number marked as a ticket's. Another project's owner/name#12 is not ours.
_MENTION = re.compile(
    r"(?<![a-z0-9])(?P<key>[a-z][a-z0-9]*)-(?P<serial>\d+)(?![a-z0-9]|\.\d)"
    r"|(?:(?<![\w&])#|/issues/|\b(?:issue|bug|ticket|gh)[ :_]*#?)(?P<number>\d+)\b",
    re.IGNORECASE,
)
_NUMBER_PREFIXES = {"GH", "ISSUE", "BUG", "TICKET"}


def names_ticket(message: str) -> bool:
    return bool(_MENTION.search(message))


class TicketFinder:
    """Knows ids such as ``PROJ-12``, ``#12`` and ``12``."""

    def __init__(self, bug_ids: Iterable[str]) -> None:
        self._bugs = {bug.strip().upper().removeprefix("#") for bug in bug_ids}

    def bug_in(self, message: str) -> str | None:
        """The first of the bugs that a message names."""
        for key, serial, number in _MENTION.findall(message):
            key = key.upper()
            if key and f"{key}-{serial}" in self._bugs:
                return f"{key}-{serial}"
            number = serial if key in _NUMBER_PREFIXES else number
            if number and number in self._bugs:
                return f"#{number}"
        return None
