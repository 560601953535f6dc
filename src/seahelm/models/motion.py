"""A vehicle that keeps its speed through the water and cannot turn inside a circle."""

from typing import NamedTuple

from seahelm.core.arrays import Scalar, Vector, clamp, namespace
from seahelm.core.plane import angle, to_port, unit, wrap

LEAST_TURN_RADIUS_M = 0.01
"""For a vehicle that turns on the spot, so that its radius may be divided by."""


class Pose(NamedTuple):
    position_m: Vector
    yaw_rad: Scalar


def passage(yaw_rad: Scalar, turn_rad: Scalar, distance_m: Scalar, turn_radius_m: Scalar) -> Vector:
    """Displacement through the water from turning as hard as possible, then running straight."""
    xp = namespace(turn_rad)
    arc_m = xp.minimum(xp.abs(turn_rad) * turn_radius_m, distance_m)
    before, after = unit(yaw_rad), unit(yaw_rad + turn_rad)
    signed_radius_m = arc_m / xp.where(turn_rad == 0, 1.0, turn_rad)
    return signed_radius_m * to_port(before - after) + (distance_m - arc_m) * after


def chase(
    pose: Pose, waypoint_m: Vector, distance_m: Scalar, turn_radius_m: Scalar, drift_m: Vector
) -> Pose:
    """The pose after an autopilot heads for a waypoint over `distance_m` through the water."""
    limit_rad = distance_m / turn_radius_m
    off_course_rad = wrap(angle(waypoint_m - pose.position_m) - pose.yaw_rad)
    turn_rad = clamp(off_course_rad, -limit_rad, limit_rad)
    moved_m = passage(pose.yaw_rad, turn_rad, distance_m, turn_radius_m) + drift_m
    return Pose(pose.position_m + moved_m, wrap(pose.yaw_rad + turn_rad))
