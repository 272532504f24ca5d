"""Functions as of a commit: their own line history and metrics, beside their file's features."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.core.progress import track
from faultcast.core.snapshot import DAY, Snapshot
from faultcast.datasets.code_metrics import measure_blobs
from faultcast.datasets.snapshots.activity import activity
from faultcast.datasets.snapshots.dates import horizon_end
from faultcast.datasets.snapshots.files import file_snapshots
from faultcast.datasets.snapshots.neighbours import namesakes
from faultcast.datasets.snapshots.spans import Spans, Tracker
from faultcast.datasets.snapshots.work import Past, Work, fading, largest
from faultcast.history.line_history import past_hunks
from faultcast.history.ownership import line_owners
from faultcast.history.records import NONE, History
from faultcast.source.records import Units

METRICS = (
    *("code_lines", "comment_lines", "cyclomatic", "cognitive", "nesting", "exits", "calls"),
    *("operands", "unique_operands", "unique_operators", "parameters"),
)
FILE_FEATURES = (
    *("lines", "distinct_words", "maturity", "busy_weeks", "busy_months", "added_h4", "added_h12"),
    *("fixes_last_year", "fix_likeness_h4", "fix_likeness_h48", "edits_by_turn"),
    *("folder_fixes", "folder_edits", "vocabulary_fixes", "vocabulary_edits"),
    *("additions_h4", "fix_surplus_h48", "inherited_fixes"),
)


@dataclass(frozen=True, eq=False)
class _File:
    """A file's row in its snapshot, its version, and the functions that hold any line of it."""

    row: int
    version: int
    functions: Units
    spans: Spans
    owners: Ints
    """The change that wrote each line of the spans."""


def function_snapshots(history: History, commits: Sequence[int]) -> list[Snapshot]:
    """The functions to rank at each of these main-line commits; none for a commit without any."""
    return functions_in(history, file_snapshots(history, commits))


def functions_in(history: History, snapshots: Sequence[Snapshot]) -> list[Snapshot]:
    """The same, from snapshots of the files."""
    changes = history.changes
    versions = [history.tree(snapshot.commit).version.tolist() for snapshot in snapshots]
    wanted = sorted({version for some in versions for version in some})
    blobs = [(history.paths[changes.path[version]], changes.blob[version]) for version in wanted]
    measured = zip(wanted, measure_blobs(history.repository, history.settings, blobs), strict=True)
    functions = {version: m.functions for version, m in measured if m and len(m.functions)}
    owners = dict(line_owners(history, functions))
    work = Work.of(history)
    found = []
    for snapshot, some in zip(track(snapshots, "Following functions"), versions, strict=True):
        if files := _lay_out(some, functions, owners):
            found.append(_snapshot(history, work, snapshot, files))
    return found


def _lay_out(
    versions: list[int], functions: Mapping[int, Units], owners: Mapping[int, Ints]
) -> list[_File]:
    """Gives each line to its innermost function, and numbers the functions through all files."""
    files, numbered = [], 0
    for row, version in enumerate(versions):
        if (units := functions.get(version)) is None:
            continue
        unit_of_line = np.full(len(owners[version]), NONE)
        ranges = zip(units["start_line"].tolist(), units["end_line"].tolist(), strict=True)
        for unit, (first, last) in enumerate(ranges):
            unit_of_line[first - 1 : last] = unit
        inside = unit_of_line != NONE
        kept, numbers = np.unique(unit_of_line[inside], return_inverse=True)
        if not len(kept):
            continue
        unit_of_line[inside] = numbered + numbers
        numbered += len(kept)
        names, outer = ([texts[i] for i in kept.tolist()] for texts in (units.names, units.owners))
        units = Units("function", names, outer, units.counts[kept])
        files.append(_File(row, version, units, Spans.of(unit_of_line), owners[version][inside]))
    return files


