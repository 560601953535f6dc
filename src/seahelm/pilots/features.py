"""The learned pilot's inputs, and the meaning of its output.

Everything is dimensionless and seen along the line of sight to the estimate, mirrored so that the
target always lies to port. One network therefore serves any vehicle, heading and handedness.
"""

from typing import Annotated, NamedTuple

from seahelm.core.arrays import TINY, Array, Matrix, Scalar, Vector, clamp, namespace
from seahelm.core.plane import angle, cross, dot, length, to_port, unit, wrap
from seahelm.pilots.interface import PilotInput, turn_limit_rad

FEATURES = (
    "distance",
    "log_distance",
    "distance_of_reach",
    "distance_of_slant",
    "distance_of_turn_radius",
    "heading_along",
    "heading_across",
    "abeam_turn",
    "velocity_along",
    "velocity_across",
    "drift_along",
    "drift_across",
    "log_position_sd",
    "position_sd_of_distance",
    "position_elongation",
    "position_skew",
    "log_velocity_sd",
    "velocity_elongation",
    "velocity_skew",
    "log_wander",
    "misses",
    "log_turn_radius",
    "log_stride",
    "log_depth",
    "log_reach",
    "log_range_noise",
    "target_speed",
    "may_move",
)
"""Stored in policy files. A change of meaning needs a new name."""


class LineOfSight(NamedTuple):
    """Unit vectors along and across the line of sight, and 1 or -1 for port or starboard."""

    distance_m: Scalar
    along: Vector
    across: Vector
    side: Scalar
    abeam_turn_rad: Scalar
    """The turn, towards the target's side and within the vehicle's power, that puts it abeam."""
    authority_rad: Scalar


def line_of_sight(view: PilotInput) -> LineOfSight:
    xp = namespace(view.pose.position_m)
    heading = unit(view.pose.yaw_rad)
    # A fresh ring is centred on the vehicle itself. The nudge gives it a bearing all the same.
    nudge_m = 0.01 * view.mission.turn_radius_m * (heading + to_port(heading))
    offset_m = view.belief.position_m - view.pose.position_m + nudge_m
    distance_m = length(offset_m) + TINY
    along = offset_m / distance_m
    side = xp.where(cross(heading, along) >= 0, 1.0, -1.0)
    limit_rad = turn_limit_rad(view.mission, view.lengths.stride_m)
    off_bow_rad = xp.abs(wrap(angle(along) - view.pose.yaw_rad))
    abeam_turn_rad = clamp(off_bow_rad - xp.pi / 2, -limit_rad, limit_rad)
    authority_rad = xp.minimum(3 * limit_rad, 2.2)
    return LineOfSight(
        distance_m, along, -side * to_port(along), side, abeam_turn_rad, authority_rad
    )


def action_turn_rad(view: PilotInput, action: Scalar) -> Scalar:
    """An action of 0 keeps the target abeam, and more closes on it.

    Measured from the present heading, random actions would only jitter a nimble vehicle about one
    spot, and it would never learn what a wide loop is worth.
    """
    sight = line_of_sight(view)
    return sight.side * (sight.abeam_turn_rad + action * sight.authority_rad)


def features(view: PilotInput) -> Annotated[Array, "*batch feature"]:
    """In the order of `FEATURES`, each of about unit size."""
    mission, belief, lengths, sight = view.mission, view.belief, view.lengths, line_of_sight(view)
    xp = namespace(sight.distance_m)

    def log(ratio: Scalar, lowest: float, highest: float) -> Scalar:
        """-1 to 1 over the span that training covers."""
        span = clamp(xp.log(ratio + TINY), xp.log(lowest), xp.log(highest)) - xp.log(lowest)
        return 2 * span / xp.log(highest / lowest) - 1

    def resolved(vector: Vector) -> tuple[Scalar, Scalar]:
        return dot(vector, sight.along), dot(vector, sight.across)

    # Only what the pilot sees of the target shrinks with the scale, so that its loops do.
    distance_m = sight.distance_m * lengths.natural_unit_m / lengths.unit_m
    unit_m = lengths.natural_unit_m
    position_sd_m, *position_shape = _shape(belief.covariance[:2, :2], sight)
    velocity_sd_mps, *velocity_shape = _shape(belief.covariance[2:, 2:], sight)
    values = (
        xp.minimum(distance_m / unit_m, 4.0) - 1.5,
        2 * log(distance_m / unit_m, 0.03, 30.0),
        2 * xp.minimum(sight.distance_m / lengths.reach_m, 1.5) - 1,
        2 * distance_m / xp.hypot(distance_m, lengths.vertical_m) - 1,
        xp.minimum(distance_m / mission.turn_radius_m, 4.0) - 2,
        *resolved(1.5 * unit(view.pose.yaw_rad)),
        2 * sight.abeam_turn_rad / sight.authority_rad,
        *resolved(3 * belief.velocity_mps / mission.speed_mps),
        *resolved(3 * (belief.velocity_mps - view.current_mps) / mission.speed_mps),
        2 * log(position_sd_m / view.range_noise_m, 0.05, 1000.0),
        2 * position_sd_m / (position_sd_m + 0.3 * sight.distance_m) - 0.5,
        *position_shape,
        log(velocity_sd_mps / mission.speed_mps, 1e-3, 1.0),
        *velocity_shape,
        log(belief.wander_rad2ps * unit_m / mission.speed_mps, 1e-4, 3.0),
        xp.minimum(view.misses, 6.0) / 3,
        log(mission.turn_radius_m / unit_m, 0.03, 1.0),
        log(lengths.stride_m / unit_m, 0.02, 1.0),
        log(lengths.vertical_m / unit_m, 0.1, 3.0),
        log(lengths.reach_m / unit_m, 2.0, 40.0),
        log(view.range_noise_m / unit_m, 2e-4, 0.1),
        2 * xp.minimum(mission.target_speed_mps / mission.speed_mps, 1.0) - 1,
        xp.where(mission.target_speed_mps > 0, 1.0, -1.0),
    )
    return xp.stack(values, axis=-1)


def _shape(covariance: Matrix, sight: LineOfSight) -> tuple[Scalar, Scalar, Scalar]:
    """The root of the trace, then two numbers from -1 to 1 for the ellipse's shape and lie."""
    trace = covariance[0, 0] + covariance[1, 1] + TINY
    pushed = covariance[:, 0] * sight.along[0] + covariance[:, 1] * sight.along[1]
    elongation = 2 * dot(pushed, sight.along) / trace - 1
    return namespace(trace).sqrt(trace), elongation, 2 * dot(pushed, sight.across) / trace
