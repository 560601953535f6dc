"""A simulated vehicle, sea and target. Training and `--vehicle sim` both step these functions."""

import math
from typing import NamedTuple

from seahelm.core.arrays import Mask, Scalar, Vector, namespace
from seahelm.core.plane import unit
from seahelm.models.acoustics import Channel, ChannelDraws, measure, slant_m
from seahelm.models.motion import Pose, chase

TYPICAL_RUN_S = 150.0


class Conditions(NamedTuple):
    """The truth that holds for a whole mission, which differs from what the operator states."""

    speed_mps: Scalar
    turn_radius_m: Scalar
    fix_noise_m: Scalar
    heading_noise_rad: Scalar
    current_mps: Vector
    channel: Channel
    target_depth_m: Scalar
    target_speed_mps: Scalar
    target_wander_rad2ps: Scalar
    target_switch_rate_hz: Scalar
    """How often the target stops, or sets off on a new course."""
    target_levy_index: Scalar = 0.0
    """If above 0, the target runs straight for times whose tail is a power law of this index."""


class World(NamedTuple):
    vehicle: Pose
    target: Pose
    target_rests: Mask
    target_run_s: Scalar = 0.0


class MotionDraws(NamedTuple):
    """`wander` is standard normal; the rest are uniform from 0 to 1."""

    wander: Scalar
    switch: Scalar
    course: Scalar


class FixDraws(NamedTuple):
    """Standard normal."""

    position: Vector
    heading: Scalar


def move_vehicle(
    conditions: Conditions, vehicle: Pose, waypoint_m: Vector, elapsed_s: Scalar
) -> Pose:
    distance_m, drift_m = conditions.speed_mps * elapsed_s, conditions.current_mps * elapsed_s
    return chase(vehicle, waypoint_m, distance_m, conditions.turn_radius_m, drift_m)


def move_target(
    conditions: Conditions, world: World, elapsed_s: Scalar, draws: MotionDraws
) -> World:
    xp = namespace(conditions.speed_mps)
    switch = draws.switch < conditions.target_switch_rate_hz * elapsed_s
    rests = xp.where(switch, ~world.target_rests, world.target_rests)
    turn_rad = xp.sqrt(conditions.target_wander_rad2ps * elapsed_s) * draws.wander
    # The longer a Levy walker has run, the less likely it is to stop now.
    tiring_s = conditions.target_levy_index * elapsed_s
    veers = switch | (draws.switch * (TYPICAL_RUN_S + world.target_run_s + tiring_s) < tiring_s)
    yaw_rad = xp.where(veers, math.tau * draws.course, world.target.yaw_rad + turn_rad)
    distance_m = xp.where(rests, 0.0, conditions.target_speed_mps * elapsed_s)
    target = Pose(world.target.position_m + distance_m * unit(yaw_rad), yaw_rad)
    return World(world.vehicle, target, rests, xp.where(veers, 0.0, world.target_run_s + elapsed_s))


def fix(conditions: Conditions, world: World, draws: FixDraws) -> Pose:
    """The pose that the vehicle's navigation reports."""
    return Pose(
        world.vehicle.position_m + conditions.fix_noise_m * draws.position,
        world.vehicle.yaw_rad + conditions.heading_noise_rad * draws.heading,
    )


def echo(conditions: Conditions, world: World, draws: ChannelDraws) -> tuple[Scalar, Mask]:
    """The range that the modem reports, and whether it was heard."""
    offset_m = world.target.position_m - world.vehicle.position_m
    return measure(conditions.channel, slant_m(offset_m, conditions.target_depth_m), draws)
