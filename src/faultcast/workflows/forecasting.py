"""The steps that ``scan`` and ``backtest`` share: snapshots, and a model for each date."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from threadpoolctl import threadpool_limits

from faultcast.core.errors import InputError, unknown_name
from faultcast.core.snapshot import Snapshot
from faultcast.datasets.snapshots.files import file_snapshots
from faultcast.datasets.snapshots.functions import functions_in
from faultcast.evaluation.backtest import LEAST_FIXED, Backtest, can_be_judged
from faultcast.history.records import History
from faultcast.models.fix_rate.forecast import Forecast, Forecaster
from faultcast.models.fix_rate.model import PriorLearner
from faultcast.models.fix_rate.prior import Prior

if TYPE_CHECKING:
    from faultcast.recipes.recipe import RecipeChoice

LEVELS = ("file", "function")
DATES = 4
"""How many past years a scan learns from and is tested on."""


@dataclass(frozen=True, eq=False)
class Walk:
    """Snapshots in order of date, each ranked by a model that knew only the earlier ones.

    A recipe has no model or forecast for the dates before it has enough to learn from.
    """

    snapshots: list[Snapshot]
    models: list[Forecaster]
    forecasts: list[Forecast]
    of_files: list[Forecast]

    def backtest(self) -> Backtest:
        return Backtest([each.without_stubs() for each in self.forecasts], self.of_files)


@dataclass(frozen=True)
class Method:
    """What to rank, and with what: the shipped prior, unless a recipe is named."""

    level: str = "file"
    recipe: "str | RecipeChoice | None" = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.level not in LEVELS:
            raise unknown_name("level", self.level, LEVELS)

    def walk_forward(self, history: History, commits: Sequence[int]) -> Walk:
        """``commits`` must be a horizon apart, so that each one's fixes are known at the next."""
        files = file_snapshots(history, commits)
        if self.level == "file":
            return self._walk(files)
        walk = self._walk(functions_in(history, files))
        of_files = {f.snapshot.commit: f for f in Method()._walk(files).forecasts}
        forecasts = walk.forecasts
        if self.recipe is None:
            forecasts = [own.within(of_files[own.snapshot.commit]) for own in forecasts]
        return replace(walk, forecasts=forecasts, of_files=list(of_files.values()))

    def _walk(self, snapshots: list[Snapshot]) -> Walk:
        pasts = {snapshot: snapshots[:date] for date, snapshot in enumerate(snapshots)}
        models: dict[Snapshot, Forecaster]
        if self.recipe is None:
            learn = PriorLearner(Prior.shipped(self.level))
            with threadpool_limits(1):  # The matrices are so small that further threads only spin.
                models = {snapshot: learn(past[-DATES:]) for snapshot, past in pasts.items()}
        else:
            from faultcast.models.fix_rate.recipe import RecipeModel

            models = {
                snapshot: RecipeModel.fit(past[-DATES:], self.recipe, self.seed)
                for snapshot, past in pasts.items()
                if any(map(can_be_judged, past[-DATES:]))
            }
        forecasts = [model.forecast(snapshot) for snapshot, model in models.items()]
        return Walk(snapshots, list(models.values()), forecasts, [])


def enough_fixes(level: str) -> str:
    """What a past date needs, for a back-test or for a recipe to learn from."""
    return f"a year after it in which at least {LEAST_FIXED} {level}s, but not all, were fixed"


def nothing_to_rank(history: History, level: str) -> InputError:
    settings = history.settings
    if len(history.tree()):
        cause = "none was found in the twelve languages that are parsed; try --level file"
    elif settings.include or settings.exclude:
        cause = "no product code is left after the include and exclude patterns"
    else:
        cause = (
            "it holds no committed product code. Tests, documents, vendored and generated files "
            "are not ranked, unless the `product` setting names them"
        )
    gaps = "".join(f" {note}" for note in history.notes)
    return InputError(f"There is no {level} to rank at {history.revision[:7]}: {cause}.{gaps}")
