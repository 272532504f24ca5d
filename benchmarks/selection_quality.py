"""What each shortcut of the searches costs in held-out AUC.

python -m benchmarks.selection_quality SHORTCUT TABLE... [--rows N] [--repeats N] [OPTION...]

A search runs with and without one shortcut, on the same training rows and inner folds. The
average-probability ensemble is trained there on what each side chose, and scored on a quarter of
the table that neither saw; the dynamic classifier is scored itself. Few training rows (--rows)
from a long table make the search as unsteady as on a small one, and the verdict far steadier.
"""

import argparse
import math
from functools import partial
from unittest.mock import patch

import numpy as np
from joblib import Memory
from sklearn import set_config

from benchmarks.selection_speed import PLAIN, SEARCHES
from faultcast import estimators, read_table
from faultcast.core.ranking import auc
from faultcast.core.splits import inner_splits
from faultcast.estimators.selectors import judges, validation

# On long tables, scoring would otherwise take longer than searching.
LONG_ROWS, LONG_ESTIMATORS = 5000, 30


def ours(search, X, y, seed, **settings):
    selector = SEARCHES[search](random_state=seed, **settings)
    return selector.fit(X, y).get_support(indices=True).tolist()


def unraced(search, X, y, seed, **settings):
    with patch.object(validation, "HOPELESS_GAP", math.inf):
        return ours(search, X, y, seed, **settings)


def plain(search, X, y, seed, **settings):
    return PLAIN[search](SEARCHES[search](random_state=seed, **settings), X, y)


def ensemble_auc(columns, train, test):
    (X, y), (held_X, held_y) = train, test
    size = LONG_ESTIMATORS if len(y) > LONG_ROWS else 100
    model = estimators.AverageProbabilityClassifier(n_estimators=size, random_state=0)
    return auc(model.fit(X[:, columns], y).predict_proba(held_X[:, columns])[:, 1], held_y)


def dynamic_auc(train, test, seed, **settings):
    model = estimators.DynamicClassifier(random_state=seed, **settings).fit(*train)
    return model.best_params_, auc(model.predict_proba(test[0])[:, 1], test[1])


WHOLE_ENSEMBLE = estimators.AverageProbabilityClassifier()
# As --select runs it.
colony = partial(ours, "aco", n_runs=5)
greedy = partial(ours, "greedy")
# Few public tables are longer than the whole sample.
HALF_OF_DYNAMIC_SAMPLE = 10_000
# With the shortcut, and without.
SHORTCUTS = {
    "greedy-plain": (greedy, partial(plain, "greedy")),
    "greedy-racing": (greedy, partial(unraced, "greedy")),
    # With no forest nothing is random, so these two should choose alike.
    "greedy-plain-logistic": (
        partial(unraced, "greedy", estimator="logistic"),
        partial(plain, "greedy", estimator="logistic"),
    ),
    # The slow side has three folds, and takes over a minute a table even so.
    "greedy-stand-in": (greedy, partial(greedy, cv=3, estimator=WHOLE_ENSEMBLE)),
    "greedy-sample": (greedy, partial(greedy, max_rows=None)),
    "aco-plain": (partial(ours, "aco"), partial(plain, "aco")),
    "aco-racing": (partial(ours, "aco"), partial(unraced, "aco")),
    "aco-sample": (colony, partial(colony, max_rows=None)),
}


def split(dataset, rows, seed):
    """Training and test rows, with no copies of a row in both."""
    X, y = dataset.X, dataset.y
    train, test = inner_splits(X, y, 4, seed)[0]
    train = np.sort(np.random.default_rng(seed).permutation(train)[:rows])
    return (X[train], y[train]), (X[test], y[test])


def slow_choice(shortcut, train, seed, trees):
    """``trees`` only keeps cached results apart."""
    return SHORTCUTS[shortcut][1](*train, seed)


def compare(shortcut, train, test, seed, tries, cached):
    """The choice and its AUC, with the shortcut and without."""
    if shortcut == "dynamic-sample":
        sizes = (HALF_OF_DYNAMIC_SAMPLE, None)
        return [cached(dynamic_auc)(train, test, seed, max_rows=rows) for rows in sizes]
    quick = [SHORTCUTS[shortcut][0](*train, seed + more) for more in range(tries)]
    slow = cached(slow_choice)(shortcut, train, seed, judges.BLEND_TREES)
    *scores, other = (cached(ensemble_auc)(columns, train, test) for columns in [*quick, slow])
    return (quick[0], np.mean(scores)), (slow, other)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shortcut", choices=[*SHORTCUTS, "dynamic-sample"])
    parser.add_argument("tables", nargs="+")
    parser.add_argument("--rows", type=int, help="the most training rows")
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--tries", type=int, default=1, help="seeds of the quick side to average")
    parser.add_argument("--trees", type=int, default=judges.BLEND_TREES, help="in greedy's model")
    parser.add_argument("--cache", help="a folder that keeps the slow side's results")
    options = parser.parse_args()
    judges.BLEND_TREES = options.trees
    set_config(skip_parameter_validation=True)  # A good part of the time of small fits.
    cached, pairs = Memory(options.cache, verbose=0).cache, []
    print("table | seed | rows | AUC | without | chosen | without")
    for dataset in map(read_table, options.tables):
        for seed in range(options.repeats):
            train, test = split(dataset, options.rows, seed)
            sides = compare(options.shortcut, train, test, seed, options.tries, cached)
            (quick, score), (slow, other) = sides
            pairs.append((score, other, quick == slow))
            line = f"{len(train[1])} | {score:.4f} | {other:.4f} | {quick} | {slow}"
            print(f"{dataset.name} | {seed} | {line}", flush=True)
    scores, others, same = np.transpose(pairs)
    gaps = scores - others
    print(
        f"{len(gaps)} pairs, {same.sum():.0f} alike; AUC {scores.mean():.4f}, without "
        f"{others.mean():.4f}; gap {gaps.mean():+.4f}, standard error "
        f"{gaps.std(ddof=1) / len(gaps) ** 0.5:.4f}"
    )


if __name__ == "__main__":
    main()
