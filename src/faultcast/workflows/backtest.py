"""Show how the ranking would have done in a repository's past."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from faultcast.core.errors import InputError, unknown_name
from faultcast.core.files import StrPath
from faultcast.core.report import Report
from faultcast.datasets.snapshots.dates import past_cutoffs
from faultcast.evaluation.backtest_report import backtest_report
from faultcast.evaluation.effort import READING_SHARE
from faultcast.models.fix_rate.budget import Budget
from faultcast.models.fix_rate.reasons import counted
from faultcast.workflows.forecasting import DATES, LEVELS, Method, enough_fixes, nothing_to_rank
from faultcast.workflows.repository import load_history

if TYPE_CHECKING:
    from faultcast.recipes.recipe import RecipeChoice


def backtest(
    repo: StrPath = ".",
    revision: str = "HEAD",
    *,
    level: str = "file",
    dates: int | None = None,
    budget: str | int | None = None,
    recipe: "str | RecipeChoice | None" = None,
    seed: int = 0,
    **settings: Any,
) -> Report:
    """Rank as of past dates, from what was known then, and count the next year's fixes met.

    Parameters
    ----------
    level
        ``file``, ``function``, or ``commit`` for the model behind ``diff``.
    dates
        How many dates, a year apart. By default the four that ``scan`` sums up.
    budget
        How much is read: a share such as ``"10%"``, or a number of lines. By default 20%.
    recipe, seed, **settings
        As for ``scan``.

    Examples
    --------
    >>> backtest("path/to/repository")["verdict"]["met"]  # doctest: +SKIP
    0.36
    """
    if level not in (*LEVELS, "commit"):
        raise unknown_name("level", level, (*LEVELS, "commit"))
    if level == "commit":
        if (dates, budget, recipe) != (None, None, None):
            raise InputError("--dates, --budget and --recipe need --level file or function.")
        from faultcast.workflows.change_backtest import backtest_changes

        return backtest_changes(repo, revision, **settings)
    if dates is not None and dates < 1:
        raise InputError(f"A back-test needs at least one date, not {dates}.")

    method = Method(level, recipe, seed)
    asked = Budget.parse(budget)
    history = load_history(repo, revision, **settings)
    asked = asked or Budget.parse(history.settings.budget)
    if not len(history.tree()):
        raise nothing_to_rank(history, level)
    walk = method.walk_forward(history, past_cutoffs(history, dates or DATES))
    tested = walk.backtest()
    needs = f"A date needs {enough_fixes(level)}"
    needs += "." if recipe is None else ", and an earlier such date for the recipe to learn from."
    notes = list(history.notes)
    if not tested:
        advice = "`faultcast fixes` shows what counts as a fix."
        raise InputError(
            " ".join(
                ["Too little history, or too few fixes, for a back-test.", needs, advice, *notes]
            )
        )
    if passed_over := len(walk.snapshots) - len(tested):
        notes.append(f"Left out {counted(passed_over, 'date')}. {needs}")
    share = asked.share_of(tested.forecasts[-1].total_lines) if asked else READING_SHARE
    report = backtest_report(tested, share, level)
    return replace(report, fields={"revision": history.revision, **report.fields}, notes=notes)
