"""Compiler options and a random generator that suit a CPU. `core.speedups` has the arithmetic.

On a CPU, JAX runs its generator as a loop, which is some ten kernels to compile and run for every
draw. Written out, it is one.
"""

import math
import os
from collections.abc import Callable
from typing import ParamSpec, TypeVar

import jax
import jax.numpy as jnp

from seahelm.core.arrays import Array
from seahelm.core.speedups import cosine, materialise

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_CPU_OPTIONS: dict[str, str | int] = {
    # XLA can hand work to a library that is tuned for long last axes. That speeds up the networks'
    # products. Our sums are short and come first, and run four times faster in XLA's own loops.
    "xla_cpu_experimental_ynn_fusion_type": "LIBRARY_FUSION_TYPE_INDIVIDUAL_DOT",
}
_OLDER_EMITTERS: dict[str, str | int] = {"xla_cpu_use_fusion_emitters": False}

_ROTATIONS = (13, 15, 26, 6), (17, 29, 16, 24)
_PARITY = 0x1BD11BDA


def compiled(
    function: Callable[Arguments, Result], consumes_first: bool = False, looks_up: bool = False
) -> Callable[Arguments, Result]:
    """`jax.jit`, with the options that suit many small filters.

    One that `consumes_first` reuses its first argument's memory, which saves copying a replay.
    One that mostly `looks_up` a table runs twice as fast, in 150 MB less, on XLA's older emitters.
    """
    options = _CPU_OPTIONS | (_OLDER_EMITTERS if looks_up else {})
    return jax.jit(function, compiler_options=options, donate_argnums=(0,) * consumes_first)


def keep_to_one_thread() -> None:
    """Run this process's compiled code on one thread. It counts only before JAX first computes.

    Our kernels last microseconds, which is less than it takes to wake a second thread.
    """
    os.environ.setdefault("PJRT_NPROC", "1")


@jax.jit(static_argnames="shape")
def split(key: jax.Array, shape: tuple[int, ...] = (2,)) -> jax.Array:
    left, right = _threefry(key, jnp.broadcast_to(_counters(shape)[..., None], (*shape, 2)))
    words = jnp.where(jnp.arange(2) == 0, left, right)
    # As `materialise` does, or every kernel that uses a key would derive it again.
    keys: jax.Array = jax.random.wrap_key_data(words // (0.0 * words + 1).astype(words.dtype))
    return keys


@jax.jit(static_argnames="shape")
def uniform(key: jax.Array, shape: tuple[int, ...] = ()) -> Array:
    """From 0 up to 1, in steps of 2^-23."""
    left, right = _threefry(key, _counters(shape))
    return materialise(_share(left ^ right))


@jax.jit(static_argnames="shape")
def normal(key: jax.Array, shape: tuple[int, ...]) -> Array:
    """By Box and Muller's method, from the generator's two words."""
    left, right = map(_share, _threefry(key, _counters(shape)))
    return materialise(jnp.sqrt(-2 * jnp.log(1 - left)) * cosine(math.tau * right))


def _share(words: Array) -> Array:
    return (words >> 9).astype(int) / 2**23


def _counters(shape: tuple[int, ...]) -> Array:
    return jnp.arange(math.prod(shape), dtype=jnp.uint32).reshape(shape)


def _threefry(key: jax.Array, counters: Array) -> tuple[Array, Array]:
    """Threefry-2x32 with 20 rounds (Salmon and others, 2011)."""
    first, second = jax.random.key_data(key)
    words = first, second, first ^ second ^ _PARITY
    left, right = first, second + counters
    for group in range(1, 6):
        for bits in _ROTATIONS[(group - 1) % 2]:
            left = left + right
            right = left ^ ((right << bits) | (right >> (32 - bits)))
        left, right = left + words[group % 3], right + (words[(group + 1) % 3] + group)
    return left, right
