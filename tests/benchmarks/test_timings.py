import sys

import pytest

pytest.importorskip("resource", reason="needs Linux or macOS")

from benchmarks.timings.__main__ import main
from benchmarks.timings.catalogue import cases_by_part, untimed
from benchmarks.timings.cost import program_cost
from benchmarks.timings.results import growth

CASES = [case for cases in cases_by_part().values() for case in cases]


def test_every_command_recipe_and_route_has_a_case():
    assert untimed(CASES) == []


def test_a_missing_case_is_named():
    dropped = {("diff", "Python"), ("c45", "HTTP"), ("GET /healthz", "HTTP"), ("tokens", "CLI")}
    kept = [case for case in CASES if (case.subject, case.interface) not in dropped]
    assert set(untimed(kept)) == dropped


@pytest.mark.parametrize(
    ("seconds", "peer", "grows", "fair"),
    [
        ([1, 10, 900], None, True, [True, False]),
        ([1, 20, 400], [1, 14, 140], True, [True, False]),
        ([1, 1.2, 9], [1, 1, 1], False, [True, False]),
    ],
)
def test_growth_beyond_the_job_is_flagged(seconds, peer, grows, fair):
    row = {
        "sizes": [20, 200, 2000],
        "grows": grows,
        "costs": [(cpu, 0, 0) for cpu in seconds],
        "peer_costs": peer and [(cpu, 0, 0) for cpu in peer],
    }
    assert [explained for _, explained in growth(row)] == fair


def test_memory_is_the_programs_own():
    small, large = (program_cost(sys.executable, "-Sc", f"b'x' * {n}") for n in (1, 10**8))
    assert small.megabytes < 50 < 100 < large.megabytes


def test_a_run_resumes_from_its_results(tmp_path, capsys):
    arguments = ["--match", "^metrics CLI", "--commits", "20", "--sizes", "1", "--work", tmp_path]
    outputs = []
    for _ in range(2):
        assert main(list(map(str, arguments))) == 0
        outputs.append(capsys.readouterr().out)
    assert "| `metrics` | CLI |" in outputs[0]
    assert outputs[0] == outputs[1]
    assert len((tmp_path / "results.jsonl").read_text(encoding="utf-8").splitlines()) == 1
