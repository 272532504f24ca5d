"""A random forest that is never stored: the rows to score go down each tree as it grows."""

import numpy as np
from numpy.typing import NDArray

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.compiled import kernel

Codes = NDArray[np.uint8]

# A row's weight and its defective weight share one integer, so a histogram takes one addition.
DEFECTIVE_SHIFT = 32
MIN_ROWS_TO_SPLIT = 10
_WEIGHT_MASK = 2**DEFECTIVE_SHIFT - 1


@kernel
def forest_risk(codes: Codes, held: Codes, columns: Ints, bags: Ints, seed: int) -> Floats:
    """Mean leaf frequency of each held row, with a tree for each row of packed weights."""
    np.random.seed(seed)
    risk = np.zeros(held.shape[1])
    columns = columns.copy()
    histogram = np.zeros(256, dtype=np.int64)
    held_rows = np.arange(held.shape[1]).astype(np.uint32)
    for bag in bags:
        rows = np.flatnonzero(bag).astype(np.uint32)
        pending = [(0, len(rows), 0, len(held_rows), bag.sum())]
        while pending:
            start, stop, held_start, held_stop, total = pending.pop()
            weight, defective = total & _WEIGHT_MASK, total >> DEFECTIVE_SHIFT
            node, held_node = rows[start:stop], held_rows[held_start:held_stop]
            column, cut, left = -1, 0, 0
            # A node that no held row reaches need not grow.
            if len(held_node) and len(node) >= MIN_ROWS_TO_SPLIT and 0 < defective < weight:
                column, cut, left = _best_split(codes, node, bag, total, columns, histogram)
            if column < 0:
                for row in held_node:
                    risk[row] += defective / weight
                continue
            middle = start + _partition(node, codes[column], cut)
            held_middle = held_start + _partition(held_node, held[column], cut)
            pending.append((start, middle, held_start, held_middle, left))
            pending.append((middle, stop, held_middle, held_stop, total - left))
    return risk / len(bags)


@kernel
def _best_split(
    codes: Codes, rows: NDArray[np.uint32], bag: Ints, total: int, columns: Ints, histogram: Ints
) -> tuple[int, int, int]:
    """By Gini impurity, among as many random columns that vary as the root of their number."""
    best, best_purity = (-1, 0, 0), 0.0
    wanted = int(np.sqrt(len(columns)))
    for place in range(len(columns)):
        drawn = place + int(np.random.random() * (len(columns) - place))
        columns[place], columns[drawn] = columns[drawn], columns[place]
        values = codes[columns[place]]
        low, high = np.uint8(255), np.uint8(0)
        for row in rows:
            histogram[values[row]] += bag[row]
            low, high = min(low, values[row]), max(high, values[row])
        left = 0
        for cut in range(np.int64(low), np.int64(high)):
            left += histogram[cut]
            histogram[cut] = 0
            purity = _purity(left) + _purity(total - left)
            if purity > best_purity:
                best, best_purity = (columns[place], cut, left), purity
        histogram[high] = 0
        if low < high:
            wanted -= 1
        if not wanted:
            break
    return best


@kernel
def _purity(packed: int) -> float:
    return float(packed >> DEFECTIVE_SHIFT) ** 2 / float(packed & _WEIGHT_MASK)


@kernel
def _partition(rows: NDArray[np.uint32], values: Codes, cut: int) -> int:
    """Move the rows at or below the cut to the front, and count them."""
    count = 0
    for place in range(len(rows)):
        row = rows[place]
        rows[place], rows[count] = rows[count], row
        count += int(values[row] <= cut)
    return count
