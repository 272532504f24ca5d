from pathlib import Path
from typing import Annotated, Any

import typer

from faultcast.cli.output import ROW_FORMATS, Output, OutputOption, format_option
from faultcast.cli.protocol_options import JobsOption, ProtocolOptions
from faultcast.cli.recipe_options import RecipeModifiers
from faultcast.cli.table_options import TableOptions
from faultcast.core.errors import FaultcastError, InputError

FORMATS = (*ROW_FORMATS, "latex", "html")


def bench(
    tables: Annotated[
        list[str],
        typer.Argument(
            metavar="TABLE...",
            help="Tables or public sets, or a .toml file that describes the bench.",
        ),
    ],
    *,
    recipe: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="One from `faultcast recipes`, or your own as FILE.py:NAME. Repeat it, or use"
            " commas. TITLE=NAME gives it a title.",
        ),
    ] = None,
    seed: Annotated[
        list[int] | None, typer.Option(min=0, metavar="N", help="A seed to run; may be repeated.")
    ] = None,
    seeds: Annotated[
        int | None, typer.Option(min=1, max=1000, metavar="N", help="Run the seeds 0 to N-1.")
    ] = None,
    measure: Annotated[
        str | None, typer.Option(metavar="NAME", help="What to rank by. Default: auc.")
    ] = None,
    store: Annotated[
        Path | None,
        typer.Option(metavar="FOLDER", help="Keep finished cells here, not in the cache folder."),
    ] = None,
    jobs: JobsOption = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
    format: Annotated[str | None, format_option(FORMATS)] = None,
    output: OutputOption = None,
    splitting: ProtocolOptions,
    modifiers: RecipeModifiers,
    reading: TableOptions,
) -> None:
    """Compare recipes over tables and seeds, with significance tests; resumes if stopped."""
    if seed and seeds:
        raise InputError("Give either --seed or --seeds.")
    arguments = _described(tables)
    inputs = [*tables, *arguments["tables"], *arguments.get("join", []), *(reading.join or [])]
    destination = Output(format, output, formats=FORMATS, inputs=inputs)
    from faultcast.workflows.bench import DEFAULT_RECIPES, bench

    names = [name.strip() for given in recipe or [] for name in given.split(",") if name.strip()]
    if names or "recipes" not in arguments:
        arguments["recipes"] = [_method(name, modifiers) for name in names or DEFAULT_RECIPES]
    elif modifiers != RecipeModifiers():
        raise InputError("The bench file lists the recipes, so give their options there.")
    flags = {"seeds": seed or range(seeds or 0), "measure": measure, "store": store}
    arguments |= {name: value for name, value in flags.items() if value} | splitting.arguments()
    for name, value in reading.arguments().items():
        if getattr(reading, name) or name not in arguments:
            arguments[name] = value
    destination.write(report := bench(**arguments, jobs=jobs, scheduler=scheduler))
    if (cells := report["cells"])["failed"]:
        raise FaultcastError(
            f"{cells['failed']:,} of {cells['total']:,} cells failed. The report holds the rest."
        )


def _method(given: str, modifiers: RecipeModifiers) -> Any:
    from faultcast.evaluation.methods import Method

    title, _, name = (part.strip() for part in given.rpartition("="))
    if not name:
        raise InputError(f"--recipe {given} names no recipe after its title.")
    return Method.of(modifiers.applied_to(name), title)


def _described(given: list[str]) -> dict[str, Any]:
    """The arguments of the bench file, if one is given, with the other tables added."""
    files = [name for name in given if name.lower().endswith(".toml")]
    if not files:
        return {"tables": given}
    if len(files) > 1:
        raise InputError("Give one bench file at a time.")
    from faultcast.evaluation.bench_file import read_bench_file

    arguments = read_bench_file(Path(files[0]))
    arguments["tables"] += [name for name in given if name not in files]
    return arguments
