"""Facts that a report quotes but no model reads, so they are gathered only when asked for."""

from dataclasses import replace

from faultcast.core.arrays import Ints
from faultcast.core.report import Row
from faultcast.core.snapshot import Snapshot, iso_date
from faultcast.datasets.code_metrics import measure_blobs
from faultcast.datasets.snapshots.work import Past, Work
from faultcast.history.records import NONE, History

# McCabe's limit, from "A Complexity Measure".
NOTABLE_COMPLEXITY = 10
FIXES_PER_FILE = 40


def with_hardest_functions(history: History, files: Snapshot, rows: Ints) -> Snapshot:
    """The snapshot, naming the most complex function in each of these files if it is notable."""
    tree = history.tree(files.commit)
    blobs = [(tree.path[row], tree.blob[row]) for row in rows.tolist()]
    measured = measure_blobs(history.repository, history.settings, blobs)
    names, complexities = [""] * len(files), [""] * len(files)
    for row, metrics in zip(rows.tolist(), measured, strict=True):
        if metrics and metrics.file["max_cyclomatic"][0] >= NOTABLE_COMPLEXITY:
            functions, complexity = metrics.functions, metrics.functions["cyclomatic"]
            name, owner = (
                each[complexity.argmax()] for each in (functions.names, functions.owners)
            )
            is_shared = owner and functions.names.count(name) > 1
            names[row] = f"{owner}.{name}" if is_shared else name
            complexities[row] = str(complexity.max())
    found = {"hardest_function": names, "its_complexity": complexities}
    return replace(files, evidence=files.evidence | found)


def fix_timelines(history: History, files: Snapshot) -> list[list[Row]]:
    """Each file's latest fixes, newest first."""
    commits = history.commits
    work = Work.of(history).between(NONE, files.commit)
    past = Past.of_files(history.tree(files.commit), work, files.time)
    fixing = past.work.is_fix
    timelines: list[list[Row]] = [[] for _ in files.paths]
    for row, fix in zip(past.unit[fixing].tolist(), past.work.commit[fixing].tolist(), strict=True):
        date = iso_date(int(commits.landed[fix]))
        timelines[row].append(
            {"sha": commits.sha[fix], "date": date, "subject": commits.subject(fix)}
        )
    return [timeline[::-1][:FIXES_PER_FILE] for timeline in timelines]
