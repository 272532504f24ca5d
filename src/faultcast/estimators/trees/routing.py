"""Compiled loops that send rows down trees: to score them, count them, or prune by them."""

from typing import NamedTuple

import numpy as np

from faultcast.core.arrays import Floats, Ints
from faultcast.estimators.compiled import Index, inlined, kernel

_BLOCK_ROWS = 512


class Links(NamedTuple):
    """Nodes with their children spelt out. A leaf's column is -1."""

    column: Ints
    threshold: Floats
    left: Ints
    right: Ints
    counts: Floats


@kernel
def subtree_ends(column: Ints) -> Ints:
    """For each node of a valid preorder, the first node after its subtree."""
    ends = np.empty(len(column), np.int64)
    for node in range(len(column) - 1, -1, -1):
        ends[node] = node + 1 if column[node] < 0 else ends[ends[node + 1]]
    return ends


@inlined
def _total(counts: Floats, node: int) -> float:
    total = 0.0
    for label in range(counts.shape[1]):
        total += counts[node, label]
    return total


@inlined
def _descend(links: Links, root: Index, X: Floats, row: int, leaves: Ints, shares: Floats) -> int:
    """List the leaves that a row reaches, and its share in each; return their number."""
    leaves[0], shares[0] = root, 1.0
    done, found = 0, 1
    while done < found:
        node = np.uintp(leaves[done])
        while links.column[node] >= 0:
            value, left, right = X[row, links.column[node]], links.left[node], links.right[node]
            if np.isnan(value):
                lower, upper = _total(links.counts, left), _total(links.counts, right)
                leaves[found], shares[found] = right, shares[done] * upper / (lower + upper)
                shares[done] *= lower / (lower + upper)
                found += 1
            node = np.uintp(right if value > links.threshold[node] else left)
        leaves[done] = node
        done += 1
    return found


@kernel
def sum_leaves(links: Links, roots: Ints, values: Floats, X: Floats) -> Floats:
    """For each row, the sum over trees of the ``values`` of the leaves that it reaches."""
    sums = np.zeros((len(X), values.shape[1]))
    leaves, shares = np.empty(len(values), np.int64), np.empty(len(values))
    # A block of rows and one tree fit in the processor's cache together.
    for start in range(0, len(X), _BLOCK_ROWS):
        for root in roots:
            for row in range(start, min(start + _BLOCK_ROWS, len(X))):
                for index in range(_descend(links, root, X, row, leaves, shares)):
                    for label in range(values.shape[1]):
                        sums[row, label] += shares[index] * values[leaves[index], label]
    return sums


@kernel
def count_in_leaves(links: Links, X: Floats, rows: Ints, weights: Floats) -> Floats:
    """The class weights that these rows bring to each leaf of one tree."""
    counts = np.zeros(links.counts.shape)
    leaves, shares = np.empty(len(counts), np.int64), np.empty(len(counts))
    for position in range(len(rows)):
        for index in range(_descend(links, np.intp(0), X, rows[position], leaves, shares)):
            for label in range(weights.shape[1]):
                counts[leaves[index], label] += shares[index] * weights[position, label]
    return counts


@kernel
def pessimistic_errors(total: float, errors: float, confidence: float, z: float) -> float:
    """C4.5's upper confidence limit on errors; ``z`` is the normal quantile of 1 - confidence."""
    counted = max(errors, 1.0)
    if counted + 0.5 >= total:
        limit = max(total, counted)
    else:
        rate = (counted + 0.5) / total
        spread = z * np.sqrt(rate * (1 - rate) / total + z * z / (4 * total * total))
        limit = total * (rate + z * z / (2 * total) + spread) / (1 + z * z / total)
    if errors >= 1:
        return limit
    flawless = total * (1 - np.exp(np.log(confidence) / total))
    return float(flawless + errors * (limit - flawless))


@inlined
def _leaf_errors(counts: Floats, extra: Floats, node: int, confidence: float, z: float) -> float:
    total, majority = 0.0, 0.0
    for label in range(counts.shape[1]):
        total += counts[node, label] + extra[node, label]
        majority = max(majority, counts[node, label] + extra[node, label])
    return pessimistic_errors(total, total - majority, confidence, z)


