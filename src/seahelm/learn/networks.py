"""Fresh weights for the networks that `pilots.network` runs."""

from collections.abc import Sequence
from itertools import pairwise

import jax
import jax.numpy as jnp
from jax.random import normal, split

from seahelm.pilots.network import Layer, Network


def init_network(
    key: jax.Array,
    sizes: Sequence[int],
    output_gain: float,
    history_width: int = 0,
    lstm_units: int = 0,
) -> Network:
    """`sizes` runs from inputs to outputs, and the outputs start at about `output_gain`."""
    shapes = list(pairwise([sizes[0] + lstm_units, *sizes[1:]]))
    gains = [1.0] * (len(shapes) - 1) + [output_gain]
    lstm_key, *keys = split(key, (len(shapes) + 1,))
    layers = tuple(map(_init_layer, keys, shapes, gains))
    if not lstm_units:
        return Network(layers)
    gates = _init_layer(lstm_key, (history_width + lstm_units, 4 * lstm_units), gain=1.0)
    # An open forget gate lets the first gradients reach the oldest step.
    return Network(layers, gates._replace(bias=gates.bias.at[lstm_units : 2 * lstm_units].set(1)))


def _init_layer(key: jax.Array, shape: tuple[int, int], gain: float) -> Layer:
    return Layer(gain * normal(key, shape) / shape[0] ** 0.5, jnp.zeros(shape[1]))
