"""Mamdani fusion of three probabilities.

The paper's scale runs backwards, with "yes" below 0.45 and "no" above 0.5. Mirrored, "yes"
rises from 0.5 to 0.55 and "no" falls, for the inputs and the output alike.
"""

from itertools import product

import numpy as np

from faultcast.core.arrays import Floats

RAMP_START, RAMP_WIDTH = 0.5, 0.05
# What the three members say; a rule concludes "defective" when most say yes.
RULES = np.array(list(product([False, True], repeat=3)))


def mamdani(risks: Floats) -> Floats:
    """The crisp output for each row of three risks: min for AND, max to join, then centroid."""
    yes = _yes(risks)[:, None, :]
    strengths = np.where(RULES, yes, 1 - yes).min(axis=2)
    concludes_defective = RULES.sum(axis=1) >= 2
    clean = strengths[:, ~concludes_defective].max(axis=1, keepdims=True)
    defective = strengths[:, concludes_defective].max(axis=1, keepdims=True)
    return _centroid(clean, defective)


def fused_risk(risks: Floats) -> Floats:
    """Mamdani's output stretched over 0 to 1, with its ties broken by the mean risk.

    The mean has more say the more the output saturates, and never moves it across one half.
    """
    lowest, highest = mamdani(np.array([[0.0] * 3, [1.0] * 3]))
    verdict = np.interp(mamdani(risks), [lowest, 0.5, highest], [0, 0.5, 1])
    return np.asarray(verdict + np.abs(verdict - 0.5) * (risks.mean(axis=1) - verdict))


def _yes(values: Floats) -> Floats:
    return np.clip((values - RAMP_START) / RAMP_WIDTH, 0, 1)


def _centroid(clean: Floats, defective: Floats) -> Floats:
    """Exact: the joined output set is straight between the points where two edges can meet."""
    heights = [clean, 1 - clean, defective, 1 - defective, np.tile([0, 0.5, 1], (len(clean), 1))]
    corners = RAMP_START + RAMP_WIDTH * np.sort(np.hstack(heights))
    x = np.pad(corners, ((0, 0), (1, 1)), constant_values=(0, 1))
    height = np.maximum(np.minimum(clean, 1 - _yes(x)), np.minimum(defective, _yes(x)))
    x0, x1, h0, h1 = x[:, :-1], x[:, 1:], height[:, :-1], height[:, 1:]
    area = (x1 - x0) * (h0 + h1) / 2
    moment = (x1 - x0) * (x0 * (2 * h0 + h1) + x1 * (h0 + 2 * h1)) / 6
    return np.asarray(moment.sum(axis=1) / area.sum(axis=1))
