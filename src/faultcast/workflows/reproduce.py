"""Rerun one paper's experiments."""

from dataclasses import replace

from faultcast.core.errors import InputError
from faultcast.core.files import StrPath
from faultcast.core.report import Report
from faultcast.evaluation.reproduction.experiments import Settings
from faultcast.evaluation.reproduction.papers import PAPERS, find_paper
from faultcast.evaluation.reproduction.report import study_report
from faultcast.evaluation.reproduction.runner import Runner
from faultcast.models.fitting import check_seed
from faultcast.workflows.cell_store import cell_store
from faultcast.workflows.tables import training_rows


def reproduce(
    paper: str,
    *,
    quick: bool = False,
    colony_runs: int | None = None,
    seed: int = 0,
    store: StrPath | bool = True,
    jobs: int | None = None,
) -> Report:
    """A paper's printed figures, beside ours under its protocol and under a fair one.

    The paper's public tables are downloaded, unless ``FAULTCAST_DATA`` holds them.

    Parameters
    ----------
    paper
        A letter from A to E; docs/reproduction.md gives the titles.
    quick
        Run a part that takes about a minute. A note says what was cut.
    colony_runs
        Runs of the ant colony in C, whose most frequent features are kept. The paper has 50,
        and the default is one.
    seed
        Seeds the splits and the learners.
    store, jobs
        As for ``bench``.

    Examples
    --------
    >>> reproduce("D")["claims"][0]["printed"]  # doctest: +SKIP
    0.92078...
    """
    found = find_paper(paper)
    check_seed(seed)
    if colony_runs is not None and found is not PAPERS["C"]:
        raise InputError("Only paper C has an ant colony to run.")
    if colony_runs is not None and colony_runs < 1:
        raise InputError(f"The colony must run at least once, not {colony_runs} times.")
    settings = Settings(quick, seed, colony_runs or 1)
    datasets = [
        replace(training_rows(list(sources)), name=name) for name, sources in found.tables.items()
    ]
    with cell_store(store) as cells:
        study = found.study(datasets, settings, runner := Runner(cells, jobs))
    study = replace(study, notes=study.notes + (cells.notes if cells else []))
    return study_report(found.title, study, settings, runner.cpu_seconds)
