"""What each network minimises. Every loss returns that, and the value to watch for stopping."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
import optax
from jax.lax import stop_gradient
from jax.nn import log_softmax, logsumexp

from faultcast.estimators.neural.batches import ROWS_PER_CLASS, Batches
from faultcast.estimators.neural.layers import Layers, Weights, activate, forward

# Numbers that may change without a new compilation. "columns" is 0 for padding, else 1.
Settings = dict[str, Any]
Losses = tuple[Any, Any]

_LABELS = np.eye(2, dtype=np.float32).repeat(ROWS_PER_CLASS, axis=0)


class Objective(NamedTuple):
    loss: Callable[[Weights, Batches, Settings], Losses]
    after_step: Callable[[Weights, Settings], Weights] = lambda weights, settings: weights


def _reconstruction(weights: Weights, batch: Batches, settings: Settings) -> Losses:
    rebuilt = forward(weights["decoder"], forward(weights["encoder"], batch["corrupted"]))
    errors = ((rebuilt - batch["rows"]) ** 2).mean(axis=0)
    loss = errors @ settings["columns"] / settings["columns"].sum()
    return loss, loss


def _contrast(weights: Weights, batch: Batches, settings: Settings) -> Losses:
    """NT-Xent: each view must pick out its twin among all the other views in the batch."""
    views = jnp.concatenate([batch["first"], batch["second"]])
    points = _unit(forward(weights["projector"], forward(weights["encoder"], views)))
    # No cosine exceeds one, so this exponential cannot overflow.
    affinity = jnp.exp((points @ points.T - 1) / settings["temperature"])
    others = (affinity * (1 - jnp.eye(len(views), dtype=views.dtype))).sum(axis=1)
    twin = ((points * _twins(points)).sum(axis=1) - 1) / settings["temperature"]
    loss = (jnp.log(others + 1e-30) - twin).mean()
    return loss, loss


def _bootstrap(weights: Weights, batch: Batches, settings: Settings) -> Losses:
    """From one view, predict the slowly moving target network's projection of the other."""
    views = jnp.concatenate([batch["first"], batch["second"]])
    online = _normalised(weights["projector"], forward(weights["encoder"], views))
    target = _normalised(weights["target_projector"], forward(weights["target_encoder"], views))
    predicted = _unit(_normalised(weights["predictor"], online))
    loss = ((predicted - stop_gradient(_twins(_unit(target)))) ** 2).sum(axis=1).mean()
    return loss, loss


def _move_target(weights: Weights, settings: Settings) -> Weights:
    return weights | {
        f"target_{part}": optax.incremental_update(
            weights[part], weights[f"target_{part}"], 1 - settings["momentum"]
        )
        for part in ("encoder", "projector")
    }


def _joint(weights: Weights, batch: Batches, settings: Settings) -> Losses:
    logits = forward(weights["head"], forward(weights["encoder"], batch["labelled"]))
    loss = _supervised(logits, weights["encoder"] + weights["head"], settings)
    loss += settings["unlabelled_weight"] * _reconstruction(weights, batch, settings)[0]
    return loss, loss


def _adversarial(weights: Weights, batch: Batches, settings: Settings) -> Losses:
    """Both players' losses in one sum; stopped gradients keep each to its own weights."""
    judge = weights["discriminator"]
    generated = forward(weights["generator"], batch["noise"]) * settings["columns"]
    logits = forward(judge, batch["labelled"])
    supervised = _supervised(logits[:, :2], judge, settings)
    real = logsumexp(log_softmax(forward(judge, batch["rows"]))[:, :2], axis=1)
    fake = log_softmax(forward(judge, stop_gradient(generated)))[:, 2]

    def mean_features(rows: Any) -> Any:
        return activate(forward(stop_gradient(judge[:-1]), rows)).mean(axis=0)

    mismatch = ((mean_features(generated) - mean_features(batch["rows"])) ** 2).mean()
    contest = -(real.mean() + fake.mean())
    # The contest has no trend to watch: it rises whenever the generator gains.
    watched = supervised + mismatch
    return watched + settings["unlabelled_weight"] * contest, watched


def _supervised(logits: Any, layers: Layers, settings: Settings) -> Any:
    size = sum((matrix**2).sum() for matrix, _ in layers)
    return optax.softmax_cross_entropy(logits, _LABELS).mean() + settings["penalty"] * size


def _normalised(layers: Layers, rows: Any) -> Any:
    """Two layers with batch normalisation between them, which keeps BYOL from collapsing."""
    hidden = jax.nn.standardize(forward(layers[:1], rows), axis=0)
    return forward(layers[1:], activate(hidden))


def _unit(points: Any) -> Any:
    return points / jnp.sqrt((points**2).sum(axis=1, keepdims=True) + 1e-8)


def _twins(views: Any) -> Any:
    return jnp.roll(views, len(views) // 2, axis=0)


OBJECTIVES = {
    "autoencoder": Objective(_reconstruction),
    "simclr": Objective(_contrast),
    "byol": Objective(_bootstrap, _move_target),
    "semi-autoencoder": Objective(_joint),
    "semi-gan": Objective(_adversarial),
}
