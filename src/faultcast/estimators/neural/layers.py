"""Dense networks as plain arrays. The same forward pass runs under numpy and under JAX."""

from itertools import pairwise
from typing import Any

import numpy as np

# Each layer is a weight matrix and a bias.
Layers = list[tuple[Any, Any]]
Weights = dict[str, Layers]


def new_layers(generator: np.random.Generator, *widths: int) -> Layers:
    """Random layers from the first width to the last."""
    return [
        (
            generator.normal(0, inputs**-0.5, (inputs, outputs)).astype(np.float32),
            np.zeros(outputs, np.float32),
        )
        for inputs, outputs in pairwise(widths)
    ]


def activate(values: Any) -> Any:
    """A leaky rectifier with a slope of 0.2 below zero."""
    return 0.6 * values + 0.4 * abs(values)


def forward(layers: Layers, rows: Any) -> Any:
    """The output of the last layer, which is linear."""
    for depth, (matrix, bias) in enumerate(layers):
        rows = (activate(rows) if depth else rows) @ matrix + bias
    return rows


def reading(layers: Layers, n_columns: int) -> Layers:
    """The layers without the weights of padding columns."""
    (matrix, bias), *rest = layers
    return [(matrix[:n_columns].copy(), bias), *rest]
