"""The one compiled training loop."""

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
import numpy as np
import optax

from faultcast.estimators.neural.batches import Batches
from faultcast.estimators.neural.layers import Weights
from faultcast.estimators.neural.objectives import OBJECTIVES, Settings

ROUND_STEPS = 25
_CHECK_STEPS = 4
# The share by which the held-out loss must fall to count as progress.
_TOLERANCE = 0.005
_ADAM = optax.flatten(optax.scale_by_adam())


def train(
    objective: str,
    weights: Weights,
    settings: Settings,
    draw: Callable[[int], Batches],
    draw_held_out: Callable[[int], Batches],
    max_steps: int,
    patience: int,
) -> tuple[Weights, list[float]]:
    """The weights with the lowest held-out loss, and that loss after each round of steps.

    Training stops when ``patience`` steps have brought no progress.
    """
    settings = {name: np.asarray(value, np.float32) for name, value in settings.items()}
    frozen = settings | {"learning_rate": np.zeros((), np.float32)}
    held_out = jax.device_put(draw_held_out(ROUND_STEPS))
    state = weights, jax.tree.map(_zeros, jax.eval_shape(_ADAM.init, weights))
    losses: list[float] = []
    best, to_beat, progressed_at = weights, np.inf, 0
    for done in range(0, max_steps, ROUND_STEPS):
        steps = min(ROUND_STEPS, max_steps - done)
        state, _ = _run(objective, state, settings, draw(ROUND_STEPS), steps)
        # Steps of size zero measure the loss without compiling a second function.
        loss = float(_run(objective, state, frozen, held_out, _CHECK_STEPS)[1])
        if not np.isfinite(loss):
            raise ValueError("Training diverged; lower learning_rate.")
        if loss < min(losses, default=np.inf):
            best = state[0]
        losses.append(loss)
        if loss < to_beat:
            to_beat, progressed_at = loss * (1 - _TOLERANCE), done
        if done - progressed_at >= patience:
            break
    return jax.tree.map(np.array, best), losses


def _zeros(like: Any) -> Any:
    return np.zeros(like.shape, like.dtype)


@partial(jax.jit, static_argnums=0)
def _run(name: str, state: Any, settings: Settings, batches: Batches, steps: int) -> Any:
    """Take steps of Adam; return the new state and the mean of the loss to watch."""
    objective = OBJECTIVES[name]

    def step(index: Any, carried: Any) -> Any:
        (weights, moments), watched = carried
        batch = {part: rows[index] for part, rows in batches.items()}
        gradient, loss = jax.grad(objective.loss, has_aux=True)(weights, batch, settings)
        direction, moments = _ADAM.update(gradient, moments)
        weights = jax.tree.map(lambda w, d: w - settings["learning_rate"] * d, weights, direction)
        return (objective.after_step(weights, settings), moments), watched + loss / steps

    return jax.lax.fori_loop(0, steps, step, (state, np.float32(0)))
