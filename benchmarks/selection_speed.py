"""The ant colony and greedy searches against the same searches as plain scikit-learn loops.

python -m benchmarks.selection_speed TABLE... [--searches aco greedy] [--jobs N] [--no-plain]

Each search runs on a whole table: ours on one thread, ours on --jobs threads, and the plain
loop on the same folds. What they choose is compared by ``benchmarks.selection_quality``.
"""

import argparse
import time
from functools import partial

import numpy as np
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

from faultcast import estimators, read_table
from faultcast.core.splits import inner_splits
from faultcast.estimators.base import draw_seed
from faultcast.estimators.selectors import judges
from faultcast.estimators.selectors.filters import information_gain
from faultcast.estimators.selectors.forest_kernel import MIN_ROWS_TO_SPLIT
from faultcast.estimators.selectors.greedy import LEAST_GAIN

SEARCHES = {"aco": estimators.AntColonySelector, "greedy": estimators.GreedySelector}


def plain_fitness(selector, X, y, seed):
    """The mean inner AUC of a subset, under scikit-learn's version of the selector's model."""
    n_trees = judges.BLEND_TREES if selector.estimator == "blend" else judges.N_TREES
    forest = RandomForestClassifier(n_trees, min_samples_split=MIN_ROWS_TO_SPLIT, random_state=seed)
    logistic = make_pipeline(estimators.LogScaler(), LogisticRegression(C=judges.LOGISTIC_C))
    blend = VotingClassifier([("forest", forest), ("logistic", logistic)], voting="soft")
    model = {"forest": forest, "logistic": logistic, "blend": blend}[selector.estimator]
    splits = inner_splits(X, y, selector.cv, seed)
    return lambda subset: cross_val_score(
        model, X[:, subset], y, cv=splits, scoring="roc_auc"
    ).mean()


def plain_aco(colony, X, y):
    generator = np.random.default_rng(draw_seed(colony.random_state))
    fitness, met = plain_fitness(colony, X, y, int(generator.integers(2**31))), {}
    for iteration in colony.forage(
        lambda subsets: {subset: fitness(subset) for subset in subsets},
        information_gain(X, y),
        generator,
    ):
        met |= iteration
    return list(max(met, key=met.get))


def plain_greedy(greedy, X, y):
    fitness = plain_fitness(greedy, X, y, draw_seed(greedy.random_state))
    order, kept, best = [], 0, 0
    while len(order) < min(X.shape[1], kept + greedy.patience):
        scores = {f: fitness(sorted([*order, f])) for f in range(X.shape[1]) if f not in order}
        order.append(max(scores, key=scores.get))
        if scores[order[-1]] > best + LEAST_GAIN:
            kept, best = len(order), scores[order[-1]]
    return sorted(order[:kept])


PLAIN = {"aco": plain_aco, "greedy": plain_greedy}


def seconds(search, X, y):
    """CPU and wall."""
    cpu, wall = time.process_time(), time.perf_counter()
    search(X, y)
    return time.process_time() - cpu, time.perf_counter() - wall


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+")
    parser.add_argument("--searches", nargs="+", choices=SEARCHES, default=list(SEARCHES))
    parser.add_argument("--jobs", type=int, default=2)
    parser.add_argument("--no-plain", action="store_true", help="leave out the slow side")
    options = parser.parse_args()
    print("search | CPU s | wall s | threads' wall s | their gain | plain CPU s | CPU ratio | wall")
    for table in options.tables:
        dataset = read_table(table)
        X, y = dataset.X, dataset.y
        for name in options.searches:
            search = partial(SEARCHES[name], random_state=0)
            search().fit(X[::10, :2], y[::10])  # Loads the compiled code.
            cpu, wall = seconds(search().fit, X, y)
            threaded = seconds(search(n_jobs=options.jobs).fit, X, y)[1]
            line = f"{cpu:.2f} | {wall:.2f} | {threaded:.2f} | {wall / threaded:.2f}"
            if not options.no_plain:
                plain_cpu, plain_wall = seconds(partial(PLAIN[name], search()), X, y)
                line += f" | {plain_cpu:.1f} | {plain_cpu / cpu:.0f} | {plain_wall / threaded:.0f}"
            print(f"{name} {dataset.name} | {line}", flush=True)


if __name__ == "__main__":
    main()
