"""Gaussians over a target's state: east, north, their velocities, the stretch, and depth."""

from collections.abc import Callable, Sequence
from typing import Annotated, NamedTuple

from seahelm.core.arrays import TINY, Array, Matrix, column, namespace, outer

POSITION, VELOCITY, MOTION, STRETCH, DEPTH = slice(0, 2), slice(2, 4), slice(0, 4), 4, 5


class Gaussians(NamedTuple):
    mean: Annotated[Array, "state *components *batch"]
    covariance: Annotated[Array, "state state *components *batch"]

    @property
    def position_variance_m2(self) -> Array:
        return self.covariance[0, 0] + self.covariance[1, 1]

    def for_every_manoeuvre(self) -> "Gaussians":
        """With a new first component axis to broadcast along."""
        return Gaussians(self.mean[:, None], self.covariance[:, :, None])


def diagonal(variances: Sequence[Array]) -> Matrix:
    xp = namespace(variances[0])
    return column(xp.eye(len(variances)), variances[0]) * xp.asarray(variances)


def sandwich(transform: Callable[[Array], Array], covariance: Matrix) -> Matrix:
    """A P A', for a function that multiplies rows by A."""
    return transform(transform(covariance).swapaxes(0, 1))


def pool(gaussians: Gaussians, weights: Array) -> Gaussians:
    """The moments of a mixture over the first component axis, which is removed."""
    shares = weights / (weights.sum(axis=0) + TINY)
    mean = (shares * gaussians.mean).sum(axis=1)
    apart = gaussians.mean - mean[:, None]
    return Gaussians(mean, (shares * (gaussians.covariance + outer(apart, apart))).sum(axis=2))


def blend(own: Gaussians, other: Gaussians, share: Array) -> Gaussians:
    """The moments of a mixture of two, in which `other` has `share` of the weight."""
    apart = other.mean - own.mean
    growth = other.covariance - own.covariance + (1 - share) * outer(apart, apart)
    return Gaussians(own.mean + share * apart, own.covariance + share * growth)
