"""Time every command, recipe and endpoint at three sizes, each beside its peer.

    python -m benchmarks.timings [PART...] [--match REGEX] [--work FOLDER]

It prints CPU time, wall time and peak memory as Markdown. The whole takes about 25 CPU minutes,
and needs Linux or macOS. With --work, a run that was stopped goes on where it was. Leave the
source alone meanwhile: an edit empties the caches that the warm cases start from.
`reproduce` reads five public tables: from FAULTCAST_DATA, or else it downloads them.
"""

import argparse
import re
import sys
import tempfile
from functools import cache
from pathlib import Path

from benchmarks.timings.catalogue import PARTS, cases_by_part, untimed
from benchmarks.timings.inputs import SMALLEST, Inputs
from benchmarks.timings.results import Results, line, tables
from benchmarks.timings.server import RUNNING


def parse(arguments):
    parser = argparse.ArgumentParser(
        "python -m benchmarks.timings",
        description=__doc__,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("parts", nargs="*", metavar="PART", help=f"{', '.join(PARTS)}; by default all")
    add("--match", default="", metavar="REGEX", help="only such cases: '^scan', 'ape Python'")
    add("--work", type=Path, metavar="FOLDER", help="keep inputs and results.jsonl here")
    add("--again", action="store_true", help="also time the cases that have a result")
    add("--repository", action="append", default=[], metavar="REPO", help="add a real one")
    add("--table", action="append", default=[], help="add a real one, or a public set")
    for flag in ("--commits", "--rows", "--modules"):
        size = SMALLEST[flag.removeprefix("--")]
        add(flag, type=int, default=size, metavar="N", help=f"the smallest; default {size}")
    add("--sizes", type=int, default=3, metavar="N", help="each ten times the last; default 3")
    add("--every-size", action="store_true", help="for recipes through the CLI and HTTP too")
    options = parser.parse_args(arguments)
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"there is no part {unknown.pop()}")
    return options


def run(cases, inputs, results, again):
    """The row of each case, and the number that failed."""

    @cache
    def peer_costs(peer, kind):
        return peer and peer.measure(inputs.of(kind))

    rows, failed = [], 0
    for case in cases:
        given, row = inputs.of(case.inputs), results.find(case)
        if again or not row or row["inputs"] != [each.label for each in given]:
            try:
                peers = peer_costs(case.peer, case.inputs)
                row = results.add(case, given, case.measure(given), peers)
            except Exception as error:
                print(f"{case.name} ({case.interface}) failed: {error!r}", file=sys.stderr)
                failed += 1
                continue
            print(line(row), file=sys.stderr, flush=True)
        rows.append(row)
    return rows, failed


def main(arguments=None):
    options = parse(arguments)
    by_part = cases_by_part(options.every_size)
    if missing := untimed([case for cases in by_part.values() for case in cases]):
        print(f"Without a case: {missing}", file=sys.stderr)
    chosen = [
        case
        for part in options.parts or PARTS
        for case in by_part[part]
        if re.search(options.match, f"{case.name} {case.interface}")
    ]
    if options.work:
        options.work.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=options.work) as scratch, RUNNING:
        scratch = Path(scratch).resolve()
        work = (options.work or scratch).resolve()
        smallest = {kind: getattr(options, kind) for kind in SMALLEST}
        inputs = Inputs(work, scratch, smallest, options.sizes, options.repository, options.table)
        rows, failed = run(chosen, inputs, Results(work / "results.jsonl"), options.again)
    print(tables(rows))
    return 1 if failed or missing else 0


if __name__ == "__main__":
    sys.exit(main())
