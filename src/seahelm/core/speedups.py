"""Arithmetic that XLA runs faster on a CPU, for training. `learn.speedups` has what needs JAX.

XLA calls the C library for each sine and arctangent in turn, which also stops it from vectorising
whatever surrounds them. These series do not, and are good to float32's rounding.
"""

import math
from collections.abc import Sequence

from seahelm.core.arrays import Array, Scalar, namespace

_COSINE = [(-1) ** term / math.factorial(2 * term) for term in range(7)]
_ARCTANGENT = [(-1) ** term / (2 * term + 1) for term in range(8)]

_SHORT_PI = 3.140625
"""It has so few bits that its multiples are exact."""
_SMALLEST = 1e-37


def in_training(array: Array) -> bool:
    """Training is in float32, and may trade the last bit for speed. The vehicle is in float64."""
    return bool(array.dtype == namespace(array).float32)


def materialise(values: Array) -> Array:
    """The same finite values, as a quotient, which XLA computes once and not for each user."""
    return values / (0 * values + 1) if in_training(values) else values


def total(terms: Array) -> Array:
    """A sum over a long first axis. XLA vectorises it as a product, and as a `sum` it does not."""
    xp = namespace(terms)
    return xp.tensordot(xp.ones(len(terms), dtype=terms.dtype), terms, axes=1)


def cosine(angle_rad: Scalar, lag_half_turns: Scalar = 0.0) -> Scalar:
    """A lag of 0.5 gives the sine."""
    xp = namespace(angle_rad)
    whole = xp.round(angle_rad / math.pi - lag_half_turns)
    half_turns = whole + lag_half_turns
    rest_rad = angle_rad - half_turns * _SHORT_PI - half_turns * (math.pi - _SHORT_PI)
    return xp.where(whole == 2 * xp.round(whole / 2), 1.0, -1.0) * _series(_COSINE, rest_rad**2)


def arctangent(north: Scalar, east: Scalar) -> Scalar:
    """As `atan2`. The series is of half the angle from the nearest diagonal, so it is short."""
    xp = namespace(north)
    tangent = 2 * xp.abs(north) / (xp.abs(north) + xp.abs(east) + _SMALLEST) - 1
    halved = tangent / (1 + xp.sqrt(1 + tangent**2))
    from_diagonal_rad = 2 * halved * _series(_ARCTANGENT, halved**2)
    size_rad = xp.where(
        east < 0, 3 * math.pi / 4 - from_diagonal_rad, math.pi / 4 + from_diagonal_rad
    )
    return xp.copysign(size_rad, north)


def _series(coefficients: Sequence[float], variable: Scalar) -> Scalar:
    value: Scalar = coefficients[-1]
    for coefficient in coefficients[-2::-1]:
        value = coefficient + variable * value
    return value
