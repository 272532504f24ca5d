"""Features that say the same kind of thing, and so are weighed together as one reason."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

import numpy as np

from faultcast.core.arrays import Bools

# A feature belongs to the first family with a pattern for it.
FAMILIES = {
    "file": ("file_*",),
    "folder": ("folder_*",),
    "likeness": ("vocabulary_*", "namesake_*", "language_*"),
    "inheritance": ("inherited_*",),
    "fixes": ("fix*",),
    "novelty": (
        *("added_*", "additions_*", "new_lines_*", "deleted_*", "churn_*", "fresh_*"),
        *("maturity", "age_days"),
    ),
    "changes": ("commits*", "*edits*", "busy_*", "authors*", "days_since_change", "patches"),
    "todos": ("todos",),
    "code": ("*",),
}


def membership(features: Sequence[str]) -> Bools:
    """A row for each feature and a column for each family."""
    matches = np.array(
        [
            [any(fnmatchcase(name, pattern) for pattern in family) for family in FAMILIES.values()]
            for name in features
        ]
    )
    return np.asarray(np.eye(len(FAMILIES), dtype=bool)[matches.argmax(axis=1)])
