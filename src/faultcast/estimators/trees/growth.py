"""The compiled search for splits, which every tree here shares.

Columns are sorted once per fit. A node, a bootstrap or a fold is a `Sample` filtered from its
parent's sorted columns, so nothing is sorted again and no row is copied twice. The loops over
rows have no branches, and impurity is computed only at class boundaries, where any concave
impurity has its minimum (Elomaa and Rousu, "General and Efficient Multisplitting of Numerical
Attributes").
"""

from typing import NamedTuple

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.compiled import Index, inlined, kernel

GAIN_RATIO, GINI, EXPECTED_COST = 0, 1, 2

_RANK_SHIFT = 32
_POSITION = 2**_RANK_SHIFT - 1
_MISSING = 2**31 - 1
_TOLERANCE = 1e-6


class Sample(NamedTuple):
    """Weighted rows of a table.

    ``order`` has a line per column, in rising order of value, with missing values last. Each
    entry packs the value's rank with a position in ``rows`` and ``weights``. A sample that
    cannot be split has no lines. ``weights`` has a column per class.
    """

    order: Ints
    rows: Ints
    weights: Floats


class Criterion(NamedTuple):
    """How splits are judged. ``xlogx`` tabulates x·log₂x for whole numbers."""

    kind: int
    min_leaf: float
    column_weights: Floats
    costs: Floats
    xlogx: Floats


@kernel
def pack_ranks(columns: Floats, order: Ints, resolution: float) -> None:
    """Add ranks to argsorted columns. Neighbours within ``resolution`` share a rank."""
    for column in range(len(order)):
        rank, previous = 0, -np.inf
        for place in range(order.shape[1]):
            value = columns[column, order[column, place]]
            rank += value > previous + resolution
            previous = value
            order[column, place] |= (_MISSING if np.isnan(value) else rank) << _RANK_SHIFT


@kernel
def subsample(sample: Sample, shares: Floats, min_leaf: float) -> Sample:
    """The sample with each row's weight multiplied by its share, and without those of none."""
    order, rows, weights = sample
    places = np.empty(len(rows), np.int32)
    size = 0
    for old in range(len(rows)):
        places[old] = size if shares[old] > 0 else -1
        size += shares[old] > 0
    kept_rows, kept_weights = np.empty(size, np.int64), np.empty((size, weights.shape[1]))
    total, classes = 0.0, 0
    for label in range(weights.shape[1]):
        weight = 0.0
        for old in range(len(rows)):
            if places[old] >= 0:
                kept_rows[places[old]] = rows[old]
                kept_weights[places[old], label] = weights[old, label] * shares[old]
                weight += weights[old, label] * shares[old]
        total += weight
        classes += weight > 0

    lines = len(order) if classes > 1 and total > 2 * min_leaf - _TOLERANCE else 0
    # Every entry is written, and then overwritten unless it is kept: hence one spare place.
    kept = np.empty(lines * size + 1, np.int64)
    end = np.uintp(0)
    for column in range(lines):
        for place in range(len(rows)):
            entry = order[column, place]
            new = places[entry & _POSITION]
            kept[end] = entry & ~_POSITION | new
            end += np.uintp(new >= 0)
    return Sample(kept[: lines * size].reshape(lines, size), kept_rows, kept_weights)


