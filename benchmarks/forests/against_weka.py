"""The decision forests on NASA-8's fixed folds, beside WEKA's results on the same folds.

    python -m benchmarks.forests.against_weka REFERENCE [--seeds N] [--recipes NAME ...]

REFERENCE holds folds/ and results.csv. CPU time is of fitting on one thread, compiling
excluded, in units of scikit-learn's entropy tree in the same run.
"""

import argparse
import time
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.base import clone
from sklearn.metrics import matthews_corrcoef, roc_auc_score
from sklearn.tree import DecisionTreeClassifier

from benchmarks.table_accuracy import NASA_8, nasa_8
from faultcast import make_recipe
from faultcast.recipes.assemble import set_everywhere

WEKA_NAMES = {
    "c45": "J48",
    "functional-tree": "FT",
    "rotation-forest": "RotationForest",
    "forest-pa": "ForestPA",
    "cs-forest": "CSForest_intended",
    "dagging": "Dagging_J48",
    "naive-bayes": "NaiveBayes",
    "1nn": "IBk",
    "cascade": None,
    "bagged-functional-tree": "Bagging_FT_Inner",
    "bagged-forest-pa": "Bagging_ForestPA",
    "bagged-cs-forest": None,
    "boosted-functional-tree": "AdaBoostM1_FT_Inner",
    "boosted-forest-pa": "AdaBoostM1_ForestPA",
    "boosted-cs-forest": None,
}


def unit_tree():
    return DecisionTreeClassifier(criterion="entropy", min_samples_leaf=2, random_state=0)


def on_threads(recipe, seed, n_jobs):
    pipeline = make_recipe(recipe, seed)
    set_everywhere(pipeline, "n_jobs", n_jobs)
    return pipeline if len(pipeline) > 1 else pipeline[-1]


def measure(estimator, cases):
    """Mean pooled AUC and MCC, and the CPU seconds of all fits."""
    first = cases[0][0][0]
    clone(estimator).fit(first.X, first.y)
    measures, seconds = [], 0.0
    for case in cases:
        answers = []
        for train, test in case:
            X, y, model = train.X, train.y, clone(estimator)
            started = time.process_time()
            model.fit(X, y)
            seconds += time.process_time() - started
            answers.append([test.y, model.predict_proba(test.X)[:, 1], model.predict(test.X)])
        truth, scores, labels = np.hstack(answers)
        measures.append([roc_auc_score(truth, scores), matthews_corrcoef(truth, labels)])
    return *np.mean(measures, axis=0), seconds


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("reference", type=Path)
    parser.add_argument("--recipes", nargs="+", choices=WEKA_NAMES, default=list(WEKA_NAMES))
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--shuffle", action="store_true", help="shuffle the labels")
    options = parser.parse_args()
    cases = list(nasa_8(options.reference / "folds", options.shuffle))
    weka = pl.read_csv(options.reference / "results.csv").filter(pl.col("set").is_in(NASA_8))
    unit = np.median([measure(unit_tree(), cases)[2] for _ in range(3)])
    print(f"unit: {unit:.2f} s\nrecipe | AUC | WEKA's | MCC | WEKA's | CPU")
    for recipe in options.recipes:
        random = any("random_state" in name for name in make_recipe(recipe).get_params())
        seeds = range(options.seeds if random else 1)
        runs = [measure(on_threads(recipe, seed, 1), cases) for seed in seeds]
        auc, mcc, seconds = np.mean(runs, axis=0)
        peer = weka.filter(pl.col("learner").eq_missing(WEKA_NAMES[recipe]))
        peer_auc, peer_mcc = (f"{peer[m].mean():.3f}" if len(peer) else "-" for m in ("auc", "mcc"))
        line = f"{auc:.3f} | {peer_auc} | {mcc:.3f} | {peer_mcc} | {seconds / unit:.2f}"
        print(f"{recipe} | {line}", flush=True)


if __name__ == "__main__":
    main()
