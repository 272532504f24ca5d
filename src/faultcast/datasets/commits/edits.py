"""Features of one commit's change to one file: its shape, and the file's past until then."""

import numpy as np

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.core.snapshot import DAY
from faultcast.datasets.commits.earlier import Earlier
from faultcast.datasets.keys import numbered, paired
from faultcast.history.records import NONE, Depth, History, Hunks

_HEADERS = (".h", ".hh", ".hpp", ".hxx", ".d.ts")
# Where the licence and the imports stand.
_TOP_LINES = 40


def shape(history: History, rows: Ints) -> dict[str, Floats]:
    """What these rows of the changes do, from their diffs alone."""
    changes = history.changes
    start = history.hunks.of(int(rows[0])).start if len(rows) else 0
    hunks = Hunks(*(column[start:] for column in vars(history.hunks).values()))

    def over_hunks(amount: Ints | Floats | Bools) -> Floats:
        return np.bincount(hunks.change, amount, len(changes))[rows].astype(np.float64)

    used, path_of = np.unique(changes.path[rows], return_inverse=True)
    paths = [history.paths[path] for path in used.tolist()]
    is_header = np.array([path.endswith(_HEADERS) for path in paths], dtype=np.float64)
    depth = np.array([path.count("/") for path in paths], dtype=np.float64)
    # A mechanical edit repeats itself, within a file and from one file to the next.
    hunk_sizes = np.sort(paired(hunks.change, _size_key(hunks.old_count, hunks.new_count)))
    sizes = paired(changes.commit[rows], _size_key(changes.deleted[rows], changes.added[rows]))
    _, size, alike = np.unique(sizes, return_inverse=True, return_counts=True)
    carries = history.log.carries
    from_elsewhere = carries.source != changes.base[carries.change]
    moved = np.bincount(carries.change, carries.count * from_elsewhere, len(changes))[rows]
    return {
        "added": changes.added[rows] * 1.0,
        "deleted": changes.deleted[rows] * 1.0,
        "code_added": changes.code_added[rows] * 1.0,
        "code_deleted": changes.code_deleted[rows] * 1.0,
        "code_unmoved": changes.code_added[rows] * (1 - moved / np.maximum(changes.added[rows], 1)),
        "hunks": over_hunks(np.ones(len(hunks.change))),
        "distinct_hunks": over_hunks(np.diff(hunk_sizes, prepend=NONE) != 0),
        "files_alike": alike[size] * 1.0,
        "insertions": over_hunks(hunks.old_count == 0),
        "one_line_swaps": over_hunks((hunks.old_count == 1) & (hunks.new_count == 1)),
        "rewritten": over_hunks(np.minimum(hunks.old_count, hunks.new_count)),
        "scatter": over_hunks(np.sqrt(hunks.new_count)),
        "added_near_top": over_hunks(
            hunks.new_count * (hunks.new_start + hunks.new_count <= _TOP_LINES)
        ),
        "lines_before": changes.lines_before(rows) * 1.0,
        "creates": (changes.base[rows] == NONE) * 1.0,
        "removes": (changes.lines[rows] == 0) * 1.0,
        "alters_code": (changes.depth[rows] == Depth.CODE) * 1.0,
        "is_header": is_header[path_of],
        "path_depth": depth[path_of],
    }


def _size_key(deleted: Ints, added: Ints) -> Ints:
    return np.asarray(np.minimum(deleted, 0xFFFF) << 16 | np.minimum(added, 0xFFFF))


def past(history: History, rows: Ints) -> dict[str, Floats]:
    """Earlier work on each row's file, its folder and its language.

    ``file_fixes_h6`` is a count in which a fix loses half its weight every six months.
    """
    changes, commits = history.changes, history.commits
    commit, file, counted = changes.commit[rows], changes.file[rows], changes.counted[rows]
    time, author = commits.landed[commit], commits.author[commit]
    # A commit that sweeps over many files says little about any one of them.
    focus = counted / np.sqrt(np.bincount(commit)[commit])
    edits = focus * (changes.depth[rows] == Depth.CODE)
    fixes = focus * changes.is_fix[rows]
    written = counted * np.sqrt(changes.code_added[rows])

    same_file, same_hands = Earlier(file, commit), Earlier(paired(file, author), commit)
    own_commits = same_hands.count(counted)
    created = time[same_file.first()]

    def days_since(row: Ints) -> Floats:
        return np.asarray((time - np.where(row == NONE, created, time[row])) / DAY)

    features = {
        "file_commits": same_file.count(counted),
        "file_fixes": same_file.count(changes.is_fix[rows]),
        "file_authors": same_file.count(counted & (own_commits == 0)),
        "file_own_commits": own_commits,
        "file_age_days": (time - created) / DAY,
        "file_days_since_change": days_since(same_file.last(counted)),
        "file_days_since_fix": days_since(same_file.last(changes.is_fix[rows])),
    }
    features |= same_file.faded(
        time,
        file_edits_h1=(edits, 1),
        file_edits_h6=(edits, 6),
        file_edits_h36=(edits, 36),
        file_fixes_h6=(fixes, 6),
        file_fixes_h36=(fixes, 36),
        file_fix_score_h36=(edits * commits.fix_score[commit], 36),
        file_written_h36=(written, 36),
    )
    for group, separator, part in (("folder", "/", 0), ("language", ".", 2)):
        keys = numbered(path.rpartition(separator)[part] for path in history.paths)
        around = Earlier(keys[changes.path[rows]], commit).faded(
            time, edits=(edits, 12), fixes=(fixes, 12), written=(written, 12)
        )
        features |= {f"{group}_{name}_h12": values for name, values in around.items()}
    return features
