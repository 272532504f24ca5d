"""Rank a repository's files or functions by their chance of needing a fix."""

from dataclasses import replace
from typing import TYPE_CHECKING, Any

from faultcast.core.errors import InputError
from faultcast.core.files import StrPath
from faultcast.core.report import Report, Row
from faultcast.datasets.snapshots.dates import past_cutoffs
from faultcast.datasets.snapshots.evidence import fix_timelines, with_hardest_functions
from faultcast.datasets.snapshots.functions import functions_in
from faultcast.history.records import History
from faultcast.models.fix_rate.budget import Budget
from faultcast.models.fix_rate.forecast import Forecast
from faultcast.models.fix_rate.model import FixRateModel
from faultcast.models.fix_rate.prior import Prior
from faultcast.models.fix_rate.reasons import explain
from faultcast.workflows.forecasting import DATES, Method, enough_fixes, nothing_to_rank
from faultcast.workflows.repository import load_history
from faultcast.workflows.scan_report import SHOWN, Findings, ranked_rows

if TYPE_CHECKING:
    from faultcast.recipes.recipe import RecipeChoice

FUNCTIONS_PER_FILE = 5


def scan(
    repo: StrPath = ".",
    revision: str = "HEAD",
    *,
    level: str = "file",
    budget: str | int | None = None,
    recipe: "str | RecipeChoice | None" = None,
    seed: int = 0,
    details: bool = False,
    features: bool = False,
    **settings: Any,
) -> Report:
    """Rank the committed code by its chance of a fix within twelve months, with reasons.

    Parameters
    ----------
    repo
        A git repository, or any folder in one. Nothing is written there.
    level
        ``file`` or ``function``. The rows are under ``files`` or ``functions``.
    budget
        A share of the lines such as ``"10%"``, or a number of them: puts first what to read.
    recipe, seed
        Train this recipe on the repository's own past, in place of the shipped model.
    details
        Add each file's past fixes and riskiest functions, and the back-test's curves.
    features
        Add ``features``: each row's identity, risk and measures, as columns.
    **settings
        Settings such as ``include``, ``exclude``, ``bugs``, ``cache`` and ``cache_dir``.

    Examples
    --------
    >>> scan("path/to/repository")["files"][0]["path"]  # doctest: +SKIP
    'src/parser.py'
    """
    method = Method(level, recipe, seed)
    asked = Budget.parse(budget)
    history = load_history(repo, revision, **settings)
    asked = asked or Budget.parse(history.settings.budget)
    walk = method.walk_forward(history, [*past_cutoffs(history, DATES), history.head])
    if not walk.snapshots or (present := walk.snapshots[-1]).commit != history.head:
        raise nothing_to_rank(history, level)
    if not walk.forecasts:
        raise InputError(
            f"A recipe learns from this repository alone, and needs a past date with "
            f"{enough_fixes(level)}. Without --recipe, the shipped model ranks any repository."
        )
    model, forecast = walk.models[-1], walk.forecasts[-1]

    if level == "file":
        # Parsing is the costly step, so it is kept to the files that people will see.
        present = with_hardest_functions(history, present, forecast.riskiest_first()[:SHOWN])
    extra: dict[str, list[Any]] = {"reasons": explain(present, model.contributions(present))}
    if details and level == "file":
        extra["fixes"] = fix_timelines(history, present)
        extra["functions"] = _riskiest_functions(history, forecast)
    ranked = forecast.ranked()
    extra = {key: [values[row] for row in ranked] for key, values in extra.items()}
    findings = Findings(history, level, model, forecast.without_stubs(), walk.backtest(), asked)
    report = findings.report(extra, with_curves=details)
    if features:
        return replace(report, fields=report.fields | {"features": findings.feature_columns()})
    return report


def _riskiest_functions(history: History, files: Forecast) -> list[list[Row]]:
    """By the shipped weights alone: learning from past dates would take three times as long."""
    by_path: dict[str, list[Row]] = {path: [] for path in files.snapshot.paths}
    model = FixRateModel(Prior.shipped("function"))
    for functions in functions_in(history, [files.snapshot]):
        reasons = explain(functions, model.contributions(functions))
        for row in ranked_rows(model.forecast(functions).within(files), {"reasons": reasons}):
            by_path[row.pop("path")].append(row)
    return [rows[:FUNCTIONS_PER_FILE] for rows in by_path.values()]
