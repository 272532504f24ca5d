"""Tables of names that import their module on first use, to keep start-up short."""

from collections.abc import Callable, Mapping
from importlib import import_module
from typing import Any


def resolve(target: str, package: str | None = None) -> Any:
    """Import the object written as ``module:name``."""
    module, _, name = target.partition(":")
    return getattr(import_module(module, package), name)


def lazy_exports(package: str, modules: Mapping[str, str]) -> Callable[[str], Any]:
    """A module ``__getattr__`` that finds each name in the relative module given for it."""

    def find(name: str) -> Any:
        if name not in modules:
            raise AttributeError(f"module {package!r} has no attribute {name!r}")
        return resolve(f"{modules[name]}:{name}", package)

    return find
