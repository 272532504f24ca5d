"""Writes docs/commands.md from the command line's own help."""

from pathlib import Path

import typer

from faultcast.cli.help import meaning, usage
from faultcast.cli.main import build_app

PAGE = Path(__file__).parents[2] / "docs" / "commands.md"

_INTRODUCTION = """\
# Commands

Results go to standard output or to `-o`; notes and progress go to standard error. Flags win over
the [settings file](settings.md). The [formats](ci.md#formats) and [exit codes](ci.md) are shared.
In [Python](python.md), most commands are functions of the same name.
"""


def _listed(words):
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def _row(parameter):
    cells = (f"`{usage(parameter)}`", meaning(parameter))
    return "| " + " | ".join(cell.replace("|", r"\|") for cell in cells) + " |"


def _table(rows):
    return "\n".join(["| Argument | Meaning |", "|---|---|", *rows]) + "\n"


def command_reference():
    sections, shared = [_INTRODUCTION], {}
    for name, command in typer.main.get_command(build_app()).commands.items():
        panels = {}
        for parameter in command.params:
            panels.setdefault(parameter.rich_help_panel, []).append(_row(parameter))
        own, links = panels.pop(None, []), []
        for panel, rows in panels.items():
            if shared.setdefault(panel, rows) == rows:
                links.append(f"[{panel}](#{panel.lower().replace(' ', '-')})")
            else:
                own += rows
        more = f"\nAlso the options under {_listed(links)}.\n" if links else ""
        sections.append(f"## {name}\n\n{command.help}\n\n{_table(own)}{more}")
    sections += [f"## {panel}\n\n{_table(rows)}" for panel, rows in shared.items()]
    return "\n".join(sections)


if __name__ == "__main__":
    PAGE.write_text(command_reference(), encoding="utf-8")
