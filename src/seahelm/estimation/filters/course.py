"""Keeps what is known of a target's speed while it turns.

A turning target's velocity lies on a circle. A plain filter's Gaussian lies on a tangent to that,
so it takes every turn for a change of speed, and forgets the speed within a few pings. While the
course is roughly known, the error across the velocity is therefore read as an angle. That is a
filter in speed and course, and it becomes the plain one as the course is lost.
"""

from typing import NamedTuple

from seahelm.core.arrays import Array, Scalar, namespace
from seahelm.core.plane import dot
from seahelm.core.speedups import materialise
from seahelm.estimation.filters.gaussians import VELOCITY, Gaussians

KNOWN_COURSE_RAD2 = 0.3


class Course(NamedTuple):
    """`known` falls from 1 to 0 as the variance grows. It is 0 for a target that never turns."""

    known: Array
    variance_rad2: Array
    speed_m2ps2: Array

    @classmethod
    def of(cls, gaussians: Gaussians, wander_rad2ps: Array, ahead_s: Scalar = 0.0) -> "Course":
        velocity_mps = gaussians.mean[VELOCITY]
        covariance, xp = gaussians.covariance[VELOCITY, VELOCITY], namespace(velocity_mps)
        speed_m2ps2 = dot(velocity_mps, velocity_mps) + 1e-12
        variance_rad2 = xp.minimum(abs(covariance[0, 0] + covariance[1, 1]) / speed_m2ps2, 100.0)
        doubt = ((variance_rad2 + wander_rad2ps * ahead_s) / KNOWN_COURSE_RAD2) ** 2
        return cls(materialise((wander_rad2ps > 0) / (1 + doubt**2)), variance_rad2, speed_m2ps2)
