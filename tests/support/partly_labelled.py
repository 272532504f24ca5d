"""Tables on which unlabelled rows matter."""

import numpy as np


def hidden_factor(seed, rows=1200, per_class=4):
    """Training rows with few labels, and test rows, of two clusters.

    Six columns show the cluster faintly, and 24 are noise. A few labelled rows cannot tell
    which are which; the unlabelled rows can, because the six move together.
    """
    generator = np.random.default_rng(seed)
    truth = np.arange(2 * rows) % 2
    X = generator.normal(size=(2 * rows, 30))
    X[:, :6] += 2.0 * (truth[:, None] - 0.5)
    y = np.where(np.arange(rows) < 2 * per_class, truth[:rows], -1)
    return X[:rows], y, X[rows:], truth[rows:]


def errors_with_and_without_unlabelled(model, seeds=range(3)):
    """Mean share of test rows misclassified when fitted on all rows, and on the labelled."""
    errors = []
    for seed in seeds:
        X, y, unseen, truth = hidden_factor(seed)
        used = slice(None), y != -1
        errors.append([1 - model.fit(X[rows], y[rows]).score(unseen, truth) for rows in used])
    return np.mean(errors, axis=0)
