"""A few signals among noise."""

import numpy as np

SIGNALS = [3, 8, 14]


def planted(rows=800, n_features=20, seed=0):
    """Each signal raises the odds of a defect, and varies more than the noise does."""
    generator = np.random.default_rng(seed)
    X = generator.normal(scale=0.3, size=(rows, n_features))
    X[:, SIGNALS] = generator.normal(size=(rows, len(SIGNALS)))
    y = generator.logistic(size=rows) < 1.8 * X[:, SIGNALS].sum(axis=1) - 1.5
    return X, y.astype(int)


def shuffled(rows=400, n_features=6, seed=0):
    """Distinct rows, of which a fifth are defective at random."""
    generator = np.random.default_rng(seed)
    y = generator.permutation(rows) < rows // 5
    return generator.lognormal(2, size=(rows, n_features)), y.astype(int)
