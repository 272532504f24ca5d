import subprocess
import sys

import jax
import numpy as np
import pytest

from faultcast.estimators import Autoencoder
from faultcast.estimators.neural.batches import RowPool
from faultcast.estimators.neural.training import ROUND_STEPS
from faultcast.models.fitting import fit_model
from faultcast.models.storage import save_model
from tests.support.partly_labelled import hidden_factor
from tests.support.tables import metrics_dataset, metrics_frame

X = hidden_factor(0)[0]


def test_other_sizes_and_settings_compile_nothing(caplog):
    with jax.log_compiles():
        Autoencoder(n_hidden=9, max_steps=25).fit(X)
        assert "Compiling" in caplog.text
        caplog.clear()
        Autoencoder(n_hidden=9, max_steps=60, learning_rate=0.01).fit(X[:77, :21])
    assert "Compiling" not in caplog.text


def test_stops_early_with_the_best_weights():
    stopped = Autoencoder(max_steps=5000, random_state=0).fit(X)
    assert len(stopped.loss_curve_) * ROUND_STEPS < 1500
    best_steps = (int(np.argmin(stopped.loss_curve_)) + 1) * ROUND_STEPS
    assert best_steps < len(stopped.loss_curve_) * ROUND_STEPS
    at_best = Autoencoder(max_steps=best_steps, random_state=0).fit(X)
    np.testing.assert_array_equal(stopped.transform(X), at_best.transform(X))


def test_held_out_rows_and_their_copies_are_not_trained_on():
    rows = np.tile(np.arange(300.0), 2)[:, None]
    pools = RowPool.split(rows, np.full(600, -1), np.random.default_rng(0))
    training, held_out = (set(pool.corrupt(pool.rows(50), 0.5)[..., 0].flat) for pool in pools)
    assert (len(training), len(held_out), len(training | held_out)) == (270, 30, 300)


def test_corruption_redraws_a_share_of_cells_from_their_own_columns():
    table = np.arange(500.0)[:, None] + [0, 1000, 2000]
    pool = RowPool.split(table, np.full(500, -1), np.random.default_rng(0))[0]
    rows = pool.rows(10)
    corrupted = pool.corrupt(rows, 0.3)[..., :3]
    assert (corrupted != rows[..., :3]).mean() == pytest.approx(0.3, abs=0.03)
    assert (corrupted // 1000 == [0, 1, 2]).all()


@pytest.mark.parametrize(
    ("params", "message"),
    [({"corruption": 1.5}, "corruption"), ({"learning_rate": 1e30}, "diverged")],
)
def test_bad_settings_are_named(params, message):
    with pytest.raises(ValueError, match=message):
        Autoencoder(**params).fit(X)


WITHOUT_JAX = """
import sys
sys.modules["jax"] = sys.modules["optax"] = None
from faultcast.cli.main import main
model, table = sys.argv[1:]
train = ["train", table, "--recipe", "byol", "-o", model]
for arguments in ["recipes"], ["predict", model, table], train:
    try:
        main(arguments)
    except SystemExit as stopped:
        print("exit", stopped.code)
"""


def test_without_jax_only_training_is_refused(tmp_path):
    model, table = tmp_path / "model", tmp_path / "table.csv"
    save_model(fit_model(metrics_dataset(), "autoencoder"), model)
    metrics_frame().write_csv(table)
    command = [sys.executable, "-X", "utf8", "-c", WITHOUT_JAX, model, table]
    run = subprocess.run(command, capture_output=True, encoding="utf-8", check=True)
    exits = [line for line in run.stdout.splitlines() if line.startswith("exit")]
    assert exits == ["exit 0", "exit 0", "exit 2"]
    assert '".[neural]"' in run.stderr
