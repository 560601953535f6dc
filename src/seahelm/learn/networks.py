"""Fresh weights for the networks that `core.network` runs."""

from collections.abc import Sequence
from itertools import pairwise

import jax
import jax.numpy as jnp

from seahelm.core.network import Layer


def perceptron(key: jax.Array, sizes: Sequence[int], output_gain: float) -> tuple[Layer, ...]:
    """Layers that keep unit variance, but for the last, whose outputs start near `output_gain`."""
    gains = [1.0] * (len(sizes) - 2) + [output_gain]
    keys = jax.random.split(key, len(gains))
    return tuple(
        Layer(gain * jax.random.normal(key, (inputs, outputs)) / inputs**0.5, jnp.zeros(outputs))
        for (inputs, outputs), gain, key in zip(pairwise(sizes), gains, keys, strict=True)
    )
