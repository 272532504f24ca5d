"""The tables in ``contracts/``, merged."""

from importlib import import_module
from pathlib import Path


def merged(table):
    files = sorted((Path(__file__).parent / "contracts").glob("*.py"))
    modules = [import_module(f"tests.support.contracts.{file.stem}") for file in files]
    return {name: entry for module in modules for name, entry in getattr(module, table, {}).items()}
