"""Fitting the change prior to the labelled commits of many repositories. Needs ``neural``."""

from dataclasses import dataclass, replace

import jax
import jax.numpy as jnp
import numpy as np
import optax
from scipy.optimize import brentq

from faultcast.core.change_set import Outcomes
from faultcast.core.snapshot import HORIZON, YEAR
from faultcast.datasets.commits.features import change_set
from faultcast.datasets.commits.labels import labelled
from faultcast.history.origins import find_origins
from faultcast.history.suspects import Clue, find_suspects
from faultcast.models.change_risk.model import ChangeRiskModel, chance
from faultcast.models.change_risk.prior import ChangePrior, logged

NETWORKS, UNITS, EPOCHS, BATCH = 3, 32, 8, 2048
LEARNING_RATE, WEIGHT_DECAY = 6e-3, 0.1
PLAIN_LABEL_WEIGHT, FILE_LABEL_WEIGHT = 0.5, 0.3
EDITS_SAMPLED = 12
ERA, ERAS = 3 * YEAR, 8
# Staged changes have no message yet.
WITHOUT_MESSAGE = 0.1


@dataclass(frozen=True)
class Example:
    """A repository's settled commits. Each edit has two marks.

    ``origin``: it is the likeliest origin of a bug fixed within a year. ``rewritten``: some fix
    removed a line of it, as in plain SZZ. The second is noisier, but twice as common.
    """

    outcomes: Outcomes
    origin: np.ndarray
    rewritten: np.ndarray

    @classmethod
    def of(cls, history):
        outcomes = labelled(history, change_set(history))
        outcomes = outcomes.where(outcomes.settled(history.now))
        edits, landed = outcomes.changes.edit_change, history.commits.landed
        origins = find_origins(history)
        soon = landed[origins.fix] <= landed[origins.origin] + HORIZON
        suspects = find_suspects(history, np.flatnonzero(history.changes.is_fix))
        removed = suspects.suspect[suspects.clues & Clue.REMOVED.value > 0]
        return cls(outcomes, np.isin(edits, origins.origin_change[soon]), np.isin(edits, removed))


def fit_prior(examples, seed=0):
    random = np.random.default_rng(seed)
    first = examples[0].outcomes.changes
    names = [*first.features, *first.edit_features]
    parts = [_edit_rows(example, place, names, random) for place, example in enumerate(examples)]
    rows = {key: np.concatenate([part[key] for part in parts]) for key in parts[0]}
    rows["commit"] = np.cumsum(rows.pop("opens")) - 1

    values = rows["inputs"].astype(np.float64)
    lowest, highest = values.min(axis=0), np.quantile(values, 0.999, axis=0)
    centre, spread = values.mean(axis=0), values.std(axis=0) + 0.1
    rows["inputs"] = ((values.clip(lowest, highest) - centre) / spread).astype(np.float32)
    networks = [_train(rows, len(examples) * ERAS, random) for _ in range(NETWORKS)]

    def side_by_side(key):
        return np.concatenate([network[key] for network in networks], axis=-1)

    prior = ChangePrior(
        *(np.array(names), lowest, highest, centre, spread),
        *(side_by_side("hidden"), side_by_side("hidden_bias"), side_by_side("output") / NETWORKS),
        *(np.mean([network[key] for network in networks], axis=0) for key in ("linear", "bias")),
        typical_risks=np.zeros(0),
    )
    return _levelled(prior, examples)