@kernel
def prune_and_raise(
    links: Links, ends: Ints, X: Floats, weights: Floats, confidence: float, z: float
) -> None:
    """C4.5's pruning, in place. Nodes that it cuts off stay in the arrays, unreachable.

    Each leaf keeps a chain of its rows. To judge raising the heavier child, only the lighter
    child's rows travel, and after raising, only the nodes that they reached are judged again.
    """
    column, threshold, left, right, counts = links
    size, classes = counts.shape
    leaves, shares = np.empty(size, np.int64), np.empty(size)
    errors, extra = np.zeros(size), np.zeros((size, classes))
    touched, visit = np.empty(size, np.int64), np.zeros(size, np.int64)
    # Links of the chains are (row, share, next link). Link 0 ends every chain.
    chain, heads = [(0, 0.0, 0)], np.zeros(size, np.int64)
    for row in range(len(X)):
        for index in range(_descend(links, np.intp(0), X, row, leaves, shares)):
            chain.append((row, shares[index], heads[leaves[index]]))
            heads[leaves[index]] = len(chain) - 1

    judged = np.zeros(size, np.int64)
    node, visits, raising = size - 1, 0, False
    while node >= 0:
        if judged[node]:
            node -= 1
            continue
        as_leaf = _leaf_errors(counts, extra, node, confidence, z)
        if column[node] < 0:
            errors[node], judged[node] = as_leaf, 1
            continue
        heavy, light = right[node], left[node]
        if _total(counts, light) > _total(counts, heavy) + 1e-6:
            heavy, light = light, heavy

        # The lighter child's rows go down the heavier: first on trial, then, if raising, for good.
        visits, reached = visits + 1, 0
        for holder in range(light, ends[light]):
            link = heads[holder]
            while link:
                row, share, link = chain[link]
                for index in range(_descend(links, heavy, X, row, leaves, shares)):
                    leaf, part = leaves[index], share * shares[index]
                    for label in range(classes):
                        extra[leaf, label] += part * weights[row, label]
                    if visit[leaf] != visits:
                        visit[leaf], touched[reached] = visits, leaf
                        reached += 1
                    if raising:
                        chain.append((row, part, heads[leaf]))
                        heads[leaf] = len(chain) - 1
            if raising:
                heads[holder] = 0
        as_tree, as_branch = errors[heavy] + errors[light], errors[heavy]
        for index in range(reached):
            leaf = touched[index]
            as_branch += _leaf_errors(counts, extra, leaf, confidence, z) - errors[leaf]
            for label in range(classes):
                counts[leaf, label] += extra[leaf, label] * raising
                extra[leaf, label] = 0.0
            judged[leaf] = not raising

        if raising:
            column[node], threshold[node] = column[heavy], threshold[heavy]
            left[node], right[node], column[heavy] = left[heavy], right[heavy], -1
            for inner in range(ends[node] - 1, node, -1):
                if column[inner] >= 0 and not (judged[left[inner]] and judged[right[inner]]):
                    judged[inner] = 0
                    for label in range(classes):
                        counts[inner, label] = counts[left[inner], label]
                        counts[inner, label] += counts[right[inner], label]
            node, raising = ends[node] - 1, False
        elif as_leaf <= min(as_tree, as_branch) + 0.1 + 1e-6:
            column[node], errors[node], judged[node] = -1, as_leaf, 1
        elif as_branch <= as_tree + 0.1 + 1e-6:
            raising = True
        else:
            errors[node], judged[node] = as_tree, 1


@kernel
def reachable(links: Links) -> Ints:
    """1 for the nodes that the first one leads to, else 0."""
    found = np.zeros(len(links.column), np.int64)
    found[0] = 1
    for node in range(len(found)):
        if found[node] and links.column[node] >= 0:
            found[links.left[node]] = found[links.right[node]] = 1
    return found


@kernel
def costlier_than_leaf(links: Links, costs: Floats, confidence: float, z: float) -> Ints:
    """1 for the subtrees without a pure leaf whose pessimistic cost is above one leaf's."""
    size, classes = links.counts.shape
    lowest, cut = np.empty(size), np.zeros(size, np.int64)
    for node in range(size - 1, -1, -1):
        total, label, most = _total(links.counts, node), 0, -np.inf
        for other in range(classes):
            # Of equally common classes the cheaper wins, so that their order does not matter.
            support = links.counts[node, other]
            for actual in range(classes):
                support -= 1e-6 * costs[other, actual] * links.counts[node, actual] / total
            if support > most:
                label, most = other, support
        wrong, wrong_cost = 0.0, 0.0
        for other in range(classes):
            if other != label:
                wrong += links.counts[node, other]
                wrong_cost += links.counts[node, other] * costs[label, other]
        if wrong == 0:
            lowest[node] = -np.inf
            continue
        errors = pessimistic_errors(total, wrong, confidence, z)
        lowest[node] = costs[label, label] * (total - errors) + errors * wrong_cost / wrong
        if links.column[node] >= 0:
            as_tree = lowest[links.left[node]] + lowest[links.right[node]]
            cut[node] = lowest[node] < as_tree
            lowest[node] = min(lowest[node], as_tree)
    return cut
