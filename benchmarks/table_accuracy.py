"""Mean AUC of recipes on public tables, within a release and across releases and projects.

python -m benchmarks.table_accuracy FOLDS [--recipes NAME...] [--tasks NAME...] [--bare]

FOLDS holds a CSV for each NASA-8 set, with the `fold` of every row. Tables are read by name,
so set FAULTCAST_DATA to use a local copy. Models are calibrated as `train` does it; `--bare`
fits the pipeline alone, in a third of the time.
"""

import argparse
import time
from dataclasses import replace
from functools import partial
from itertools import pairwise, permutations
from pathlib import Path

import numpy as np
import polars as pl

from faultcast import make_recipe, read_table
from faultcast.core.ranking import auc
from faultcast.core.splits import fold_splits
from faultcast.datasets.tables.sources import expand_sources
from faultcast.models.adaptation import adapted, steadied
from faultcast.models.fitting import fit_model

NASA_8 = ("CM1", "KC1", "KC3", "MW1", "PC1", "PC3", "PC4", "PC5")
JIRA = ("activemq", "camel", "groovy", "lucene")


def nasa_8(folds, shuffle=False):
    """Each task yields cases: lists of (training, test) datasets whose scores are pooled."""
    for seed, name in enumerate(NASA_8):
        dataset = read_table(f"nasa/{name}")
        if shuffle:
            dataset = replace(dataset, labels=np.random.default_rng(seed).permutation(dataset.y))
        splits = fold_splits(pl.read_csv(folds / f"{name}.csv")["fold"].to_numpy())
        yield [(dataset.take(train), dataset.take(test)) for train, test in splits]


def releases(project):
    return [read_table(source) for source in expand_sources(f"jira/{project}")]


def next_release(_):
    return ([pair] for project in JIRA for pair in pairwise(releases(project)))


def other_project(_):
    return every_pair(releases(project)[-1] for project in JIRA)


def within_collection(name, _):
    return every_pair(map(read_table, expand_sources(name)))


def every_pair(datasets):
    return ([pair] for pair in permutations(datasets, 2))


def latest_commits(_):
    for source in expand_sources("jit/zeng2021"):
        dataset = read_table(source)
        earlier = np.arange(len(dataset)) < int(0.8 * len(dataset))
        yield [(dataset.take(earlier), dataset.take(~earlier))]


TASKS = {
    "nasa-8": nasa_8,
    "nasa-8-shuffled": lambda folds: nasa_8(folds, shuffle=True),
    "jira-next-release": next_release,
    "jira-other-project": other_project,
    "aeeem-other-project": partial(within_collection, "aeeem"),
    "kamei-other-project": partial(within_collection, "jit/kamei"),
    "zeng2021": latest_commits,
}


def risks(recipe, seed, train, test, bare, whole):
    """The test rows' risks; and, where they are a whole release, their risks once adapted."""
    if bare:
        return [make_recipe(recipe, seed).fit(train.X, train.y).predict_proba(test.X)[:, 1]]
    model = fit_model(train, recipe, seed)
    X = model.schema.encode(test.features)
    if not whole:
        return [model.risk(X)]
    aligned = adapted(model, X)
    steady = steadied(model.risk(aligned), aligned, test.ids, model.provenance.defective)
    return [model.risk(X), steady]


def case_aucs(recipe, seed, case, bare):
    pooled = np.hstack([risks(recipe, seed, *pair, bare, len(case) == 1) for pair in case])
    labels = np.concatenate([test.y for _, test in case])
    return [auc(scores, labels) for scores in pooled]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folds", type=Path)
    parser.add_argument("--recipes", nargs="+", default=["auto", "random-forest", "size"])
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=list(TASKS))
    parser.add_argument("--seeds", type=int, default=1)
    parser.add_argument("--bare", action="store_true")
    options = parser.parse_args()
    print("task | recipe | AUC | adapted | CPU s")
    for task in options.tasks:
        cases = list(TASKS[task](options.folds))
        for recipe in options.recipes:
            started = time.process_time()
            seeds = range(options.seeds)
            aucs = [case_aucs(recipe, seed, case, options.bare) for seed in seeds for case in cases]
            means = [f"{mean:.4f}" for mean in np.mean(aucs, axis=0)]
            seconds = f"{time.process_time() - started:.0f}"
            print(task, recipe, *[*means, "-"][:2], seconds, sep=" | ", flush=True)


if __name__ == "__main__":
    main()
