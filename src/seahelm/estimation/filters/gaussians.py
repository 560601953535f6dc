"""Gaussians over a target's state, and over what distorts the ranges to it.

The first half is east, north, depth, the range scale, and the transponder's delay as a range. The
second half fades with time: the rates of the first three, and then the fixes' slow error east and
north, in units of its standard deviation. Any `teammates` biases follow.
"""

from collections.abc import Callable
from functools import cache
from typing import Annotated, NamedTuple

import numpy as np

from seahelm.core.arrays import TINY, Array, Matrix, Scalar, Vector, namespace, outer, table
from seahelm.core.speedups import materialise

EAST, NORTH, DEPTH, RANGE_SCALE, DELAY = range(HALF := 5)
POSITION, VELOCITY, FIX_ERROR = slice(0, 2), slice(5, 7), slice(8, 10)
OWN_STATES = 2 * HALF
COMPONENTS = (0, 1)
"""The axes of a mixture's weights that are not the batch."""


class Gaussians(NamedTuple):
    mean: Annotated[Array, "state *components *batch"]
    covariance: Annotated[Array, "state state *components *batch"]

    @property
    def position_variance_m2(self) -> Array:
        return self.covariance[EAST, EAST] + self.covariance[NORTH, NORTH]

    def for_every_model(self) -> "Gaussians":
        """With a new first component axis to broadcast along."""
        return Gaussians(self.mean[:, None], self.covariance[:, :, None])


def state_vector(
    zero: Scalar,
    *,
    position: Vector = (0.0, 0.0),
    velocity: Vector = (0.0, 0.0),
    fix_error: Vector = (0.0, 0.0),
    depth: Scalar = 0.0,
    sinking: Scalar = 0.0,
    range_scale: Scalar = 0.0,
    delay: Scalar = 0.0,
    states: int = OWN_STATES,
) -> Annotated[Array, "state *components *batch"]:
    """Its parts in order, each broadcast to the shape of `zero`."""
    parts = *position, depth, range_scale, delay, *velocity, sinking, *fix_error
    parts += (0.0,) * (states - OWN_STATES)
    return materialise(namespace(zero).asarray([part + zero for part in parts]))


def motion_part(rows: Array) -> Array:
    """East, north and their velocities."""
    return namespace(rows).concat([rows[POSITION], rows[VELOCITY]])


def calibration_part(matrix: Matrix) -> Matrix:
    """As in a `Belief`."""
    return matrix[DEPTH:HALF, :HALF]


def diagonal(variances: Annotated[Array, "state *components *batch"]) -> Matrix:
    return table(_identity(len(variances)), variances[0]) * variances


@cache
def _identity(size: int) -> tuple[tuple[float, ...], ...]:
    return tuple(map(tuple, np.eye(size).tolist()))


def congruence(transform: Callable[[Array], Array], covariance: Matrix) -> Matrix:
    """A P A', for a function that multiplies rows by A."""
    return transform(transform(covariance).swapaxes(0, 1))


def moment_match(gaussians: Gaussians, weights: Array) -> Gaussians:
    """The moments of a mixture over the first component axis, which is removed."""
    shares = weights / (weights.sum(axis=0) + TINY)
    mean = (shares * gaussians.mean).sum(axis=1)
    deviation = gaussians.mean - mean[:, None]
    return Gaussians(
        mean, (shares * (gaussians.covariance + outer(deviation, deviation))).sum(axis=2)
    )


def mix(own: Gaussians, other: Gaussians, share: Array) -> Gaussians:
    """The moments of a mixture of two, in which `other` has `share` of the weight."""
    deviation = other.mean - own.mean
    growth = other.covariance - own.covariance + (1 - share) * outer(deviation, deviation)
    return Gaussians(own.mean + share * deviation, own.covariance + share * growth)