@inlined
def _accumulate(order: Ints, column: int, weights: Floats, below: Floats, classes: int) -> int:
    """Set ``below[g]`` to the class weights of the g lowest values; return how many there are."""
    known = order.shape[1]
    while known and order[column, known - 1] >> _RANK_SHIFT == _MISSING:
        known -= 1
    if not known or (order[column, 0] ^ order[column, known - 1]) >> _RANK_SHIFT == 0:
        return 0
    values = np.uintp(0)
    for pair in range((classes + 1) // 2):
        one, other = np.uintp(2 * pair), np.uintp(min(2 * pair + 1, classes - 1))
        values, previous, first, second = np.uintp(0), -1, 0.0, 0.0
        below[0, one] = below[0, other] = 0.0
        for place in range(known):
            entry = order[column, np.uintp(place)]
            values += np.uintp(entry >> _RANK_SHIFT != previous)
            previous = entry >> _RANK_SHIFT
            first += weights[entry & _POSITION, one]
            second += weights[entry & _POSITION, other]
            below[values, one], below[values, other] = first, second
    return int(np.intp(values))


@inlined
def _xlogx(x: float, table: Floats) -> float:
    whole = np.intp(x)
    if whole == x and np.uintp(whole) < np.uintp(len(table)):
        return float(table[np.uintp(whole)])
    return float(x * np.log2(x)) if x > 0 else 0.0


@inlined
def _weight(below: Floats, values: int, classes: Index) -> float:
    total = 0.0
    for label in range(classes):
        total += below[np.uintp(values), label]
    return total


@inlined
def _impurity(
    below: Floats, start: Index, stop: Index, classes: Index, criterion: Criterion
) -> float:
    """Weight times impurity of the rows whose value is among those from start to stop."""
    low, high = np.uintp(start), np.uintp(stop)
    total, terms = 0.0, 0.0
    if criterion.kind == EXPECTED_COST:
        for predicted in range(classes):
            cost = 0.0
            for label in range(classes):
                cost += criterion.costs[predicted, label] * (below[high, label] - below[low, label])
            terms += 1 / cost
        return float(classes / terms)
    for label in range(classes):
        weight = below[high, label] - below[low, label]
        total += weight
        terms += weight * weight if criterion.kind == GINI else _xlogx(weight, criterion.xlogx)
    if criterion.kind == GINI:
        return total - terms / total
    return _xlogx(total, criterion.xlogx) - terms


@inlined
def _admissible(below: Floats, values: int, classes: Index, least: float) -> tuple[int, int]:
    """The first and last cut that leave enough weight on both sides. Cut g follows value g."""
    most = _weight(below, values, classes) - least
    first, last = 1, values - 1
    while first <= last and _weight(below, first, classes) < least - _TOLERANCE:
        first += 1
    while first <= last and _weight(below, last, classes) > most + _TOLERANCE:
        last -= 1
    return first, last


@inlined
def _best_cut(
    below: Floats, values: int, cuts: Ints, total: float, classes: Index, criterion: Criterion
) -> tuple[int, float, float]:
    """One column's best cut, its gain and the merit by which columns are compared."""
    known, least = _weight(below, values, classes), criterion.min_leaf
    if criterion.kind == GAIN_RATIO and 0.1 * known / classes > least:
        least = min(float(0.1 * known / classes), max(25.0, least))
    first, last = _admissible(below, values, classes, least)
    if first > last:
        return 0, 0.0, 0.0
    cuts[0], count = first, np.uintp(1)
    for cut in range(first + 1, last):
        present = 0
        for label in range(classes):
            present += below[np.uintp(cut + 1), label] > below[np.uintp(cut - 1), label]
        cuts[count] = cut
        count += np.uintp(present > 1)
    cuts[count] = last

    best, lowest = 0, np.inf
    for index in range(np.intp(count) + 1):
        cut = cuts[index]
        impurity = _impurity(below, np.intp(0), cut, classes, criterion)
        impurity += _impurity(below, cut, values, classes, criterion)
        if impurity < lowest - _TOLERANCE * total:
            best, lowest = cut, impurity
    gain = (_impurity(below, np.intp(0), values, classes, criterion) - lowest) / total
    if criterion.kind != GAIN_RATIO:
        return best, gain, gain
    gain -= np.log2(float(last - first + 1)) / total
    left, table = _weight(below, best, classes), criterion.xlogx
    branches = _xlogx(left, table) + _xlogx(known - left, table) + _xlogx(total - known, table)
    return best, gain, gain * total / (_xlogx(total, table) - branches)


@kernel
def best_split(sample: Sample, criterion: Criterion) -> tuple[int, int]:
    """The column to split, or -1, and the place in its order where the upper side starts."""
    order, rows, weights = sample
    classes, total = weights.shape[1], 0.0
    for position in range(len(rows)):
        total += _weight(weights, position, classes)
    below, cuts = np.empty((len(rows) + 1, classes)), np.empty(len(rows) + 1, np.int64)
    found = np.empty((len(order), 3))
    useful, gains = 0, 0.0
    for column in range(len(order)):
        values = _accumulate(order, column, weights, below, classes)
        if not values:
            cut, gain, merit = 0, 0.0, 0.0
        elif classes == 2:  # The same code, which the compiler unrolls for this constant.
            cut, gain, merit = _best_cut(below, values, cuts, total, np.intp(2), criterion)
        else:
            cut, gain, merit = _best_cut(below, values, cuts, total, classes, criterion)
        found[column, 0], found[column, 1], found[column, 2] = cut, gain, merit
        if gain > _TOLERANCE:
            useful += 1
            gains += gain

    enough = gains / useful - 1e-3 if useful and criterion.kind == GAIN_RATIO else 0.0
    best, highest = -1, -np.inf
    for column in range(len(order)):
        gain, merit = found[column, 1], found[column, 2] * criterion.column_weights[column]
        if gain > _TOLERANCE and gain >= enough and merit > highest + _TOLERANCE:
            best, highest = column, merit
    place, passed = 0, 0
    while best >= 0 and passed < found[best, 0]:
        place += 1
        passed += (order[best, place] ^ order[best, place - 1]) >> _RANK_SHIFT != 0
    return best, place


@kernel
def cut_gains(sample: Sample, criterion: Criterion) -> Floats:
    """The gain of cutting each column before each place in its order; 0 where none may be."""
    order, rows, weights = sample
    classes, start = weights.shape[1], np.intp(0)
    below, gains = np.empty((len(rows) + 1, classes)), np.zeros(order.shape)
    for column in range(len(order)):
        values = _accumulate(order, column, weights, below, classes)
        if not values:
            continue
        first, last = _admissible(below, values, classes, criterion.min_leaf)
        whole, cut = _impurity(below, start, values, classes, criterion), start
        for place in range(1, len(rows)):
            if (order[column, place] ^ order[column, place - 1]) >> _RANK_SHIFT:
                cut += 1
                if first <= cut <= last:
                    left = _impurity(below, start, cut, classes, criterion)
                    right = _impurity(below, cut, values, classes, criterion)
                    gains[column, place] = whole - left - right
    return gains


@kernel
def divide(sample: Sample, column: int, place: int, min_leaf: float) -> tuple[Sample, Sample]:
    """Both sides of a split. A row without a value is shared in proportion to their weights."""
    order, rows, weights = sample
    left, right = np.empty(len(rows)), np.empty(len(rows))
    lower, known = 0.0, 0.0
    for index in range(len(rows)):
        position = order[column, index] & _POSITION
        if order[column, index] >> _RANK_SHIFT == _MISSING:
            left[position] = lower / known
        else:
            left[position] = index < place
            known += _weight(weights, position, weights.shape[1])
            lower = known if index < place else lower
        right[position] = 1 - left[position]
    return subsample(sample, left, min_leaf), subsample(sample, right, min_leaf)


@kernel
def grow(sample: Sample, criterion: Criterion) -> tuple[Ints, Floats]:
    """Each node in preorder: its column and the rows on either side of its cut; its weights."""
    splits, counts = [0][:0], [0.0][:0]
    classes = sample.weights.shape[1]
    pending = [sample]
    while len(pending):
        node = pending.pop()
        for label in range(classes):
            weight = 0.0
            for position in range(len(node.rows)):
                weight += node.weights[position, label]
            counts.append(weight)
        column, place = best_split(node, criterion) if len(node.order) else (-1, 0)
        splits.append(column)
        for side in (place - 1, place):
            splits.append(node.rows[node.order[column, side] & _POSITION] if place else 0)
        if column >= 0:
            left, right = divide(node, column, place, criterion.min_leaf)
            pending.append(right)
            pending.append(left)
    return np.array(splits), np.array(counts)


def sorted_positions(order: Ints) -> Ints:
    """The positions that entries of a sample's order point to."""
    return np.asarray(order & _POSITION)
