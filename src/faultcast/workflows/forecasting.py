"""The steps that ``scan`` and ``backtest`` share: snapshots, a model for each date, a back-test."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from faultcast.core.errors import InputError, unknown_name
from faultcast.core.snapshot import Snapshot
from faultcast.datasets.snapshots.files import file_snapshots
from faultcast.datasets.snapshots.functions import functions_in
from faultcast.evaluation.backtest import Backtest, can_be_judged
from faultcast.history.records import History
from faultcast.models.fix_rate.forecast import Forecast, Forecaster
from faultcast.models.fix_rate.model import PriorLearner
from faultcast.models.fix_rate.prior import Prior

if TYPE_CHECKING:
    from faultcast.recipes.recipe import RecipeChoice

LEVELS = ("file", "function")
DATES = 4
"""How many past years a scan learns from and is tested on."""


@dataclass(frozen=True)
class Method:
    """What to rank, and with what: the shipped prior, unless a recipe is named."""

    level: str = "file"
    recipe: "str | RecipeChoice | None" = None
    seed: int = 0

    def __post_init__(self) -> None:
        if self.level not in LEVELS:
            raise unknown_name("level", self.level, LEVELS)

    def snapshots(
        self, history: History, commits: Sequence[int]
    ) -> tuple[list[Snapshot], list[Snapshot]]:
        """The snapshots to rank, and those of the files."""
        files = file_snapshots(history, commits)
        return files if self.level == "file" else functions_in(history, files), files

    def model(self, known: Sequence[Snapshot]) -> Forecaster:
        """The model for a date, from the snapshots whose fixes were known by then."""
        if self.recipe is None:
            return self._from_prior(known)
        from faultcast.models.fix_rate.recipe import RecipeModel

        return RecipeModel.fit(known, self.recipe, self.seed)

    def backtest(self, past: Sequence[Snapshot], files: Sequence[Snapshot]) -> Backtest:
        """Each past date is ranked by a model that knows only the earlier ones."""
        labelled_files = [snapshot for snapshot in files if snapshot.later_fixes is not None]
        by_file = Method()._walk_forward(labelled_files) if self.level == "function" else []
        return Backtest(self._walk_forward(past), by_file)

    def _walk_forward(self, past: Sequence[Snapshot]) -> list[Forecast]:
        return [
            self.model(past[:date]).forecast(snapshot)
            for date, snapshot in enumerate(past)
            if self.recipe is None or any(map(can_be_judged, past[:date]))
        ]

    @cached_property
    def _from_prior(self) -> PriorLearner:
        return PriorLearner(Prior.shipped(self.level))


def nothing_to_rank(history: History, level: str) -> InputError:
    settings = history.settings
    if len(history.tree()):
        cause = "no function was found in the twelve languages that are parsed; try --level file"
    elif settings.include or settings.exclude:
        cause = "no product code is left after the include and exclude patterns"
    else:
        cause = (
            "it holds no committed product code. Tests, documents, vendored and generated files "
            "are not ranked, unless the `product` setting names them"
        )
    gaps = "".join(f" {note}" for note in history.notes)
    return InputError(f"There is no {level} to rank at {history.revision[:7]}: {cause}.{gaps}")
