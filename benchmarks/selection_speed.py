"""The ant colony and greedy searches against the same searches as plain scikit-learn loops.

python benchmarks/selection_speed.py TABLE... [--searches aco greedy] [--repeats N] [--jobs N]

Each side selects on one half of a table. The average-probability ensemble is then trained on
that half with the features chosen, and its AUC on the other half is the quality.
"""

import argparse
import time
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.ensemble import RandomForestClassifier, VotingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from faultcast import estimators, read_table
from faultcast.core.ranking import auc
from faultcast.core.splits import inner_splits
from faultcast.estimators.preprocessing.log_scaler import signed_log
from faultcast.estimators.selectors.filters import information_gain
from faultcast.estimators.selectors.forest_kernel import MIN_ROWS_TO_SPLIT
from faultcast.estimators.selectors.greedy import LEAST_GAIN
from faultcast.estimators.selectors.judges import LOGISTIC_C, N_TREES

SEARCHES = {"aco": estimators.AntColonySelector, "greedy": estimators.GreedySelector}


def plain_fitness(judge, X, y, n_folds, seed):
    """The mean inner AUC of a subset, under scikit-learn's version of a judge."""
    forest = RandomForestClassifier(N_TREES, min_samples_split=MIN_ROWS_TO_SPLIT, random_state=seed)
    logistic = make_pipeline(StandardScaler(), LogisticRegression(C=LOGISTIC_C))
    model = {
        "forest": forest,
        "logistic": logistic,
        "blend": VotingClassifier([("forest", forest), ("logistic", logistic)], voting="soft"),
        "ape": estimators.AverageProbabilityClassifier(random_state=seed),
    }[judge]
    X, splits = X if judge == "ape" else signed_log(X), inner_splits(X, y, n_folds, seed)
    return lambda subset: cross_val_score(
        model, X[:, subset], y, cv=splits, scoring="roc_auc"
    ).mean()


def plain_aco(colony, fitness, X, y):
    met = {}
    generator = np.random.default_rng(colony.random_state)
    for iteration in colony.forage(
        lambda subsets: {subset: fitness(subset) for subset in subsets},
        information_gain(X, y),
        generator,
    ):
        met |= iteration
    return list(max(met, key=met.get))


def plain_greedy(greedy, fitness, X, y):
    order, kept, best = [], 0, 0
    while len(order) < min(X.shape[1], kept + greedy.patience):
        scores = {f: fitness([*order, f]) for f in range(X.shape[1]) if f not in order}
        order.append(max(scores, key=scores.get))
        if scores[order[-1]] > best + LEAST_GAIN:
            kept, best = len(order), scores[order[-1]]
    return order[:kept]


def plain(search, selector, judge, X, y):
    fitness = plain_fitness(judge or selector.estimator, X, y, selector.cv, selector.random_state)
    return {"aco": plain_aco, "greedy": plain_greedy}[search](selector, fitness, X, y)


def ours(selector, X, y):
    return selector.fit(X, y).get_support(indices=True)


def measured(select, X, y, train, test):
    """CPU seconds, wall seconds, features kept and held-out AUC."""
    cpu, wall = time.process_time(), time.perf_counter()
    columns = select(X[train], y[train])
    cpu, wall = time.process_time() - cpu, time.perf_counter() - wall
    X = X[:, columns]
    model = estimators.AverageProbabilityClassifier(random_state=0).fit(X[train], y[train])
    return cpu, wall, len(columns), auc(model.predict_proba(X[test])[:, 1], y[test])


def report(title, results):
    """``results`` has a row for our search and one for the plain loop."""
    cpu, wall, kept, quality = results.T
    print(
        f"{title} | {cpu[0]:.2f} | {cpu[1]:.1f} | "
        f"{cpu[1] / cpu[0]:.0f} | {wall[1] / wall[0]:.0f} | "
        f"{kept[0]:.0f} | {kept[1]:.0f} | {quality[0]:.3f} | {quality[1]:.3f}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tables", nargs="+", type=Path)
    parser.add_argument("--searches", nargs="+", choices=SEARCHES, default=list(SEARCHES))
    parser.add_argument("--repeats", type=int, default=1)
    parser.add_argument("--jobs", type=int, default=1, help="Threads of our search.")
    parser.add_argument("--judge", choices=["ape"], help="The plain loop uses the whole ensemble.")
    options = parser.parse_args()
    print("search | CPU s | plain | CPU ratio | wall ratio | kept | plain | AUC | plain")
    for search in options.searches:
        results = []
        for path in options.tables:
            dataset = read_table(path)
            X, y = dataset.X, dataset.y
            SEARCHES[search]().fit(X[::10, :2], y[::10])  # Loads the compiled code.
            for seed in range(options.repeats):
                selector = SEARCHES[search](n_jobs=options.jobs, random_state=seed)
                sides = partial(ours, selector), partial(plain, search, selector, options.judge)
                halves = inner_splits(X, y, 2, seed)[0]
                results.append([measured(side, X, y, *halves) for side in sides])
            report(f"{search} {path.stem}", np.mean(results[-options.repeats :], axis=0))
        report(f"{search} mean", np.mean(results, axis=0))
        gaps = np.subtract(*np.array(results)[:, :, -1].T)
        print(
            f"AUC gap {gaps.mean():+.3f}, standard error {gaps.std(ddof=1) / len(gaps) ** 0.5:.3f}"
        )


if __name__ == "__main__":
    main()
