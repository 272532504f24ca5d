"""What a recipe declares, and what a user may ask of it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

Steps = list[tuple[str, Any]]

DEFAULT_RECIPE = "auto"


@dataclass(frozen=True)
class Recipe:
    """A pipeline in parts, so that options can replace one of them.

    Attributes
    ----------
    learner
        Makes the classifier. One that validates its own members takes a ``balance``
        parameter and resamples inside each of its folds; any other is wrapped.
    prepare
        Makes the named steps that come first. Missing values are filled after them for a
        selector or learner that cannot take any.
    select, balance
        The recipe's own choices, which ``--select`` and ``--balance`` override.
    paper
        Title of the paper that it comes from.
    learns_from_unknown
        Whether it is given rows labelled -1.
    extra
        The optional extra that it needs.
    """

    summary: str
    learner: Callable[[], Any]
    prepare: Callable[[], Steps] = list
    select: str = "none"
    balance: str = "none"
    paper: str | None = None
    learns_from_unknown: bool = False
    extra: str | None = None


@dataclass(frozen=True)
class RecipeChoice:
    """A recipe with its options: plain data, to store in a model or send to a worker.

    ``name`` is a recipe's name, or ``module:factory`` for a user's own estimator.
    """

    name: str = DEFAULT_RECIPE
    balance: str | None = None
    select: str | None = None
    ensemble: str | None = None
    time_budget: float | None = None
    params: dict[str, Any] = field(default_factory=dict)

    @classmethod
    def of(cls, recipe: str | RecipeChoice) -> RecipeChoice:
        return cls(recipe) if isinstance(recipe, str) else recipe

    def __str__(self) -> str:
        options = {"balance": self.balance, "select": self.select, "ensemble": self.ensemble}
        given = {name: value for name, value in options.items() if value} | self.params
        details = ", ".join(f"{name}={value}" for name, value in given.items())
        return f"{self.name} ({details})" if details else self.name
