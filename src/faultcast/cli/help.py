"""What ``--help`` prints: plain sections, without the Python types that Typer would show."""

from collections import defaultdict
from typing import Any, Literal, get_args, get_origin

from typer.core import TyperCommand, TyperGroup


def usage(parameter: Any) -> str:
    """An argument or option as it is typed."""
    if parameter.param_type_name == "argument":
        return str(parameter.metavar or parameter.name.upper())
    flags = ", ".join([*sorted(parameter.opts, key=len), *parameter.secondary_opts])
    return flags if parameter.is_flag else f"{flags} {parameter.metavar or parameter.name.upper()}"


def meaning(parameter: Any) -> str:
    """Its help, followed by its choices, its default and its environment variable."""
    sentences = [parameter.help or ""]
    if get_origin(annotation := parameter.type_descriptor.annotation) is Literal:
        sentences.append(f"One of: {', '.join(get_args(annotation))}.")
    if parameter.secondary_opts:
        sentences.append("On by default." if parameter.default else "Off by default.")
    elif parameter.default is not None and parameter.default is not False:
        default = str(parameter.default)
        sentences.append(f"Default: {'the current folder' if default == '.' else default}.")
    if parameter.envvar:
        sentences.append(f"Variable: {parameter.envvar}.")
    return " ".join(sentences)


def _sections(command: Any, context: Any) -> dict[str, list[tuple[str, str]]]:
    sections: dict[str, list[tuple[str, str]]] = defaultdict(list, Arguments=[], Options=[])
    for parameter in command.get_params(context):
        title = parameter.rich_help_panel or f"{parameter.param_type_name.title()}s"
        sections[title].append((usage(parameter), meaning(parameter)))
    return sections


def _write(sections: dict[str, list[tuple[str, str]]], formatter: Any) -> None:
    for title, rows in sections.items():
        if rows:
            with formatter.section(title):
                formatter.write_dl(rows)


class PlainCommand(TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        return ["[OPTIONS]", *(usage for usage, _ in _sections(self, ctx)["Arguments"])]

    def format_options(self, ctx: Any, formatter: Any) -> None:
        _write(_sections(self, ctx), formatter)


class PlainGroup(TyperGroup):
    def format_options(self, ctx: Any, formatter: Any) -> None:
        sections = defaultdict(list)
        for name, command in self.commands.items():
            sections[getattr(command, "rich_help_panel", "")].append((name, command.help or ""))
        _write(sections | _sections(self, ctx), formatter)
