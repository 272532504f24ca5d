"""Who is who: one person under several names and addresses, and bots."""

import re
from collections.abc import Sequence

import numpy as np

from faultcast.core.arrays import Ints
from faultcast.history.git import as_input, decode
from faultcast.history.mining.store import ObjectStore
from faultcast.history.records import Author

_BOT_NAME = re.compile(
    r"\[bot\]|(?:^|[ ._-])(?:ro)?bot$|^bot[._-]|(?-i:[a-z]Bot$)|^(?:dependabot|renovate|greenkeeper"
    r"|github[ -]actions?|pre-commit-ci|semantic-release|weblate|transifex|travis[ -]?ci)\b",
    re.IGNORECASE,
)
# Strangers share these, so they join nobody.
_SHARED_ADDRESS = re.compile(r"^[^@]*$|^(?:no-?reply|none|unknown|nobody|root|you|devnull)@")


def apply_mailmap(store: ObjectStore, signatures: Sequence[str], blob: str) -> list[str]:
    """Each ``Name <address>`` as the ``.mailmap`` with this blob id would have it."""
    arguments = ("-c", f"mailmap.blob={blob}", "check-mailmap", "--stdin")
    return decode(store.run(*arguments, input=as_input(signatures))).split("\n")[:-1]


def find_authors(signatures: Sequence[str], bots: Sequence[str]) -> tuple[Ints, list[Author]]:
    """The author of each signature, and the authors.

    A signature joins an earlier one with the same address or the same full name. It never
    joins two earlier authors together, as that would change the past.
    """
    named_bots = {bot.casefold() for bot in bots}
    authors: list[Author] = []
    known: dict[tuple[bool, str], int] = {}
    rows = []
    for signature in signatures:
        name, _, email = signature.removesuffix(">").rpartition("<")
        name, address = name.strip(), email.casefold()
        is_bot = bool(
            _BOT_NAME.search(name) or "[bot]" in address or {name.casefold(), address} & named_bots
        )
        keys = [signature.casefold()]
        if not _SHARED_ADDRESS.search(address):
            keys.append(address)
        if " " in name:
            keys.append(name.casefold())
        row = next((known[is_bot, key] for key in keys if (is_bot, key) in known), len(authors))
        if row == len(authors):
            authors.append(Author(name, email, is_bot))
        for key in keys:
            known.setdefault((is_bot, key), row)
        rows.append(row)
    return np.array(rows, dtype=np.int64), authors
