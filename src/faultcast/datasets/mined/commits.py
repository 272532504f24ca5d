"""One row for each commit that changes product code."""

import numpy as np
import polars as pl

from faultcast.core.arrays import Floats
from faultcast.core.change_set import ChangeSet
from faultcast.core.snapshot import HORIZON
from faultcast.datasets.commits.features import change_set
from faultcast.datasets.commits.kamei import kamei_features
from faultcast.datasets.commits.labels import labelled
from faultcast.datasets.mined.columns import label_columns, times
from faultcast.history.records import History

_SUMMED = ("hunks", "distinct_hunks", "insertions", "one_line_swaps", "rewritten", "scatter")
_AVERAGED = ("file_", "folder_")


def commit_table(history: History, *, authors: bool = False) -> pl.DataFrame:
    """A commit is defective once a fix traces back to it, and clean after a year without one."""
    outcomes = labelled(history, change_set(history))
    changes, commits = outcomes.changes, history.commits
    found = np.isfinite(outcomes.found_at)
    known_at = np.where(outcomes.settled(history.now), changes.time + HORIZON, np.nan)
    identity = {"sha": [commits.sha[row] for row in changes.commit.tolist()]}
    if authors:
        people = [history.authors[row] for row in commits.author[changes.commit].tolist()]
        identity["author"] = [person.name for person in people]
        identity["author_email"] = [person.email for person in people]
    # A project's age and pace would only tell a learner the date.
    own = {name: v for name, v in changes.features.items() if not name.startswith("project_")}
    return pl.DataFrame(
        {
            **{name: pl.Series(texts, dtype=pl.String) for name, texts in identity.items()},
            "observed_at": times(changes.time),
            **kamei_features(history, changes),
            **own,
            **_over_edits(changes),
            **label_columns(found, np.where(found, outcomes.found_at, known_at)),
        }
    )


def _over_edits(changes: ChangeSet) -> dict[str, Floats]:
    """Sums of the edits' shapes, and means of the files' pasts in which large edits weigh more."""
    features = changes.edit_features
    weight = np.sqrt(features["code_added"] + 1)
    whole = changes.total(weight)
    sums = {name: changes.total(features[name]) for name in _SUMMED}
    return sums | {
        name: changes.total(values * weight) / whole
        for name, values in features.items()
        if name.startswith(_AVERAGED)
    }
