"""Any recipe in place of the prior, trained on the repository's own snapshots."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from faultcast.core.arrays import Floats
from faultcast.core.dataset import Dataset
from faultcast.core.snapshot import Snapshot
from faultcast.models.findings import describe_findings, findings
from faultcast.models.fitting import fit_model
from faultcast.models.fix_rate.families import membership
from faultcast.models.fix_rate.forecast import Forecast
from faultcast.models.model import Model
from faultcast.recipes.recipe import RecipeChoice

# A certain fix would stand for infinitely many, and an impossible one has no logarithm.
_MARGIN = 1e-6


@dataclass(frozen=True, eq=False)
class RecipeModel:
    """A classifier of "fixed within a year". A chance p stands for -ln(1 - p) expected fixes."""

    model: Model

    @classmethod
    def fit(cls, known: Sequence[Snapshot], recipe: str | RecipeChoice, seed: int) -> RecipeModel:
        return cls(fit_model(_as_dataset(known), recipe, seed))

    def describe(self) -> dict[str, object]:
        origin = self.model.provenance
        made = {"model": origin.data_digest[:12], "recipe": str(origin.recipe), "seed": origin.seed}
        return made | findings(self.model)

    def remarks(self) -> list[str]:
        return [
            f"Ranked by {self.model.provenance.recipe}, trained on this repository's past alone.",
            *describe_findings(findings(self.model)),
        ]

    def forecast(self, snapshot: Snapshot) -> Forecast:
        risk = self.model.risk(self._matrix(snapshot))
        return Forecast(snapshot, _expected_fixes(risk), risk)

    def contributions(self, snapshot: Snapshot) -> Floats:
        """For each row and family, the log of the rate lost by making it the median row's."""
        X = self._matrix(snapshot)
        medians = np.median(X, axis=0)
        as_is, *reset = (
            np.log(_expected_fixes(self.model.risk(np.where(family, medians, X))))
            for family in [False, *membership(self.model.schema.columns).T]
        )
        return np.asarray((as_is - np.array(reset)).T)

    def _matrix(self, snapshot: Snapshot) -> Floats:
        return self.model.schema.encode(pl.DataFrame(snapshot.features))


def _expected_fixes(risk: Floats) -> Floats:
    return -np.log1p(-np.clip(risk, _MARGIN, 1 - _MARGIN))


def _as_dataset(snapshots: Sequence[Snapshot]) -> Dataset:
    """A file's rows share a group, so that inner validation never sees it on both sides."""
    paths = pl.Series([path for snapshot in snapshots for path in snapshot.paths])
    return Dataset(
        features=pl.concat(pl.DataFrame(snapshot.features) for snapshot in snapshots),
        labels=np.concatenate([snapshot.outcome > 0 for snapshot in snapshots]).astype(np.int64),
        ids=paths,
        name="this repository's past",
        size_column="lines",
        groups=paths.rank("dense").to_numpy().astype(np.int64),
    )
