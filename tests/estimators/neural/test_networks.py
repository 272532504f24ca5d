import numpy as np
import pytest

from faultcast.estimators import (
    BYOL,
    Autoencoder,
    PretrainedClassifier,
    SemiSupervisedAutoencoder,
    SemiSupervisedGAN,
    SimCLR,
)
from tests.support.partly_labelled import errors_with_and_without_unlabelled, hidden_factor


@pytest.mark.parametrize("kind", [Autoencoder, SimCLR, BYOL])
def test_pretraining_on_unlabelled_rows_halves_the_errors(kind):
    model = PretrainedClassifier(kind(), random_state=0)
    with_rows, without_rows = errors_with_and_without_unlabelled(model)
    untrained = errors_with_and_without_unlabelled(model.set_params(encoder__max_steps=1))[0]
    assert with_rows < min(without_rows, untrained) / 2


@pytest.mark.parametrize("kind", [SemiSupervisedAutoencoder, SemiSupervisedGAN])
def test_the_unlabelled_task_cuts_the_errors_by_a_quarter(kind):
    model = kind(random_state=0)
    with_rows, without_rows = errors_with_and_without_unlabelled(model)
    without_task = errors_with_and_without_unlabelled(model.set_params(unlabelled_weight=0))[0]
    assert with_rows < 0.75 * min(without_rows, without_task)


def test_byol_does_not_collapse():
    X, _, unseen, _ = hidden_factor(0)
    embedding = BYOL(random_state=0, max_steps=1000, patience=1000).fit(X).transform(unseen)
    directions = embedding / np.linalg.norm(embedding, axis=1, keepdims=True)
    assert np.linalg.norm(directions.mean(axis=0)) < 0.8
    spreads = np.linalg.svd(embedding - embedding.mean(axis=0), compute_uv=False)
    assert (spreads > 0.05 * spreads[0]).sum() >= 8


def test_the_generator_learns_which_columns_move_together():
    X, y, *_ = hidden_factor(0)

    def correlations(steps):
        rows = SemiSupervisedGAN(max_steps=steps, random_state=0).fit(X, y).sample(2000, 0)
        between = np.corrcoef(rows.T)
        return [
            between[part, part][np.triu_indices(6, 1)].mean() for part in (slice(6), slice(6, 12))
        ]

    assert np.abs(correlations(1)).max() < 0.1
    linked, noise = correlations(400)
    assert linked > 0.25
    assert abs(noise) < 0.1


@pytest.mark.parametrize("kind", [SemiSupervisedAutoencoder, SemiSupervisedGAN])
def test_balanced_batches_do_not_inflate_the_risk(kind):
    generator = np.random.default_rng(0)
    X, y = generator.normal(size=(2000, 4)), (generator.random(2000) < 0.1).astype(int)
    risk = kind(random_state=0).fit(X, y).predict_proba(X)[:, 1]
    assert risk.mean() == pytest.approx(0.1, abs=0.03)
