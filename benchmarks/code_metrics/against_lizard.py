"""Compares function lists, cyclomatic complexity and CPU time with lizard's.

    pip install lizard
    python benchmarks/code_metrics/against_lizard.py REPO_OR_FOLDER... [--lines N] [--show N]

From a repository it takes the product files of HEAD, in a fixed random order, up to ``--lines``.
Functions are matched by a first or last line. Both tools run in this process on bytes in memory.
"""

import argparse
import random
import time
from collections import Counter, defaultdict
from pathlib import Path

import lizard

from faultcast.history.file_kinds import kind_of
from faultcast.history.records import Kind
from faultcast.history.repository import open_repository
from faultcast.source.languages import ending_of, language_of
from faultcast.source.measure import measure_sources
from faultcast.source.records import LEVELS, Units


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
            if lines < most_lines:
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


def timed(run, sources):
    run(sources[:1])  # Loading a grammar is start-up, not throughput.
    start = time.process_time()
    return run(sources), time.process_time() - start


def outcomes(ours, theirs):
    """Each function of either tool, with how the two compare on it."""
    left = list(theirs.function_list)
    rows, matched = ours.functions.rows(), []
    for row in rows:
        same_start = [f for f in left if row["start_line"] <= f.start_line <= row["line"]]
        same_end = [
            f for f in left if f.end_line == row["end_line"] and f.start_line >= row["line"]
        ]
        if match := next(iter(same_start or same_end), None):
            left.remove(match)
            matched.append((row, match))
        else:
            yield "only ours", row["line"], row["name"]
    inner = Counter()
    for function in left:
        around = [row for row in rows if row["line"] <= function.start_line <= row["end_line"]]
        if around and ("anonymous" in function.name or not function.name):
            inner[around[-1]["line"]] += function.cyclomatic_complexity - 1
            yield "lambda", function.start_line, function.name
        else:
            yield "only lizard", function.start_line, function.name
    for row, function in matched:
        complexity = function.cyclomatic_complexity + inner[row["line"]]
        outcome = "equal" if complexity == row["cyclomatic"] else "differs"
        if outcome == "differs" and abs(function.end_line - row["end_line"]) > 1:
            outcome = "other extent"
        yield outcome, row["line"], f"{row['name']}: {row['cyclomatic']} against {complexity}"


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("places", type=Path, nargs="+")
    parser.add_argument("--lines", type=int, default=30_000, help="most lines from each place")
    parser.add_argument("--show", type=int, default=0, help="examples of each kind of difference")
    arguments = parser.parse_args()
    kinds = ["equal", "differs", "other extent", "only ours", "only lizard", "lambda"]
    print("language", "lines", "speed", "files with errors", *kinds, sep=" | ")
    for language, sources in sorted(sample(arguments.places, arguments.lines).items()):
        (ours, our_time), (theirs, their_time) = (
            timed(run_ours, sources),
            timed(run_lizard, sources),
        )
        found = defaultdict(list)
        for (path, _), our_file, their_file in zip(sources, ours, theirs, strict=True):
            for outcome, line, detail in outcomes(our_file, their_file):
                found[outcome].append(f"{path}:{line} {detail}")
        lines = sum(file.file["lines"][0] for file in ours)
        flawed = f"{sum(file.file['parse_errors'][0] > 0 for file in ours)} of {len(ours)}"
        counts = (len(found[kind]) for kind in kinds)
        print(language, lines, f"{their_time / our_time:.1f}x", flawed, *counts, sep=" | ")
        for kind in kinds[1:-1]:
            for example in random.Random(0).sample(
                found[kind], min(arguments.show, len(found[kind]))
            ):
                print(f"    {kind}: {example}")


if __name__ == "__main__":
    main()
