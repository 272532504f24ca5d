"""What the model says of each proposed commit."""

from dataclasses import dataclass, field

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.change_set import ChangeSet
from faultcast.models.change_risk.model import chance
from faultcast.models.change_risk.reasons import Explanation
from faultcast.models.change_risk.standing import Scale, is_low


@dataclass(frozen=True, eq=False)
class Assessment:
    """One commit. ``priority`` is its risk per line to review.

    ``edits`` are its rows among the edits, riskiest first, with their ``odds``.
    """

    risk: float = 0.0
    percentile: float = 0.0
    priority: float = 0.0
    is_low: bool = True
    reasons: list[str] = field(default_factory=lambda: ["edits no product code"])
    edits: list[int] = field(default_factory=list)
    odds: Floats = field(default_factory=lambda: np.zeros(0))

    def risk_of(self, place: int, share: float = 1.0) -> float:
        """The risk of one of ``edits``, or of a share of its lines."""
        return float(chance(self.odds[place] * share))


def assess(
    changes: ChangeSet, explanation: Explanation, scale: Scale, paths: list[str]
) -> dict[int, Assessment]:
    """The assessment of each commit, by its row in the history. ``paths`` are the edits'."""
    risk = chance(changes.total(explanation.odds))
    percentile = scale.percentile(risk)
    priority, low = risk / changes.effort, is_low(risk, percentile)
    assessments = {}
    for row, commit in enumerate(changes.commit.tolist()):
        edits = changes.edits_of(row)
        order = edits.start + np.argsort(-explanation.odds[edits], kind="stable")
        assessments[commit] = Assessment(
            *(float(risk[row]), float(percentile[row]), float(priority[row]), bool(low[row])),
            *(explanation.reasons(edits, paths), order.tolist(), explanation.odds[order]),
        )
    return assessments
