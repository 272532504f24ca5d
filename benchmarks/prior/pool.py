"""The repositories that the priors learn from, and their labelled snapshots."""

import csv
import pickle
from pathlib import Path

from faultcast.core.settings import Settings
from faultcast.core.snapshot import DAY
from faultcast.datasets.snapshots.dates import past_cutoffs
from faultcast.datasets.snapshots.files import file_snapshots
from faultcast.datasets.snapshots.functions import functions_in
from faultcast.history.read import read_history

LIST = Path(__file__).with_name("pool.csv")
FILE_DATES = 12
# Functions need parsing, so they are taken at fewer dates: these, counted back from the latest.
FUNCTION_DATES = (1, 5)
# The prior is all that a young repository has, so it also sees each one at these ages in days.
YOUNG = (0, 45, 200)


def add_arguments(parser):
    parser.add_argument("clones", help="where each clone is, such as 'clones/{owner}/{name}'")
    parser.add_argument("--work", type=Path, required=True, help="a folder to keep snapshots in")


def load_pool(arguments, level):
    """Each repository's snapshots, oldest first. Empty the work folder when features change."""
    arguments.work.mkdir(parents=True, exist_ok=True)
    pool = {}
    with LIST.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            owner, name = row["repository"].split("/")
            kept = arguments.work / f"{owner}+{name}.{level}.pickle"
            if not kept.exists():
                clone = arguments.clones.format(owner=owner, name=name)
                history = read_history(clone, row["commit"], Settings())
                kept.write_bytes(pickle.dumps(_snapshots(history, level)))
            pool[row["repository"]] = pickle.loads(kept.read_bytes())
    return pool


def _snapshots(history, level):
    yearly = past_cutoffs(history, FILE_DATES)
    if level == "function":
        chosen = sorted(yearly[-back] for back in FUNCTION_DATES if back <= len(yearly))
        return functions_in(history, file_snapshots(history, chosen))
    start = history.commits.landed[0]
    young = {history.commit_at(start + days * DAY) for days in YOUNG}
    snapshots = file_snapshots(history, sorted(young.union(yearly)))
    return [snapshot for snapshot in snapshots if snapshot.later_fixes is not None]
