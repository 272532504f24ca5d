"""Where a command's report goes, and in which format."""

import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import typer

from faultcast.cli.console import discard, say
from faultcast.core.errors import InputError, unknown_name
from faultcast.core.files import atomic_write
from faultcast.core.report import Report
from faultcast.reports.formats import SUFFIXES, render

ROW_FORMATS = ("text", "json", "csv", "markdown")
CLOSED_PIPE = 141


def format_option(formats: Sequence[str]) -> Any:
    """The ``--format`` option of a command that writes these formats."""
    return typer.Option(
        "--format",
        metavar="FORMAT",
        help=f"{', '.join(formats)}. By default text, or what the output file's ending says.",
    )


FormatOption = Annotated[str | None, format_option(ROW_FORMATS)]
OutputOption = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="FILE", help="Write here, not to standard output."),
]
TopOption = Annotated[
    int | None,
    typer.Option(min=0, metavar="N", help="Rows to show in text and Markdown; 0 for all."),
]


def check_destination(path: Path, inputs: Sequence[str | Path] = ()) -> None:
    """Refuse, before any long work, a file that cannot be written or is one of the inputs."""
    if path.is_dir():
        raise InputError(f"Cannot write {path}: it is a folder.")
    if not path.parent.is_dir():
        raise InputError(f"Cannot write {path}: there is no folder {path.parent}.")
    if path.is_file() and any(Path(other).is_file() and path.samefile(other) for other in inputs):
        raise InputError(f"Will not write over {path}: it is one of the inputs.")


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
        by_suffix = SUFFIXES.get(path.suffix.lower()) if path else None
        self.format = (format or by_suffix or "text").lower()
        if self.format not in formats:
            raise unknown_name("format", self.format, formats)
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
                file.write(render(report, self.format).encode())
        elif self.format == "text" and sys.stdout.isatty():
            from rich.console import Console

            from faultcast.reports.terminal import print_report

            print_report(report, Console())
        else:
            _write_standard_output(render(report, self.format))


def _write_standard_output(text: str) -> None:
    try:
        rest = memoryview(text.encode())
        # Under PYTHONUNBUFFERED, one write may take only a part.
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) :]
        sys.stdout.flush()
    except OSError as error:
        discard(sys.stdout)
        if isinstance(error, BrokenPipeError):
            # Typer would answer 1, which means a failed gate.
            raise typer.Exit(CLOSED_PIPE) from None
        raise
