"""Where a command's report goes, and in which format."""

import errno
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from faultcast.cli.console import say
from faultcast.core.errors import InputError
from faultcast.core.files import atomic_write, check_writable
from faultcast.core.report import Report
from faultcast.reports.formats import SUFFIXES, render_bytes

ROW_FORMATS = ("text", "json", "csv", "xlsx", "markdown")
STANDARD_OUTPUT = Path("-")
# Whoever asks for one of these would not want plain text under that name.
_FOREIGN_SUFFIXES = (
    *(".xls", ".ods", ".tsv", ".parquet", ".arff"),
    *(".htm", ".pdf", ".docx", ".png", ".svg", ".xml", ".yaml", ".yml", ".jsonl"),
)


def format_option(formats: Sequence[str]) -> Any:
    """The ``--format`` option of a command that writes these formats."""
    return typer.Option(
        "--format",
        metavar="FORMAT",
        help=f"One of: {', '.join(formats)}. Default: text.",
    )


FormatOption = Annotated[str | None, format_option(ROW_FORMATS)]
OutputOption = Annotated[
    Path | None,
    typer.Option(
        "--output",
        "-o",
        metavar="FILE",
        help="Write to this file, in the format that its ending names.",
    ),
]
TopOption = Annotated[
    int | None,
    typer.Option(min=0, metavar="N", help="Rows to show in text and Markdown; 0 for all."),
]


def check_destination(path: Path, inputs: Sequence[str | Path] = ()) -> None:
    """Refuse, before any long work, a file that cannot be written or is one of the inputs."""
    if path == STANDARD_OUTPUT:
        raise InputError("This command writes a file, so -o needs a name.")
    check_writable(path, inputs)


def _chosen_format(format: str | None, path: Path | None, formats: Sequence[str]) -> str:
    suffix = path.suffix.lower() if path else ""
    chosen = (format or SUFFIXES.get(suffix) or "text").lower()
    if not format and (chosen not in formats or suffix in _FOREIGN_SUFFIXES):
        endings = [ending for ending, name in SUFFIXES.items() if name in formats]
        raise InputError(
            f"This command cannot write {suffix} files. End the name in one of: "
            f"{', '.join(endings)}; or give --format."
        )
    if chosen not in formats:
        raise InputError(
            f"This command cannot write the format {chosen!r}. Choose from: {', '.join(formats)}."
        )
    if chosen == "xlsx" and not path and sys.stdout.isatty():
        raise InputError("A workbook cannot be shown in a terminal. Send it to a file.")
    return chosen


class Output:
    """Checks the request when it is made, and writes the report when there is one."""

    def __init__(
        self,
        format: str | None,
        path: Path | None = None,
        *,
        formats: Sequence[str] = ROW_FORMATS,
        inputs: Sequence[str | Path] = (),
        top: int | None = None,
    ) -> None:
        path = None if path == STANDARD_OUTPUT else path
        self.format = _chosen_format(format, path, formats)
        if path:
            check_destination(path, inputs)
        self.path = path
        self.top = top

    def write(self, report: Report) -> None:
        for note in report.notes:
            say("note", note)
        if self.top is not None and report.tables:
            main, *others = report.tables
            report = replace(report, tables=[replace(main, shown=self.top or None), *others])
        if self.path:
            with atomic_write(self.path) as file:
                file.write(render_bytes(report, self.format))
        elif self.format == "text" and sys.stdout.isatty():
            from rich.console import Console

            from faultcast.reports.terminal import print_report

            print_report(report, Console())
        else:
            _write_standard_output(render_bytes(report, self.format))


def _write_standard_output(content: bytes) -> None:
    try:
        rest = memoryview(content)
        # Under PYTHONUNBUFFERED, one write may take only a part.
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.flush()
    except OSError as error:
        if sys.platform == "win32" and error.errno == errno.EINVAL:
            raise BrokenPipeError from error  # That is how Windows reports a closed pipe.
        error.filename = "standard output"
        raise
