"""Options of every command that trains a recipe."""

import json
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from faultcast.core.errors import InputError

if TYPE_CHECKING:
    from faultcast.recipes.recipe import RecipeChoice


def _option(*names: str, metavar: str, help: str, **more: Any) -> Any:
    return typer.Option(*names, metavar=metavar, help=help, rich_help_panel="Recipe", **more)


@dataclass(frozen=True)
class RecipeModifiers:
    """What can be changed in any recipe."""

    balance: Annotated[
        str | None,
        _option(
            "--balance",
            metavar="METHOD",
            help="Even out the classes by: none, smote, oversample, undersample.",
        ),
    ] = None
    select: Annotated[
        str | None,
        _option("--select", metavar="METHOD", help="A feature selector from `faultcast recipes`."),
    ] = None
    ensemble: Annotated[
        str | None,
        _option(
            "--ensemble", metavar="KIND", help="Combine many of the learner by: bagging, boosting."
        ),
    ] = None
    assignments: Annotated[
        list[str] | None,
        _option("--set", metavar="NAME=VALUE", help="A parameter of the recipe. May be repeated."),
    ] = None
    time_budget: Annotated[
        float | None,
        _option("--time-budget", metavar="SECONDS", min=0, help="The longest a search may run."),
    ] = None

    def applied_to(self, name: str | None) -> "RecipeChoice":
        from faultcast.recipes.recipe import DEFAULT_RECIPE, RecipeChoice

        if name and ":" in name:
            # The user's module is likely to lie in the folder they are working in.
            sys.path.append(str(Path.cwd()))
        params = dict(map(_parameter, self.assignments or []))
        return RecipeChoice(
            name or DEFAULT_RECIPE,
            self.balance,
            self.select,
            self.ensemble,
            self.time_budget,
            params,
        )


@dataclass(frozen=True)
class _RecipeAndSeed:
    """Apart from `RecipeOptions`, so that help lists these before the modifiers."""

    recipe: Annotated[
        str | None,
        _option(
            "--recipe",
            metavar="NAME",
            help="A method from `faultcast recipes`, or your own as FILE.py:NAME.",
        ),
    ] = None
    seed: Annotated[
        int | None,
        _option("--seed", metavar="N", min=0, help="Seeds every random choice. Default: 0."),
    ] = None


@dataclass(frozen=True)
class RecipeOptions(RecipeModifiers, _RecipeAndSeed):
    """One recipe, its modifiers and its seed."""

    def arguments(self) -> dict[str, Any]:
        """``recipe`` and ``seed`` for a workflow, from the flags and then the settings."""
        from faultcast.core.settings import load_settings

        settings = load_settings(recipe=self.recipe, seed=self.seed)
        if ":" in (settings.recipe or "") and not self.recipe:
            # A settings file may come with someone else's code.
            raise InputError("A recipe of your own runs code, so only --recipe may name one.")
        return {"recipe": self.applied_to(settings.recipe), "seed": settings.seed or 0}


def _parameter(assignment: str) -> tuple[str, Any]:
    name, equals, text = (part.strip() for part in assignment.partition("="))
    if not name or not equals:
        raise InputError(f"--set takes NAME=VALUE, not {assignment!r}.")
    spelled = {"True": "true", "False": "false", "None": "null"}.get(text, text)
    try:
        return name.replace("-", "_"), json.loads(spelled)
    except ValueError:
        return name.replace("-", "_"), text
