"""Growing and pruning a functional tree."""

from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri, softmax

from faultcast.core.arrays import Bools, Floats, Ints
from faultcast.estimators.trees.growth import GAIN_RATIO, best_split, divide, sorted_positions
from faultcast.estimators.trees.logitboost import boost
from faultcast.estimators.trees.nodes import LEAF, Trees
from faultcast.estimators.trees.routing import pessimistic_errors
from faultcast.estimators.trees.samples import make_criterion, sorted_order, whole_sample

# Probabilities closer than this are not told apart.
_RESOLUTION = 1e-5
_FEWEST_TO_BOOST = 5


@dataclass(frozen=True)
class GrownTree:
    """An unpruned tree. Its first columns are the class probabilities of each node's model.

    ``models`` holds each node's slopes and constant by class, and ``model_errors`` the
    training weight that the model misclassifies there.
    """

    tree: Trees
    models: Floats
    model_errors: Floats


def grow_functional(
    X: Floats, class_weights: Floats, rounds: int, min_leaf: float, oblique: bool
) -> GrownTree:
    """Each node boosts on from its parent's scores; if ``oblique``, it may split on them."""
    size, classes = class_weights.shape
    y, weights = class_weights.argmax(axis=1), class_weights.sum(axis=1)
    features = np.array(X.T, order="C")
    criterion = make_criterion(GAIN_RATIO, min_leaf, np.ones(classes + X.shape[1]))
    # The first lines of a sample's order are rewritten at each node.
    root = whole_sample(np.hstack([np.zeros((size, classes)), X]), class_weights)
    pending = [(root, np.zeros((classes, X.shape[1] + 1)))]
    scores = np.zeros((classes, size))
    nodes = []
    while pending:
        sample, model = pending.pop()
        rows, counts = sample.rows, sample.weights.sum(axis=0)
        column, threshold, errors = LEAF, 0.0, np.inf
        if len(sample.order):
            local = scores.take(rows, axis=1)
            if counts.sum() >= _FEWEST_TO_BOOST:
                values = features.take(rows, axis=1)
                model = model + boost(values, y[rows], weights[rows], local, rounds)
                scores[:, rows] = local
            errors = weights[rows] @ (local.argmax(axis=0) != y[rows])
            probabilities = softmax(local, axis=0)
            if oblique:
                sample.order[:classes] = sorted_order(probabilities.T, _RESOLUTION)
            column, place = best_split(sample, criterion)
        if column != LEAF:
            last = sorted_positions(sample.order[column, place - 1])
            if column < classes:
                # The margin keeps that row on the left however its score is rounded later.
                threshold = probabilities[column, last] + _RESOLUTION / 2
            else:
                threshold = X[rows[last], column - classes]
            left, right = divide(sample, column, place, criterion.min_leaf)
            pending += [(right, model), (left, model)]
        nodes.append((column, threshold, counts, model, errors))
    tested, thresholds, all_counts, models, model_errors = map(np.array, zip(*nodes, strict=True))
    return GrownTree(Trees(tested, thresholds, all_counts), models, model_errors)


def choose_leaves(grown: GrownTree, confidence: float, logistic: bool) -> tuple[Bools, Bools]:
    """The nodes to make leaves, and those of them that answer with their logistic model."""
    tree, z = grown.tree, -float(ndtri(confidence))
    totals = tree.counts.sum(axis=1)
    mistakes = totals - tree.counts.max(axis=1)
    lowest = np.array(
        [pessimistic_errors(*node, confidence, z) for node in zip(totals, mistakes, strict=True)]
    )
    cut, modelled = np.zeros((2, len(totals)), dtype=bool)
    inner: Ints = np.flatnonzero(~tree.is_leaf)
    for node in inner[::-1]:
        as_tree, as_model = lowest[node + 1] + lowest[tree.ends[node + 1]], np.inf
        if logistic:
            as_model = pessimistic_errors(totals[node], grown.model_errors[node], confidence, z)
        choice = np.argmin([lowest[node], as_model, as_tree])
        cut[node], modelled[node] = choice < 2, choice == 1
        lowest[node] = min(lowest[node], as_model, as_tree)
    return cut, modelled
