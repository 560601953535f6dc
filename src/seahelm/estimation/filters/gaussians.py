"""Gaussians over a target's state: east, north, their velocities, the range scale, and depth."""

from collections.abc import Callable
from typing import Annotated, NamedTuple

from seahelm.core.arrays import TINY, Array, Matrix, column, outer

EAST, NORTH, EAST_VELOCITY, NORTH_VELOCITY, RANGE_SCALE, DEPTH = range(SIZE := 6)
POSITION, VELOCITY, MOTION = slice(0, 2), slice(2, 4), slice(0, 4)
CONSTANTS = slice(4, SIZE)


class Gaussians(NamedTuple):
    mean: Annotated[Array, "state *components *batch"]
    covariance: Annotated[Array, "state state *components *batch"]

    @property
    def position_variance_m2(self) -> Array:
        return self.covariance[EAST, EAST] + self.covariance[NORTH, NORTH]

    def for_every_model(self) -> "Gaussians":
        """With a new first component axis to broadcast along."""
        return Gaussians(self.mean[:, None], self.covariance[:, :, None])


def diagonal(variance: Array, *axes: int) -> Matrix:
    """A covariance of the state, with one variance on some axes and nothing elsewhere."""
    chosen = [[row == across and row in axes for across in range(SIZE)] for row in range(SIZE)]
    return column(chosen, variance) * variance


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
