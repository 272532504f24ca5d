"""What every recipe promises."""

from dataclasses import replace

import numpy as np
import polars as pl
import pytest

from faultcast.core.ranking import auc
from faultcast.models.fitting import fit_model
from faultcast.models.reasons import explain
from faultcast.models.storage import model_from_bytes, model_to_bytes
from faultcast.recipes.catalog import RECIPES
from tests.support.contract_tables import quick_choice
from tests.support.tables import metrics_dataset

pytestmark = pytest.mark.parametrize("name", RECIPES)


def untidy(dataset):
    """With gaps, a constant, a category and unknown labels."""
    row = pl.int_range(pl.len())
    features = dataset.features.with_columns(
        comments=pl.when(row % 7 > 0).then("comments"),
        constant=pl.lit(1.0),
        language=pl.when(row % 3 > 0).then(pl.lit("c")).otherwise(pl.lit("go")),
    )
    labels = np.where(np.arange(len(dataset)) % 5 == 0, -1, dataset.labels)
    return replace(dataset, features=features, labels=labels)


def test_learns_from_untidy_rows_and_survives_storing(name):
    model = fit_model(untidy(metrics_dataset(300)), quick_choice(name))
    unseen = metrics_dataset(300, seed=1)
    X = model.schema.encode(untidy(unseen).features)
    risk = model.risk(X)
    assert ((risk > 0) & (risk < 1)).all()
    assert auc(risk, unseen.labels.astype(float)) > 0.62
    alone = [model.risk(X[[row]])[0] for row in range(3)]
    np.testing.assert_allclose(alone, risk[:3], atol=1e-6)
    assert any(explain(model, X[:40], risk[:40]))
    np.testing.assert_array_equal(model_from_bytes(model_to_bytes(model)).risk(X), risk)


def test_copes_with_three_defects(name):
    dataset = metrics_dataset(60)
    rows = np.append(np.flatnonzero(dataset.labels == 0), np.flatnonzero(dataset.labels == 1)[:3])
    model = fit_model(dataset.take(rows), quick_choice(name, balance="smote"))
    assert np.isfinite(model.predict(dataset).risk).all()
    assert 0 < model.threshold < 1
