"""What ranging from a place would tell of a target, as a 2 by 2 information matrix."""

from typing import NamedTuple

from seahelm.core.arrays import TINY, Scalar, Vector, clamp
from seahelm.core.plane import dot
from seahelm.estimation.filters.interface import Belief
from seahelm.models import acoustics


class Symmetric(NamedTuple):
    east: Scalar
    mixed: Scalar
    north: Scalar

    @property
    def trace(self) -> Scalar:
        return self.east + self.north

    @property
    def determinant(self) -> Scalar:
        return abs(self.east * self.north - self.mixed**2) + TINY

    def inverse_trace(self, course: Vector, along_weight: Scalar) -> Scalar:
        """The variance that this information leaves, with that along a `course` weighted."""
        east, north = course[0], course[1]
        along = self.east * east**2 + 2 * self.mixed * east * north + self.north * north**2
        return (along_weight * self.trace + (1 - along_weight) * along) / self.determinant

    def inverse(self) -> "Symmetric":
        determinant = self.determinant
        return Symmetric(
            self.north / determinant, -self.mixed / determinant, self.east / determinant
        )

    def plus(self, other: "Symmetric") -> "Symmetric":
        return Symmetric(self.east + other.east, self.mixed + other.mixed, self.north + other.north)


class Sensor(NamedTuple):
    """Lengths are on the chart, but for `vertical_m`. Hearing fades over `edge_m` up to `reach_m`.

    A moving vehicle also learns across its line of sight, by (`baseline_m` / distance)^2. It gains
    nothing by coming nearer than `nearest_m`. Range errors double in variance at `doubling_m`.
    """

    vertical_m: Scalar
    reach_m: Scalar
    edge_m: Scalar
    baseline_m: Scalar
    nearest_m: Scalar
    doubling_m: Scalar

    def hearing(self, distance_m: Scalar) -> Scalar:
        share = clamp((self.reach_m - distance_m) / self.edge_m, 0.0, 1.0)
        return share**2 * (3 - 2 * share)

    def information(self, offset_m: Vector, weight: Scalar) -> Symmetric:
        """Of `weight` ranges, each of unit variance."""
        slant_m2 = dot(offset_m, offset_m) + self.vertical_m**2 + TINY
        weight = weight * self.doubling_m**2 / (self.doubling_m**2 + slant_m2)
        along = weight / slant_m2
        across = weight * self.baseline_m**2 / (slant_m2 + self.nearest_m**2)
        east_m, north_m = offset_m[0], offset_m[1]
        return Symmetric(
            along * east_m**2 + across, along * east_m * north_m, along * north_m**2 + across
        )


def kept_share(belief: Belief, offset_m: Vector, vertical_m: Scalar, noise_m2: Scalar) -> Scalar:
    """Of a still target's variance, after ranges from one place that together have `noise_m2`.

    More ranges from where it has been seen already cannot tell its distance from its depth, its
    delay or the speed of sound. That is why a survey must go round it.
    """
    covariance, (of_depth, of_scale, of_delay) = belief.covariance, belief.calibration
    slant_m = acoustics.slant_m(offset_m, vertical_m, TINY)
    sight, dip = offset_m / slant_m, vertical_m / slant_m

    def with_range(level: Vector, depth: Scalar, scale: Scalar, delay: Scalar) -> Scalar:
        return dot(level, sight) + depth * dip + scale * slant_m + delay

    east, north = (with_range(covariance[n], of_depth[n], of_scale[n], of_delay[n]) for n in (0, 1))
    unknowns = (with_range(row, row[2], row[3], row[4]) for row in belief.calibration)
    variance_m2 = abs(covariance[0, 0] + covariance[1, 1]) + TINY
    # A long ellipse is really an arc, whose bulge no range from its centre removes.
    noise_m2 = noise_m2 + variance_m2**2 / (slant_m**2 + variance_m2)
    range_m2 = abs(with_range((east, north), *unknowns)) + noise_m2
    return clamp(1 - (east**2 + north**2) / (range_m2 * variance_m2), 1e-3, 1.0)
