"""CFS and consistency against WEKA's merits and subsets."""

import csv
from functools import cache

import numpy as np
import pytest

from faultcast import estimators, read_table
from faultcast.estimators.selectors.cfs import CorrelationMerit
from faultcast.estimators.selectors.consistency import ConsistencyMerit
from faultcast.estimators.selectors.discretise import mdl_codes

pytestmark = pytest.mark.public_data
each_set = pytest.mark.parametrize("name", ["CM1", "PC1", "PC4"])

FINAL = "final (after locally predictive step)"


@cache
def load(public, name):
    """The set, and its reference rows with their subsets as positions."""
    dataset = read_table(public / f"data/nasa/clean/{name}.arff")
    with (public / "reference/selection.csv").open(encoding="utf-8") as file:
        rows = [row for row in csv.DictReader(file) if row["set"] == name]
    for row in rows:
        everything = row["stage"] == "all attributes"
        names = dataset.feature_names if everything else row["attributes"].split()
        row["subset"] = tuple(map(dataset.feature_names.index, names))
        row["merit"] = pytest.approx(float(row["merit"]), abs=1e-5)
    return dataset.X, dataset.y, rows


def having(rows, **wanted):
    return [row for row in rows if all(row[key] == value for key, value in wanted.items())]


@each_set
def test_every_merit_matches(public, name):
    X, y, rows = load(public, name)
    codes = mdl_codes(X, y)
    merits = {
        "CfsSubsetEval": CorrelationMerit(codes, y),
        "ConsistencySubsetEval": ConsistencyMerit(codes, y),
    }
    assert len(rows) == 16
    for row in rows:
        assert merits[row["evaluator"]].of(row["subset"]) == row["merit"]


@each_set
@pytest.mark.parametrize("stage", ["search", FINAL])
def test_best_first_cfs_finds_the_same_subset(public, name, stage):
    X, y, rows = load(public, name)
    [row] = having(rows, search="BestFirst", stage=stage)
    selector = estimators.CFSSelector(locally_predictive=stage == FINAL).fit(X, y)
    assert tuple(selector.get_support(indices=True)) == row["subset"]
    assert selector.merit_ == row["merit"]


@pytest.mark.parametrize("name", ["PC1", "PC4"])
def test_consistency_finds_the_same_subset(public, name):
    X, y, rows = load(public, name)
    [row] = having(rows, stage="final")
    selector = estimators.ConsistencySelector().fit(X, y)
    assert tuple(selector.get_support(indices=True)) == row["subset"]


@each_set
def test_genetic_search_is_as_good_and_ends_the_same_way(public, name):
    X, y, rows = load(public, name)
    merit = CorrelationMerit(mdl_codes(X, y), y)
    searched = having(rows, search="GeneticSearch", stage="search")
    finals = having(rows, search="GeneticSearch", stage=FINAL)
    for before, after in zip(searched, finals, strict=True):
        assert merit.with_locally_predictive(before["subset"]) == after["subset"]
    ours = [estimators.CFSSelector("genetic", False, None, seed).fit(X, y) for seed in range(10)]
    theirs = np.mean([row["merit"].expected for row in searched])
    assert np.mean([selector.merit_ for selector in ours]) == pytest.approx(theirs, abs=0.015)


def test_cm1_needs_the_fallbacks(public):
    X, y, rows = load(public, "CM1")
    consistency = estimators.ConsistencySelector().fit(X, y)
    [everything] = having(rows, evaluator="ConsistencySubsetEval", stage="all attributes")
    assert consistency.fell_back_
    assert consistency.merit_ == everything["merit"]
    assert consistency.get_support().sum() < X.shape[1]

    fefs = estimators.FEFSSelector(random_state=0).fit(X, y)
    assert fefs.fell_back_
    assert fefs.steps_["consistency"] == fefs.steps_["intersection"] == []
    assert set(fefs.get_support(indices=True)) <= set(fefs.steps_["cfs"])
