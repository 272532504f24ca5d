"""Effort-aware measures: what a reader finds by going down a ranking.

Each takes ``priority``, which is read from the highest down, and ``defects``, which may be
counts. Tied rows give the expected result of reading them in a random order.
"""

import numpy as np

from faultcast.core.arrays import Floats
from faultcast.core.ranking import running_totals

READING_SHARE = 0.2


def lines_to_read(effort: Floats) -> Floats:
    """Efforts that can be divided by: at least one line, and the median where missing."""
    stated = effort[~np.isnan(effort)]
    return np.maximum(np.nan_to_num(effort, nan=np.median(stated) if len(stated) else 1), 1)


def recall_at_effort(
    priority: Floats, defects: Floats, effort: Floats, share: float = READING_SHARE
) -> float | None:
    """The share of the defects met within a share of the lines; the last row counts pro rata.

    Examples
    --------
    >>> recall_at_effort(np.array([2.0, 1.0]), np.array([1.0, 1.0]), np.array([20.0, 80.0]))
    0.5
    """
    if not defects.any():
        return None
    return float(np.interp(share, *_gain_curve(priority, defects, effort)))


def popt(priority: Floats, defects: Floats, effort: Floats) -> float | None:
    """The area under the curve of defects by lines read: 1 in the best order, 0 in the worst.

    Mende and Koschke, "Revisiting the Evaluation of Defect Prediction Models", scaled by the
    worst order as in Kamei et al., "A Large-Scale Empirical Study of Just-in-Time Quality
    Assurance".
    """
    if not defects.any():
        return None

    def area(order: Floats) -> float:
        read, met = _gain_curve(order, defects, effort)
        return float(np.trapezoid(met, read))

    best = area(defects / effort)
    worst = 1 - best  # The same curve, turned half a circle.
    return None if np.isclose(best, worst) else (area(priority) - worst) / (best - worst)


def initial_false_alarms(priority: Floats, defects: Floats) -> float | None:
    """Clean rows read before the first defective one."""
    if not defects.any():
        return None
    first = priority[defects > 0].max()
    tied = defects[priority == first] > 0
    return float(np.count_nonzero(priority > first) + (~tied).sum() / (tied.sum() + 1))


def _gain_curve(priority: Floats, defects: Floats, effort: Floats) -> tuple[Floats, Floats]:
    _, read, met = running_totals(priority, effort, defects)
    return np.append(0, read) / read[-1], np.append(0, met) / met[-1]