def _snapshot(history: History, work: Work, of_files: Snapshot, files: list[_File]) -> Snapshot:
    units = Units.joined("function", [file.functions for file in files])
    rows = np.repeat([file.row for file in files], [len(file.functions) for file in files])
    written = _surviving_lines(history, files, of_files.time)
    past = _past(history, work, files, len(units), of_files.time)
    features = {
        **written,
        **{name: units[name].astype(np.float64) for name in METRICS},
        **activity(past, written["age_days"]),
        **{f"file_{name}": of_files.features[name][rows] for name in FILE_FEATURES},
        "file_functions": np.bincount(rows)[rows].astype(np.float64),
        "file_function_lines": np.bincount(rows, written["lines"])[rows].astype(np.float64),
        "one_liner": (written["lines"] == 1).astype(np.float64),
    }
    names = zip(units.owners, units.names, strict=True)
    return replace(
        of_files,
        paths=[of_files.paths[row] for row in rows.tolist()],
        lines=written["lines"].astype(np.int64),
        features=features | namesakes(units.names, features),
        evidence={
            "latest_fix": past.latest_fixes(history),
            "blob": [of_files.evidence["blob"][row] for row in rows.tolist()],
        },
        later_fixes=_later_fixes(history, work, files, len(units), of_files.commit),
        places={
            "name": [f"{owner}.{name}" if owner else name for owner, name in names],
            "line": units["line"].tolist(),
            "end_line": units["end_line"].tolist(),
        },
    )


def _surviving_lines(history: History, files: list[_File], now: int) -> dict[str, Floats]:
    """How many lines each function has, how old they are, and how many changes wrote them."""
    unit = np.concatenate([np.repeat(f.spans.unit, f.spans.end - f.spans.start) for f in files])
    owner = np.concatenate([file.owners for file in files])
    days = np.maximum(now - history.commits.time[history.changes.commit[owner]], 0) / DAY
    return {
        "lines": np.bincount(unit).astype(np.float64),
        "age_days": largest(unit, days, unit.max() + 1),
        "patches": np.bincount(np.unique(unit << 32 | owner) >> 32).astype(np.float64),
        "fix_lines": np.bincount(unit, history.changes.is_fix[owner]).astype(np.float64),
        **{
            f"fresh_h{m}": np.bincount(unit, fading(days, m)).astype(np.float64)
            for m in (4, 12, 48)
        },
    }


def _past(history: History, work: Work, files: list[_File], size: int, now: int) -> Past:
    """One row for each function and change to it, with the part of the hunks that fell in it."""
    parts = []
    for file in files:
        earlier, spans = past_hunks(history, file.version), file.spans
        hunk, span = spans.met_by(earlier.start, earlier.end)
        start, end = earlier.start[hunk], earlier.end[hunk]
        overlap = np.minimum(end, spans.end[span]) - np.maximum(start, spans.start[span])
        share = np.where(end > start, overlap / np.maximum(end - start, 1), 1)
        parts.append((earlier.hunk[hunk], spans.unit[span], share))
    hunk, unit, share = map(np.concatenate, zip(*parts, strict=True))

    row_of = np.full(len(history.changes), NONE)
    row_of[work.change] = np.arange(len(work.change))
    row = row_of[history.hunks.change[hunk]]
    counted = row != NONE
    pairs, pair_of = np.unique((row << 32 | unit)[counted], return_inverse=True)
    added, deleted = (
        np.bincount(pair_of, (counts[hunk] * share)[counted]).astype(np.float64)
        for counts in (history.hunks.new_count, history.hunks.old_count)
    )
    own = work.take(pairs >> 32)
    own = replace(own, added=added, deleted=deleted, spread=np.bincount(own.commit)[own.commit])
    return Past(own, pairs & 0xFFFFFFFF, size, now)


def _later_fixes(
    history: History, work: Work, files: list[_File], size: int, at: int
) -> Floats | None:
    if (end := horizon_end(history, at)) is None:
        return None
    later = work.between(at, end)
    fixes_of: dict[int, list[int]] = {}
    for change in later.change[later.is_fix].tolist():
        fixes_of.setdefault(int(history.changes.file[change]), []).append(change)
    fixes = np.zeros(size)
    for file in files:
        tracker = Tracker(history, file.version, file.spans)
        for change in fixes_of.get(int(history.changes.file[file.version]), ()):
            fixes[tracker.touched_by(change)] += 1
    return fixes
