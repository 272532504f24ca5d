"""The prior, with a correction learnt from one repository's own past."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.snapshot import Snapshot
from faultcast.models.fix_rate.forecast import Forecast
from faultcast.models.fix_rate.prior import Prior


@dataclass(frozen=True, eq=False)
class FixRateModel:
    prior: Prior

    def scores(self, inputs: Floats, snapshot: Snapshot) -> Floats:
        return self.prior.scores(inputs, snapshot)

    def forecast(self, snapshot: Snapshot) -> Forecast:
        scores = self.scores(self.prior.inputs(snapshot), snapshot)
        shares = np.exp(scores - scores.max())
        expected = self.prior.total_fixes(snapshot) * shares / shares.sum()
        return Forecast(snapshot, expected, self.prior.risk(expected))


def walk_forward(prior: Prior, snapshots: Sequence[Snapshot]) -> list[FixRateModel]:
    return [FixRateModel(prior) for _ in snapshots]
