"""Filling templates, in which every value is escaped unless it is ``Markup``."""

from functools import cache
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from faultcast.core.report import Report
from faultcast.core.version import __version__
from faultcast.reports.cells import NUMERIC, hidden_rows_note, marked_cells, origin_note, printable


def fill(template: str, report: Report, **values: Any) -> str:
    return _environment().get_template(template).render(report=report, **values)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("faultcast.reports.html"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(version=__version__, NUMERIC=NUMERIC)
    environment.filters.update(
        printable=printable,
        origin_note=origin_note,
        marked_cells=marked_cells,
        hidden_rows_note=hidden_rows_note,
    )
    return environment
