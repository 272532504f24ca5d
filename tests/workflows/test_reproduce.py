import pytest


@pytest.mark.public_data
def test_the_fusion_system_is_reproduced_and_resumes(cli, tmp_path):
    arguments = ("reproduce", "d", "-j", 1, "--store", tmp_path / "cells")
    report = cli(*arguments, "--format", "json").json
    (claim,) = report["claims"]
    assert claim["printed"] == pytest.approx(0.9208, abs=1e-4)
    assert not claim["reached"]
    assert claim["fair"] == pytest.approx(claim["fair_baselines"]["all clean"], abs=0.015)
    assert cli(*arguments, "--format", "json").json == report
    assert cli(*arguments, "-o", tmp_path / "d.html").code == 0
    assert "the rule surface" in (tmp_path / "d.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["F"], "Choose from: A, B, C, D, E"),
        (["A", "--colony-runs", 50], "Only paper C"),
        (["A", "--seed", 2**32], "The seed must be"),
    ],
)
def test_a_wrong_request_is_refused(cli, arguments, cause):
    run = cli("reproduce", *arguments)
    assert run.code == 2
    assert cause in run.err
