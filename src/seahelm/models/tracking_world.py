"""A simulated vehicle, sea and target. Training and `--vehicle sim` both step these functions."""

import math
from typing import NamedTuple

from seahelm.core.arrays import Mask, Scalar, Vector, namespace
from seahelm.core.plane import unit
from seahelm.models.acoustics import slant_m
from seahelm.models.channel import Channel, ChannelDraws, measure
from seahelm.models.motion import Pose, chase

TYPICAL_RUN_S = 150.0
TYPICAL_DIVE_S = 1000.0
SENT_DEPTH_NOISE_M = 0.5


class Dives(NamedTuple):
    """The target rises and sinks between two depths, at up to `speed_mps`."""

    speed_mps: Scalar
    shallowest_m: Scalar
    deepest_m: Scalar
    sends_depth: Mask


class NavigationErrors(NamedTuple):
    """The fixes' slow error, each way, which forgets itself in `memory_s`; and the compass's.

    `stated_sd_m` is the figure that guidance is given.
    """

    sd_m: Scalar
    memory_s: Scalar
    stated_sd_m: Scalar
    compass_rad: Scalar


class Conditions(NamedTuple):
    """The truth that holds for a whole mission, which differs from what the operator states."""

    speed_mps: Scalar
    turn_radius_m: Scalar
    fix_noise_m: Scalar
    heading_noise_rad: Scalar
    current_mps: Vector
    channel: Channel
    target_speed_mps: Scalar
    target_wander_rad2ps: Scalar
    target_switch_rate_hz: Scalar
    """How often the target stops, or sets off on a new course."""
    target_levy_index: Scalar = 0.0
    """If above 0, the target runs straight for times whose tail is a power law of this index."""
    dives: Dives | None = None
    navigation: NavigationErrors | None = None


class World(NamedTuple):
    """The last two are needed only where the conditions have `dives` and `navigation`."""

    vehicle: Pose
    target: Pose
    target_depth_m: Scalar
    target_rests: Mask
    target_run_s: Scalar = 0.0
    target_sinking_mps: Scalar = None
    fix_error_m: Vector = None


class MotionDraws(NamedTuple):
    """`wander` is standard normal; the rest are uniform from 0 to 1."""

    wander: Scalar
    switch: Scalar
    course: Scalar
    dive: Scalar = 0.0


class FixDraws(NamedTuple):
    """Standard normal."""

    position: Vector
    heading: Scalar
    slow: Vector


def move_vehicle(
    conditions: Conditions, world: World, waypoint_m: Vector, elapsed_s: Scalar, draws: FixDraws
) -> World:
    distance_m, drift_m = conditions.speed_mps * elapsed_s, conditions.current_mps * elapsed_s
    vehicle = chase(world.vehicle, waypoint_m, distance_m, conditions.turn_radius_m, drift_m)
    if (errors := conditions.navigation) is None:
        return world._replace(vehicle=vehicle)
    xp = namespace(distance_m)
    decay = xp.exp(-elapsed_s / errors.memory_s)
    fresh_m = errors.sd_m * xp.sqrt(1 - decay**2) * draws.slow
    return world._replace(vehicle=vehicle, fix_error_m=decay * world.fix_error_m + fresh_m)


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
    world = world._replace(
        target=Pose(world.target.position_m + distance_m * unit(yaw_rad), yaw_rad),
        target_rests=rests,
        target_run_s=xp.where(veers, 0.0, world.target_run_s + elapsed_s),
    )
    return world if conditions.dives is None else _dive(conditions.dives, world, elapsed_s, draws)


def _dive(dives: Dives, world: World, elapsed_s: Scalar, draws: MotionDraws) -> World:
    xp, depth_m = namespace(dives.speed_mps), world.target_depth_m
    changes = draws.dive * TYPICAL_DIVE_S < elapsed_s
    rate_mps = xp.where(changes, dives.speed_mps * (2 * draws.course - 1), world.target_sinking_mps)
    next_m = depth_m + rate_mps * elapsed_s
    turns = (next_m < dives.shallowest_m) | (next_m > dives.deepest_m)
    return world._replace(
        target_depth_m=xp.where(turns, depth_m, next_m),
        target_sinking_mps=xp.where(turns, -rate_mps, rate_mps),
    )


def fix(conditions: Conditions, world: World, draws: FixDraws) -> Pose:
    """The pose that the vehicle's navigation reports."""
    position_m = world.vehicle.position_m + conditions.fix_noise_m * draws.position
    yaw_rad = world.vehicle.yaw_rad + conditions.heading_noise_rad * draws.heading
    if conditions.navigation is None:
        return Pose(position_m, yaw_rad)
    return Pose(position_m + world.fix_error_m, yaw_rad + conditions.navigation.compass_rad)


def echo(conditions: Conditions, world: World, draws: ChannelDraws) -> tuple[Scalar, Mask]:
    """The range that the modem reports, and whether it was heard."""
    offset_m = world.target.position_m - world.vehicle.position_m
    return measure(conditions.channel, slant_m(offset_m, world.target_depth_m), draws)
