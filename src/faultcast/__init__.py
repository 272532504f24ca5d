"""Software defect prediction: what to test and review first, why, and how far to trust it."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from faultcast.core.lazy import lazy_exports
from faultcast.core.version import __version__ as __version__

if TYPE_CHECKING:
    from faultcast.core.dataset import Dataset as Dataset
    from faultcast.core.errors import FaultcastError as FaultcastError
    from faultcast.core.errors import InputError as InputError
    from faultcast.core.report import Report as Report

_EXPORTS = {
    "Dataset": ".core.dataset",
    "FaultcastError": ".core.errors",
    "InputError": ".core.errors",
    "Report": ".core.report",
    "backtest": ".workflows.backtest",
    "bench": ".workflows.bench",
    "diff": ".workflows.diff",
    "evaluate": ".workflows.evaluate",
    "fixes": ".workflows.fixes",
    "load_model": ".models.storage",
    "make_recipe": ".recipes.assemble",
    "metrics": ".workflows.metrics",
    "mine": ".workflows.mine",
    "predict": ".workflows.predict",
    "read_table": ".datasets.tables.read",
    "render": ".reports.formats",
    "reproduce": ".workflows.reproduce",
    "scan": ".workflows.scan",
    "train": ".workflows.train",
}

__all__ = list(_EXPORTS)
_find_export = lazy_exports(__name__, _EXPORTS)


def __getattr__(name: str) -> Any:
    return import_module(".estimators", __name__) if name == "estimators" else _find_export(name)


def __dir__() -> list[str]:
    return [*__all__, "__version__", "estimators"]
