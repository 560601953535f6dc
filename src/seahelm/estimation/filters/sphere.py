"""Keeps a range's correction on the sphere that the range allows.

What ranges leave open is part of a sphere about the vehicle, not of a plane. A plain extended
filter slides its mean off that sphere, sees each new range from a slightly different angle, and
takes the difference for information. So here a correction moves the mean over the sphere, and
carries the covariance with it.
"""

from collections.abc import Callable

from seahelm.core.arrays import Array, Mask, Vector, namespace
from seahelm.core.plane import cross, dot, to_port
from seahelm.estimation.filters.course import Course
from seahelm.estimation.filters.gaussians import (
    DEPTH,
    HALF,
    POSITION,
    VELOCITY,
    Gaussians,
    congruence,
    diagonal,
    state_vector,
)
from seahelm.estimation.filters.motion_models import MotionModel
from seahelm.estimation.filters.ranging import MeasurementPrediction

FORGETTING = 0.4
"""Earlier ranges were linearised about the old mean, so a step away from it weakens them."""


def follow_sphere(
    before: Gaussians,
    after: Gaussians,
    predicted: MeasurementPrediction,
    frees_depth: Mask,
    model: MotionModel,
) -> Gaussians:
    """Redo a linear update so that it changes the slant distance by as much as it meant to.

    A sideways step becomes a turn about the vehicle. A depth that is free then takes up what is
    left. For a still target it takes up all, which is exact: every squared range is linear in the
    position and any one squared distance. Where the `Course` is known, a sideways step in the
    velocity becomes a change of course instead.
    """
    xp, (*_, offset_m, down_m, slant_m) = namespace(after.mean), predicted
    step = after.mean - before.mean
    # Where the Gaussian covers the vehicle there is no arc, and the turn fades out.
    radius_m2 = dot(offset_m, offset_m) + 0.1 * before.position_variance_m2 + 1e-12
    course = Course.of(before, model.by_course * model.wander_rad2ps)
    turns = xp.where(frees_depth, model.moves, 1.0) * (1 - course.known)
    turn_rad = turns * cross(offset_m, step) / radius_m2
    turned = _rotation(turn_rad)

    new_offset_m = turned(offset_m + step[POSITION] - turn_rad * to_port(offset_m))
    new_slant_m = slant_m + (dot(step, offset_m) + down_m * step[DEPTH]) / slant_m
    growth = new_slant_m / slant_m
    by_place_m = growth * offset_m - _rotation(-turn_rad)(new_offset_m)

    def half_down_squared(rows: Array) -> Array:
        """The change in it that keeps a change of state from altering the slant distance anew."""
        return dot(rows, by_place_m) + growth * down_m * rows[DEPTH]

    # The slant distance cannot be less than that on the chart. The whole state gives way to that.
    down_m2 = new_slant_m**2 - dot(new_offset_m, new_offset_m)
    shared = half_down_squared(after.covariance)
    sd_m2 = xp.sqrt(abs(half_down_squared(shared)) + 1e-12)
    shortfall = frees_depth * xp.maximum(1 / 2 - down_m2 / sd_m2, 0.0) / 2
    push = xp.minimum(shortfall, 2.0) / sd_m2 * shared
    new_down_m = xp.copysign(xp.sqrt(xp.maximum(down_m2, sd_m2 / 2)), down_m)

    position_m = before.mean[POSITION] + new_offset_m - offset_m + turned(push[POSITION])
    depth_m = xp.where(frees_depth, before.mean[DEPTH] - down_m + new_down_m, after.mean[DEPTH])
    rest, velocity_mps = after.mean + push, before.mean[VELOCITY]
    course_rad = course.known * cross(velocity_mps, rest[VELOCITY]) / course.speed_m2ps2
    velocity_mps = _rotation(course_rad)(rest[VELOCITY] - course_rad * to_port(velocity_mps))
    parts = position_m, depth_m[None], rest[DEPTH + 1 : HALF], velocity_mps
    mean, steered = xp.concat([*parts, rest[VELOCITY.stop :]]), _rotation(course_rad + turn_rad)

    def carried(rows: Array) -> Array:
        depth = xp.where(frees_depth, half_down_squared(rows) / new_down_m, rows[DEPTH])
        parts = turned(rows[POSITION]), depth[None], rows[DEPTH + 1 : HALF], steered(rows[VELOCITY])
        return xp.concat([*parts, rows[VELOCITY.stop :]])

    angle_rad2 = (dot(step, step) + step[DEPTH] ** 2) / (slant_m**2 + before.position_variance_m2)
    slack_m2 = FORGETTING * angle_rad2 * abs(after.position_variance_m2)
    slack = state_vector(
        0 * slack_m2, position=[slack_m2] * 2, depth=frees_depth * slack_m2, states=len(mean)
    )
    return Gaussians(mean, congruence(carried, after.covariance) + diagonal(slack))


def _rotation(turn_rad: Array) -> Callable[[Vector], Vector]:
    """Cayley's: exact in length, and right in angle to second order."""
    cos, sin = (4 - turn_rad**2) / (4 + turn_rad**2), 4 * turn_rad / (4 + turn_rad**2)
    return lambda pair: cos * pair + sin * to_port(pair)