def _edit_rows(example, place, names, random):
    """A repository's edits. Those of a wide commit are sampled, and weighted to make up for it."""
    changes = example.outcomes.changes
    row = changes.edit_row
    silent = random.random(len(changes)) < WITHOUT_MESSAGE
    spoken = [name for name in changes.features if name.startswith(("says_", "message", "fix_"))]
    muted = {name: changes.features[name] * ~silent for name in spoken}
    inputs = logged(replace(changes, features=changes.features | muted), names)

    size = np.sqrt(changes.edit_features["code_added"] + 1)
    opens = np.diff(row, prepend=-1) > 0
    whole = opens | (np.bincount(row)[row] <= EDITS_SAMPLED)
    share = np.where(whole, 1, np.minimum(EDITS_SAMPLED * size / changes.total(size)[row], 1))
    kept = random.random(len(row)) < share

    def shared_out(marks):
        return marks / np.maximum(changes.total(marks * kept), 1)[row]

    era = np.minimum((changes.time[-1] - changes.time) // ERA, ERAS - 1)
    columns = {
        "inputs": inputs,
        "stands_for": 1 / share,
        "buggy": example.outcomes.buggy[row],
        "rewritten": changes.total(example.rewritten)[row] > 0,
        "at_fault": shared_out(example.origin) + PLAIN_LABEL_WEIGHT * shared_out(example.rewritten),
        # A large repository counts for more than a small one, but not in proportion.
        "weight": np.full(len(row), np.sqrt(3000 / len(changes))),
    }
    columns = {key: column[kept].astype(np.float32) for key, column in columns.items()}
    return columns | {"opens": opens[kept], "era": (place * ERAS + era)[row][kept]}


def _loss(weights, batch):
    """Each era of each repository has a level of its own, so the network learns the order."""
    inputs = batch["inputs"]
    units = jnp.maximum(inputs @ weights["hidden"] + weights["hidden_bias"], 0)
    edit = units @ weights["output"] + inputs @ weights["linear"] + weights["bias"]
    odds = jax.ops.segment_sum(jnp.exp(edit) * batch["stands_for"], batch["commit"], BATCH)
    commit = jnp.log(odds + 1e-9)[batch["commit"]]
    levels = weights["levels"][:, batch["era"]]
    plain = weights["plain"][0] * commit + weights["plain"][1]
    entropy = optax.sigmoid_binary_cross_entropy
    of_commits = entropy(commit + levels[0], batch["buggy"])
    of_commits += PLAIN_LABEL_WEIGHT * entropy(plain + levels[1], batch["rewritten"])
    losses = batch["opens"] * of_commits + FILE_LABEL_WEIGHT * batch["at_fault"] * (commit - edit)
    return (losses * batch["weight"]).mean() + 5e-5 * (weights["levels"] ** 2).sum()


def _train(rows, eras, random):
    width = rows["inputs"].shape[1]
    start = {
        "hidden": random.normal(size=(width, UNITS)) / np.sqrt(width),
        "hidden_bias": np.zeros(UNITS),
        "output": random.normal(size=UNITS) * 0.03,
        "linear": np.zeros(width),
        "bias": np.array(-3.5),
        "levels": np.zeros((2, eras)),
        "plain": np.ones(2),
    }
    weights = jax.tree.map(lambda array: jnp.asarray(array, jnp.float32), start)
    batches = len(rows["commit"]) // BATCH
    schedule = optax.cosine_onecycle_schedule(EPOCHS * batches, LEARNING_RATE, 0.1)
    optimiser = optax.adamw(schedule, weight_decay=WEIGHT_DECAY)
    state = optimiser.init(weights)

    @jax.jit
    def step(weights, state, batch):
        updates, state = optimiser.update(jax.grad(_loss)(weights, batch), state, weights)
        return optax.apply_updates(weights, updates), state

    for _ in range(EPOCHS):
        shuffled = random.permutation(rows["commit"][-1] + 1)[rows["commit"]]
        for chosen in np.argsort(shuffled, kind="stable")[: batches * BATCH].reshape(-1, BATCH):
            batch = {key: column[chosen] for key, column in rows.items()}
            batch["opens"] = np.diff(batch["commit"], prepend=-1) != 0
            commit = batch["commit"] = np.cumsum(batch["opens"]) - 1
            # The commits at either end may have been cut in two.
            batch["weight"] = batch["weight"] * ((commit > 0) & (commit < commit[-1]))
            weights, state = step(weights, state, batch)
    return jax.tree.map(lambda array: np.asarray(array, np.float64), weights)


def _levelled(prior, examples):
    """The prior with the bias that fits the pool's labels, and its percentiles of risk."""
    model = ChangeRiskModel.unadapted(prior)
    odds = np.concatenate([model.change_odds(example.outcomes.changes) for example in examples])
    buggy = np.concatenate([example.outcomes.buggy for example in examples])
    shift = brentq(lambda shift: chance(odds * np.exp(shift)).mean() - buggy.mean(), -5, 5)
    risks = np.quantile(chance(odds * np.exp(shift)), (np.arange(100) + 0.5) / 100)
    return replace(prior, bias=np.asarray(prior.bias + shift), typical_risks=risks)
