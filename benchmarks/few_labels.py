"""AUC when only a share of the training rows keeps its label.

python -m benchmarks.few_labels [--shares S...] [--methods NAME...] [--draws N] [--cells FILE]

kc1 and each NASA-8 set are split five ways, with copies of a row in one fold, and their scores
pooled; each jira release predicts the next. All methods get the same labels, and none sees a
test row. Tables are read by name, so set FAULTCAST_DATA to use a local copy. Results are added
to the file of --cells as they come, and a rerun skips those it holds.
"""

import argparse
import json
import warnings
from itertools import product
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.pipeline import make_pipeline
from sklearn.semi_supervised import SelfTrainingClassifier

from benchmarks.table_accuracy import NASA_8, next_release
from faultcast import make_recipe, read_table
from faultcast.core.ranking import auc
from faultcast.core.splits import fold_splits, row_groups, stratified_folds
from faultcast.recipes.few_labels import RECIPES

FOLDS = 5


def self_training(seed):
    *prepare, learner = make_recipe("logistic", seed)
    return make_pipeline(*prepare, SelfTrainingClassifier(learner))


def recipe(name, **params):
    return lambda seed: make_recipe(name, seed, **params)


# Each method's maker, and whether it is given the unlabelled rows.
METHODS = {
    "logistic": (recipe("logistic"), False),
    "random-forest": (recipe("random-forest"), False),
    "self-training": (self_training, True),
    **{name: (recipe(name), True) for name in RECIPES},
    "semi-autoencoder-labelled-only": (recipe("semi-autoencoder"), False),
    "logistic-C0.01": (recipe("logistic", C=0.01), False),
    "auto": (recipe("auto"), False),
}


def cases(seed):
    """The group, the name, and the (X, y, test X, test y) whose scores are pooled."""
    tables = {"promise/kc1": "kc1"} | {f"nasa/{name}": "NASA-8" for name in NASA_8}
    for name, group in tables.items():
        dataset = read_table(name)
        X, y = dataset.X, dataset.y
        splits = fold_splits(stratified_folds(y, row_groups(X), FOLDS, seed))
        yield group, name, [(X[train], y[train], X[test], y[test]) for train, test in splits]
    for [(train, test)] in next_release(None):
        yield "jira", test.name, [(train.X, train.y, test.X, test.y)]


def hidden(y, share, seed):
    """The labels with -1 for all but this share of each class, and at least one row of each."""
    generator, kept = np.random.default_rng(seed), np.full(len(y), -1)
    for label in (0, 1):
        rows = generator.permutation(np.flatnonzero(y == label))
        kept[rows[: max(1, round(share * len(rows)))]] = label
    return kept


def pooled_auc(method, splits, share, seed):
    make, takes_unlabelled = METHODS[method]
    risks = []
    for fold, (X, y, unseen, _) in enumerate(splits):
        y = hidden(y, share, (seed, fold))
        used = (y != -1) | takes_unlabelled
        risks.append(make(seed).fit(X[used], y[used]).predict_proba(unseen)[:, 1])
    return auc(np.concatenate(risks), np.concatenate([truth for *_, truth in splits]))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--shares", nargs="+", type=float, default=[0.05, 0.1, 0.25, 0.5])
    parser.add_argument("--methods", nargs="+", choices=METHODS, default=list(METHODS))
    parser.add_argument("--draws", type=int, default=1, help="of folds, labels and seeds")
    parser.add_argument("--cells", type=Path, default=Path("few_labels.jsonl"))
    options = parser.parse_args()
    warnings.simplefilter("ignore")
    with options.cells.open("a+", encoding="utf-8", buffering=1) as file:
        file.seek(0)
        done = {tuple(key): score for *key, score in map(json.loads, file)}
        rows = []
        for seed in range(options.draws):
            for (group, name, splits), share, method in product(
                cases(seed), options.shares, options.methods
            ):
                key = group, name, seed, share, method
                if key not in done:
                    done[key] = pooled_auc(method, splits, share, seed)
                    print(json.dumps([*key, done[key]]), file=file)
                rows.append({"share": share, "method": method, "group": group, "auc": done[key]})
    means = pl.DataFrame(rows).pivot(
        "group", index=["share", "method"], values="auc", aggregate_function="mean"
    )
    print(*means.columns, sep=" | ")
    for share, method, *scores in means.rows():
        print(f"{share:.0%}", method, *(f"{score:.3f}" for score in scores), sep=" | ")


if __name__ == "__main__":
    main()
