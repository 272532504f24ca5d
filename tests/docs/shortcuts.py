"""Fewer splits and smaller models, so that examples take their real course in little time."""

from dataclasses import replace
from functools import wraps

from sklearn.pipeline import Pipeline

from faultcast.evaluation.protocols import Protocol

MOST = {
    "cv": 2,
    "max_steps": 5,
    "n_ants": 3,
    "n_estimators": 4,
    "n_folds": 2,
    "n_iterations": 2,
    "n_runs": 2,
}


def take_shortcuts(monkeypatch):
    """Options are cut only after faultcast has accepted them."""
    split, fit = Protocol.__call__, Pipeline.fit

    def split_less(protocol, dataset, seeds=(0,)):
        repeats = 2 if protocol.name == "bootstrap" else protocol.repeats and 1
        return split(replace(protocol, folds=2, repeats=repeats), dataset, seeds[:1])

    @wraps(fit)
    def fit_less(pipeline, *arguments, **options):
        for path, value in pipeline.get_params().items():
            most = MOST.get(path.rpartition("__")[2])
            if most and isinstance(value, int) and value > most:
                pipeline.set_params(**{path: most})
        return fit(pipeline, *arguments, **options)

    monkeypatch.setattr(Protocol, "__call__", split_less)
    monkeypatch.setattr(Pipeline, "fit", fit_less)
    # Worker processes would have neither these shortcuts nor the stand-ins' catalog.
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")
