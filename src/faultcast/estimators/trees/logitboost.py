"""LogitBoost with one-feature lines (Friedman, Hastie and Tibshirani, "Additive Logistic
Regression"). Arrays have a line per feature or class, so that sums over rows are contiguous.
"""

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.compiled import vectorised_kernel

_MOST_RESPONSE = 3.0


@vectorised_kernel
def boost(columns: Floats, y: Ints, weights: Floats, scores: Floats, rounds: int) -> Floats:
    """Advance ``scores`` in place; return what was added: slopes, then a constant, by class."""
    classes, size = scores.shape
    added = np.zeros((classes, len(columns) + 1))
    shares = np.empty((classes, size))
    working, residual = np.empty(size), np.empty(size)
    for _ in range(rounds):
        for row in range(size):
            top, total = 0, 0.0
            for label in range(classes):
                top = label if scores[label, row] > scores[top, row] else top
            for label in range(classes):
                lead = scores[label, row] - scores[top, row]
                shares[label, row] = 1.0 if label == top else np.exp(lead)
                total += shares[label, row]
            for label in range(classes):
                shares[label, row] /= total

        # Of two classes, the second's line is the first's mirror image.
        for label in range(1 if classes == 2 else classes):
            total, response = 0.0, 0.0
            for row in range(size):
                own = shares[label, row] if y[row] == label else 1 - shares[label, row]
                working[row] = weights[row] * (1 - own) * max(own, 1 / _MOST_RESPONSE)
                residual[row] = weights[row] * (1 - own) * (1.0 if y[row] == label else -1.0)
                total, response = total + working[row], response + residual[row]
            best, highest, slope, constant = -1, 0.0, 0.0, 0.0
            for column in range(len(columns)):
                # Measuring from one of the values makes a constant column exactly zero.
                origin, first, second, cross = columns[column, 0], 0.0, 0.0, 0.0
                for row in range(size):
                    value = columns[column, row] - origin
                    first += working[row] * value
                    second += working[row] * value * value
                    cross += residual[row] * value
                spread, cross = second - first * first / total, cross - first * response / total
                if spread > 1e-12 * second and cross * cross / spread > highest * (1 + 1e-9):
                    best, highest, slope = column, cross * cross / spread, cross / spread
                    constant = (response - slope * first) / total - slope * origin
            if best < 0:
                continue
            for other in range(classes):
                part = ((other == label) - 1 / classes) * (1 if classes == 2 else 1 - 1 / classes)
                added[other, best] += part * slope
                added[other, len(columns)] += part * constant
                for row in range(size):
                    scores[other, row] += part * (slope * columns[best, row] + constant)
    return added
