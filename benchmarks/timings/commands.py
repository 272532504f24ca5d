"""Each command from the command line, and as the Python function of the same name."""

import sys
from dataclasses import dataclass, field
from functools import partial

from benchmarks.timings.case import Call, Case, Peer, Program
from benchmarks.timings.cost import FAULTCAST, program_cost
from faultcast.core.lazy import resolve

PYTHON = (sys.executable,)
SCRIPT = (sys.executable, "-m", "benchmarks.timings.peers")


@dataclass(frozen=True)
class Function:
    """``module:function`` with its arguments, in which paths are written as for a ``Program``."""

    target: str
    arguments: tuple = ()
    options: dict = field(default_factory=dict)

    def __call__(self, given, output):
        def filled(value):
            if isinstance(value, list):
                return [*map(filled, value)]
            paths = {"input": given.path, "kept": given.kept, "output": output}
            return value.format(**paths) if isinstance(value, str) else value

        return partial(resolve(self.target), *map(filled, self.arguments), **self.options)


def function(name, *arguments, **options):
    return Function(name if ":" in name else f"faultcast:{name}", arguments, options)


def one_commit_behind(repository):
    """The cache of someone who ran ``scan`` and ``diff`` before the last commit."""
    if not (cache := repository.kept / "cache").exists():
        where = ["--cache-dir", cache]
        program_cost(*FAULTCAST, "scan", repository.path, "--revision", "HEAD~1", *where)
        program_cost(*FAULTCAST, "diff", "-C", repository.path, "HEAD~11..HEAD~1", *where)
    return cache


def trained(table):
    if not (model := table.kept / "model").exists():
        program_cost(*FAULTCAST, "train", table.path, "-o", model)


def forest_trained(table):
    if not (model := table.kept / "forest").exists():
        program_cost(*SCRIPT, "train", table.path, model)


def run_lizard(folder):
    import lizard

    return list(lizard.analyze([folder]))


def _script(name, job, *paths, before=None):
    call = Call(function(f"benchmarks.timings.peers:{job}", *paths), before)
    return Peer(name, Program(" ".join([job, *paths]), SCRIPT, before)), Peer(name, call)


# Each is the peer of a command line, and that of a Python call.
GIT_LOG = (Peer("git log -p", Program("-C {input} log -p -U0 -M", ("git",))),) * 2
IMPORTS = (Peer("import numpy, polars", Program("-c 'import numpy, polars'", PYTHON)),) * 2
LIZARD = (
    Peer("lizard", Program("-m lizard --ignore_warnings -1 {input}", PYTHON)),
    Peer("lizard", Call(function(f"{__name__}:run_lizard", "{input}"))),
)
READING = _script("pandas", "read", "{input}")
FOREST = _script("pandas and a forest", "train", "{input}", "{output}/forest")
SCORING = _script(
    "pandas and a forest", "predict", "{kept}/forest", "{input}", before=forest_trained
)
VALIDATION = _script("cross_validate", "validate", "{input}")


def _both(inputs, line, call, peers=(None, None), variant="", before=None, grows=True):
    command = line.split()[0]
    cases = [Case(command, variant, "CLI", inputs, Program(line, before=before), peers[0], grows)]
    if call:
        measure = Call(call, before, warm_up=inputs != "none")
        cases.append(Case(command, variant, "Python", inputs, measure, peers[1], grows))
    return cases


def _repository_cases():
    both = partial(_both, "commits")
    warm = partial(both, before=one_commit_behind)
    scan, last_ten = "scan {input} --format json", "HEAD~10..HEAD"
    return [
        *both(scan, function("scan", "{input}"), GIT_LOG, "cold"),
        *warm(scan, function("scan", "{input}"), IMPORTS, "after a commit"),
        *warm(
            f"{scan} --level function",
            function("scan", "{input}", level="function"),
            GIT_LOG,
            "functions",
        ),
        *warm(
            f"diff -C {{input}} {last_ten}",
            function("diff", "{input}", last_ten),
            IMPORTS,
            "after a commit",
            grows=False,
        ),
        *warm("backtest {input}", function("backtest", "{input}"), GIT_LOG),
        *warm("fixes {input} --format json", function("fixes", "{input}"), GIT_LOG),
        *both(
            "mine {input} -o {output}/commits.parquet",
            function("mine", "{input}", "{output}/commits.parquet"),
            GIT_LOG,
            "cold",
        ),
        *warm(
            "mine {input} -o {output}/files.csv --level file",
            function("mine", "{input}", "{output}/files.csv", "file"),
            GIT_LOG,
            "files",
        ),
        *both(
            "metrics {input} --level function --all --format csv",
            function("metrics", "{input}", "function", everything=True),
            LIZARD,
        ),
    ]


def _table_cases():
    both = partial(_both, "rows")
    # With so cheap a learner, the command's own work shows.
    logistic = "{input} --recipe logistic --jobs 1"
    reading = Call(function("read_table", "{input}"))
    return [
        Case("read_table", "", "Python", "rows", reading, READING[1]),
        *both(
            "train {input} -o {output}/model",
            function("train", "{input}", "{output}/model"),
            FOREST,
        ),
        *both(
            "predict {kept}/model {input} --format csv",
            function("predict", "{kept}/model", "{input}"),
            SCORING,
            "every row",
            before=trained,
        ),
        *both("predict {kept}/model {input}", None, SCORING, "riskiest rows", before=trained),
        *both(
            f"evaluate {logistic}",
            function("evaluate", "{input}", "logistic", jobs=1),
            VALIDATION,
            "logistic",
        ),
        *both(
            f"bench {logistic}",
            function("bench", "{input}", ["logistic"], jobs=1),
            VALIDATION,
            "logistic",
        ),
    ]


def command_cases():
    """All but ``serve`` and ``tokens``, which are timed with the endpoints."""
    fixed = partial(_both, "none")
    return [
        *fixed("--help", None, IMPORTS),
        *fixed("recipes", None, IMPORTS),
        *fixed("datasets", None, IMPORTS),
        *_repository_cases(),
        *_table_cases(),
        *fixed("reproduce D --jobs 1", function("reproduce", "D", jobs=1), variant="D"),
    ]
