"""What each simulated vehicle believes of each target."""

import jax
import jax.numpy as jnp
from jax.random import normal

from seahelm.core.arrays import Scalar, mapped
from seahelm.core.plane import length, unit
from seahelm.core.speedups import materialise
from seahelm.estimation.filters import Ping, locked
from seahelm.estimation.filters.gaussians import Gaussians
from seahelm.estimation.filters.motion_models import MotionModel, velocity_variance
from seahelm.models.motion import Pose
from seahelm.pilots.fleet.interface import FleetInput, Teammates, expected
from seahelm.pilots.interface import PilotInput
from seahelm.sim.fleet.scenario import FleetStart
from seahelm.sim.fleet.state import Reports

GUESS_SD_SHARE = 0.08  # of the distance
LEAST_WANDER_RAD2PS = 2e-5


def fleet_view(start: FleetStart, estimate: Gaussians, pose: Pose, reports: Reports) -> FleetInput:
    mission, shape, zero = start.mission, estimate.mean.shape[1:], 0 * pose.yaw_rad
    belief = mapped(materialise, locked.belief(estimate, motion_model(start)))
    seen = PilotInput(mission, pose, zero, start.conditions.current_mps, belief, zero, zero)
    others = (start.last_ping.swapaxes(0, 1) >= 0) & ~jnp.eye(shape[1], dtype=bool)[..., None]
    reported = Teammates(reports.position_m, reports.velocity_mps, others)
    return FleetInput(
        mapped(lambda each: jnp.broadcast_to(each, each.shape[:-3] + shape), seen),
        jnp.broadcast_to(start.wanted, shape),
        mapped(materialise, expected(reported, reports.age_s, mission.ping_interval_s)),
        start.separation_m[0],
    )


def motion_model(start: FleetStart) -> MotionModel:
    conditions = start.conditions
    moves = (conditions.target_speed_mps > 0) * 1.0
    wander_rad2ps = moves * jnp.maximum(conditions.target_wander_rad2ps, LEAST_WANDER_RAD2PS)
    return MotionModel(
        moves, wander_rad2ps, wander_rad2ps / 2_000 + conditions.target_switch_rate_hz, 1.0
    )


def guessed(start: FleetStart, key: jax.Array) -> Gaussians:
    world, mission = start.world, start.mission
    distance_m = length(world.target.position_m - world.vehicle.position_m)
    position_sd_m = (
        GUESS_SD_SHARE * jnp.minimum(distance_m, mission.max_range_m) + 3 * mission.range_noise_m
    )
    velocity_sd_mps = jnp.sqrt(velocity_variance(start.conditions.target_speed_mps)) / 2
    velocity_mps = start.conditions.target_speed_mps * unit(world.target.yaw_rad)
    errors = normal(key, (2, 2, *world.target.yaw_rad.shape))
    guess = locked.Guess(
        world.target.position_m + position_sd_m * errors[0],
        position_sd_m,
        velocity_mps + velocity_sd_mps * errors[1],
        velocity_sd_mps,
        jnp.minimum(distance_m, mission.max_range_m),
    )
    return locked.start(mission, guess)


def corrected(
    start: FleetStart, estimate: Gaussians, rejections: Scalar, ping: Ping
) -> tuple[Gaussians, Scalar]:
    """A rejection outweighs an acceptance, as a mirror image may fit one vehicle of two."""
    estimate, accepted = locked.correct(estimate, start.mission, motion_model(start), ping)
    rejections = jnp.maximum(rejections + ping.heard * jnp.where(accepted, -0.4, 1.0), 0.0)
    return estimate, rejections
