"""The posterior Cramér-Rao bound: the least error that any estimator could have along a track.

This is the recursion of Tichavský, Muravchik and Nehorai (1998), linearised at the truth. It is
told how the target moves, which statements are wrong and that no range is an echo, so no estimator
can quite reach it. It shares only the range model with the filter that it judges.
"""

from typing import Annotated

import numpy as np

from seahelm.core.arrays import Array
from seahelm.estimation.filters.assumptions import RANGE_SCALE_SD, stated_depth_sd_m
from seahelm.estimation.filters.motion_models import VELOCITY_SD_SHARE
from seahelm.models import acoustics, ranging
from seahelm.models.tracking_world import (
    SENT_DEPTH_NOISE_M,
    TYPICAL_DIVE_S,
    Conditions,
    Dives,
    NavigationErrors,
)
from seahelm.sim.rollout import StepRecord

# Three of position, their three rates, the range scale, the turn-around time, and the fixes' error.
DEPTH, SINKING, SCALE, TURNAROUND, FIX_EAST, FIX_NORTH, SIZE = 2, 5, 6, 7, 8, 9, 10
_STEP = 1e-4


def error_bound_m(conditions: Conditions, records: StepRecord) -> Annotated[Array, "ping mission"]:
    """The root of the least mean square position error, from NumPy arrays."""
    channel, mission, world = conditions.channel, records.view.mission, records.world
    interval_s, zero = mission.ping_interval_s[0].astype(float), np.zeros(len(channel.noise_m))
    dives = conditions.dives or Dives(zero, zero, zero, zero > 0)
    errors = conditions.navigation or NavigationErrors(zero, zero + 1, zero, zero)

    fastest_mps = np.maximum(mission.target_speed_mps[0], conditions.target_speed_mps)
    depth_sd_m = stated_depth_sd_m(world.target_depth_m[0])
    depth_sd_m = np.maximum(depth_sd_m, abs(mission.target_depth_m[0] - world.target_depth_m[0]))
    level = [channel.max_range_m] * 2, [VELOCITY_SD_SHARE * fastest_mps] * 2
    vertical = depth_sd_m, dives.speed_mps / 3**0.5
    others = zero + RANGE_SCALE_SD, channel.turnaround_s, errors.sd_m, errors.sd_m
    prior = np.stack([*level[0], vertical[0], *level[1], vertical[1], *others], axis=-1) ** 2
    covariance = prior[:, None] * np.eye(SIZE)

    decay = np.ones_like(prior)
    decay[:, SINKING] = np.exp(-interval_s / TYPICAL_DIVE_S)
    decay[:, FIX_EAST] = decay[:, FIX_NORTH] = np.exp(-interval_s / errors.memory_s)
    coupling = np.diag([1.0] * 3 + [0.0] * 4, k=3)
    transition = decay[:, None] * np.eye(SIZE) + interval_s[:, None, None] * coupling
    renewal = (prior * (1 - decay**2))[:, None] * np.eye(SIZE)
    swerve_sd = conditions.target_speed_mps * np.sqrt(conditions.target_wander_rad2ps * interval_s)

    bounds_m = []
    offsets_m = world.target.position_m - world.vehicle.position_m
    for number, (offset_m, heard) in enumerate(zip(offsets_m, records.ping.heard, strict=True)):
        if number:
            course_rad = world.target.yaw_rad[number]
            across = swerve_sd * np.array([-np.sin(course_rad), np.cos(course_rad), zero])
            swerve = np.stack([*(across * interval_s), *across, *[zero] * 4], axis=-1)
            covariance = transition @ covariance @ transition.mT + renewal
            covariance += swerve[:, None] * swerve[..., None]
        gradient = _gradient(offset_m.astype(float), world.target_depth_m[number].astype(float))
        level_share = gradient[:, 0] ** 2 + gradient[:, 1] ** 2
        noise_m2 = channel.noise_m**2 + level_share * conditions.fix_noise_m**2
        covariance = _measured(covariance, gradient, noise_m2, heard)
        of_depth = np.broadcast_to(np.eye(SIZE)[DEPTH], gradient.shape)
        covariance = _measured(
            covariance, of_depth, SENT_DEPTH_NOISE_M**2, heard & dives.sends_depth
        )
        bounds_m.append(np.sqrt(covariance[:, 0, 0] + covariance[:, 1, 1]))
    return np.array(bounds_m)


def _gradient(offset_m: Array, depth_m: Array) -> Annotated[Array, "mission state"]:
    """Of the range, by central differences."""

    def range_m(change: Array) -> Array:
        apparent_m = offset_m[..., None] + change[:2, None] - change[FIX_EAST:, None]
        path_m = acoustics.slant_m(apparent_m, depth_m[:, None] + change[DEPTH])
        return ranging.reported_m(path_m, 1 + change[SCALE], change[TURNAROUND])

    return (range_m(_STEP * np.eye(SIZE)) - range_m(-_STEP * np.eye(SIZE))) / (2 * _STEP)


def _measured(covariance: Array, gradient: Array, noise_m2: Array, heard: Array) -> Array:
    cross = np.einsum("mij,mj->mi", covariance, gradient)
    precision = heard / (np.einsum("mi,mi->m", cross, gradient) + noise_m2)
    covariance = covariance - np.einsum("m,mi,mj->mij", precision, cross, cross)
    return (covariance + covariance.mT) / 2
