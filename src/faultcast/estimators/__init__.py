"""scikit-learn estimators. Each family lists its own; none is imported before it is used."""

from importlib import import_module

from faultcast.core.lazy import lazy_exports

FAMILIES = (
    "classical",
    "defaults",
    "ensembles",
    "neural",
    "preprocessing",
    "selectors",
    "systems",
    "trees",
)

EXPORTS = {
    name: f".{family}{module}"
    for family in FAMILIES
    for name, module in import_module(f".{family}", __name__).EXPORTS.items()
}

__all__ = sorted(EXPORTS)
__getattr__ = lazy_exports(__name__, EXPORTS)


def __dir__() -> list[str]:
    return __all__
