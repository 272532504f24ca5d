"""Small tables for the tests of trees, and the NASA sets with WEKA's results on them."""

import numpy as np
import polars as pl

from faultcast import read_table


def noisy(rows=300, classes=2, gaps=0.0, seed=0):
    """The class follows the sum of the first two of five columns, and the last class is rare."""
    generator = np.random.default_rng(seed)
    X = generator.normal(size=(rows, 5)).round(1)
    signal = X[:, 0] + X[:, 1] + 0.6 * generator.normal(size=rows)
    y = np.digitize(signal, np.quantile(signal, [0.4, 0.8][3 - classes :]))
    return np.where(generator.random(X.shape) < gaps, np.nan, X), y


def nasa(public, name):
    """The set, and WEKA's out-of-fold scores with each row's fold."""
    dataset = read_table(public / "data" / "nasa" / "clean" / f"{name}.arff")
    scores = public / "reference" / "predictions" / f"{name}.csv"
    return dataset, pl.read_csv(scores, infer_schema_length=None)


def out_of_fold(estimator, X, y, folds):
    scores = np.zeros(len(y))
    for fold in np.unique(folds):
        test = folds == fold
        scores[test] = estimator.fit(X[~test], y[~test]).predict_proba(X[test])[:, 1]
    return scores
