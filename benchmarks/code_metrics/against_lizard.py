"""Compares function lists, cyclomatic complexity and CPU time with lizard's.

    python -m benchmarks.code_metrics.against_lizard REPO_OR_FOLDER... [--lines N] [--show N]

From a repository it takes the product files of HEAD, in a fixed random order, up to ``--lines``.
Functions are matched by a first or last line. Where lizard lists a lambda inside a function, its
branches are added to that function. Both tools run in this process on bytes in memory.
"""

import argparse
import math
import random
import time
from collections import Counter, defaultdict
from pathlib import Path

import lizard

from benchmarks.code_metrics.differences import (
    UNEXPLAINED,
    why_different,
    why_only_lizard,
    why_only_ours,
)
from faultcast.history.file_kinds import kind_of
from faultcast.history.records import Kind
from faultcast.history.repository import open_repository
from faultcast.source.languages import ending_of, language_of
from faultcast.source.measure import measure_sources
from faultcast.source.records import LEVELS, Units

MINIFIED_LINE_BYTES = 200
OUTCOMES = ("equal", "differs", "only ours", "only lizard")


def read_sources(place):
    if (place / ".git").exists() or (place / "HEAD").exists():
        repository = open_repository(place)
        head = repository.resolve("HEAD")
        paths = repository.git.run("ls-tree", "-rz", "--name-only", head).decode().split("\0")
        paths = [path for path in paths if ending_of(path) and kind_of(path) == Kind.PRODUCT]
        random.Random(0).shuffle(paths)
        for name, content in repository.read_blobs(f"{head}:{path}" for path in paths):
            yield name.partition(":")[2], content
    else:
        paths = [
            path for path in sorted(place.rglob("*")) if path.is_file() and ending_of(path.name)
        ]
        random.Random(0).shuffle(paths)
        yield from ((str(path), path.read_bytes()) for path in paths)


def sample(places, most_lines):
    by_language = defaultdict(list)
    for place in places:
        lines = 0
        for path, content in read_sources(place):
            minified = len(content) > MINIFIED_LINE_BYTES * (content.count(b"\n") + 1)
            if lines < most_lines and not minified:
                lines += content.count(b"\n")
                by_language[language_of(path, content).name].append((path, content))
    return by_language


def run_ours(sources):
    measured = [file for _, file in measure_sources(sources, jobs=1)]
    for level in LEVELS:
        Units.joined(level, [file.units(level) for file in measured]).columns()
    return measured


def run_lizard(sources):
    analyse = lizard.analyze_file.analyze_source_code
    return [analyse(path, content.decode(errors="replace")) for path, content in sources]


def timed(runs, sources, rounds):
    """The tools take turns, so that both meet the same load."""
    results, seconds = [None] * len(runs), [math.inf] * len(runs)
    for run in runs:
        run(sources[:1])  # Loading a grammar is start-up, not throughput.
    for _ in range(rounds):
        for tool, run in enumerate(runs):
            start = time.process_time()
            results[tool] = run(sources)
            seconds[tool] = min(seconds[tool], time.process_time() - start)
    return results, seconds


def pair_up(rows, functions):
    """Each of our rows with lizard's function or None, and lizard's functions left over."""
    left, pairs = list(functions), []
    for row in rows:
        same_start = [f for f in left if row["start_line"] <= f.start_line <= row["line"]]
        same_end = [f for f in left if row["line"] <= f.start_line <= f.end_line == row["end_line"]]
        if match := next(iter(same_start or same_end), None):
            left.remove(match)
        pairs.append((row, match))
    return pairs, left


def outcomes(ours, theirs, content):
    """For each function of either tool: how they compare, the likely reason, and where."""
    rows, lines = ours.functions.rows(), content.decode(errors="replace").split("\n")
    pairs, left = pair_up(rows, theirs.function_list)
    in_lambdas = Counter()
    for function in left:
        around = [row for row in rows if row["line"] <= function.start_line <= row["end_line"]]
        if around and ("anonymous" in function.name or not function.name):
            in_lambdas[around[-1]["line"]] += function.cyclomatic_complexity - 1
        else:
            reason = why_only_lizard(ours, function, lines)
            yield "only lizard", reason, f"{function.start_line} {function.name}"
    for row, function in pairs:
        text = "\n".join(lines[row["start_line"] - 1 : row["end_line"]])
        place = f"{row['line']} {row['name']}"
        if function is None:
            yield "only ours", why_only_ours(ours.language, row, text, theirs.function_list), place
        elif excess := function.cyclomatic_complexity + in_lambdas[row["line"]] - row["cyclomatic"]:
            same_extent = abs(function.end_line - row["end_line"]) <= 1
            reason = why_different(ours.language, text, excess) if same_extent else "other extent"
            yield "differs", reason, f"{place}: lizard {excess:+}"
        else:
            yield "equal", "", place


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("places", type=Path, nargs="+")
    parser.add_argument("--lines", type=int, default=30_000, help="most lines from each place")
    parser.add_argument("--rounds", type=int, default=1, help="time each tool's best of these")
    parser.add_argument("--show", type=int, default=0, help="unexplained differences to list")
    arguments = parser.parse_args()
    totals = Counter()
    print("language", "lines", "speed", "files with errors", *OUTCOMES, sep=" | ")
    for language, sources in sorted(sample(arguments.places, arguments.lines).items()):
        results, seconds = timed([run_ours, run_lizard], sources, arguments.rounds)
        reasons, unexplained = defaultdict(Counter), []
        for (path, content), ours, theirs in zip(sources, *results, strict=True):
            for outcome, reason, place in outcomes(ours, theirs, content):
                reasons[outcome][reason] += 1
                if reason == UNEXPLAINED:
                    unexplained.append(f"    {outcome}: {path}:{place}")
        files = Units.joined("file", [ours.file for ours in results[0]])
        counts = {outcome: reasons[outcome].total() for outcome in OUTCOMES}
        totals.update(
            counts, ours=seconds[0], lizard=seconds[1], no_known_construct=len(unexplained)
        )
        flawed = f"{(files['parse_errors'] > 0).sum()} of {len(files)}"
        speed = f"{seconds[1] / seconds[0]:.1f}x"
        print(language, files["lines"].sum(), speed, flawed, *counts.values(), sep=" | ")
        for outcome in OUTCOMES[1:]:
            if reasons[outcome]:
                print(f"  {outcome}:", dict(reasons[outcome].most_common()))
        for line in unexplained[:: len(unexplained) // (arguments.show or 1) or 1][
            : arguments.show
        ]:
            print(line)
    print(f"In all: {totals.pop('lizard') / totals.pop('ours'):.1f}x", dict(totals))


if __name__ == "__main__":
    main()
