"""The posterior Cramér-Rao bound: the least error that any estimator could have along a track.

This is the recursion of Tichavský, Muravchik and Nehorai (1998), linearised at the truth. It is
told how the target moves and that no range is an echo, so no estimator can quite reach it. It
shares only the range model with the filter that it judges.
"""

from typing import Annotated

import numpy as np

from seahelm.core.arrays import Array
from seahelm.estimation.filters.motion_models import VELOCITY_SD_SHARE
from seahelm.estimation.filters.ring import DEPTH_SD_FLOOR_M, DEPTH_SD_SHARE, RANGE_SCALE_SD
from seahelm.models import acoustics
from seahelm.models.tracking_world import Conditions
from seahelm.sim.rollout import StepRecord


def error_bound_m(conditions: Conditions, records: StepRecord) -> Annotated[Array, "ping mission"]:
    """The root of the least mean square position error, under the default filter's priors.

    The state is east, north, their velocities, the range scale and the depth, in NumPy arrays.
    """
    channel, depth_m = conditions.channel, conditions.target_depth_m
    interval_s, zero = records.view.mission.ping_interval_s[0], np.zeros(len(depth_m))
    velocity_sd = VELOCITY_SD_SHARE * records.view.mission.target_speed_mps[0]
    depth_sd_m = DEPTH_SD_SHARE * depth_m + DEPTH_SD_FLOOR_M
    prior_sd = [channel.max_range_m] * 2 + [velocity_sd] * 2 + [zero + RANGE_SCALE_SD, depth_sd_m]
    covariance = np.stack(prior_sd, axis=-1)[:, None] ** 2 * np.eye(6)
    transition = np.eye(6) + interval_s[:, None, None] * np.diag([1.0, 1.0, 0.0, 0.0], k=2)
    swerve_sd = conditions.target_speed_mps * np.sqrt(conditions.target_wander_rad2ps * interval_s)

    bounds_m = []
    offsets_m = records.world.target.position_m - records.world.vehicle.position_m
    for number, (east_m, north_m) in enumerate(offsets_m.astype(float)):
        if number:
            course_rad = records.world.target.yaw_rad[number]
            across = swerve_sd * np.array([-np.sin(course_rad), np.cos(course_rad)])
            swerve = np.stack([*(across * interval_s), *across, zero, zero], axis=-1)
            covariance = (
                transition @ covariance @ transition.mT + swerve[:, None] * swerve[..., None]
            )
        slant_m = acoustics.slant_m((east_m, north_m), depth_m)
        gradient = (
            np.stack([east_m, north_m, zero, zero, slant_m**2, depth_m], -1) / slant_m[:, None]
        )
        level_share = 1 - (depth_m / slant_m) ** 2
        noise_m2 = channel.noise_m**2 + level_share * conditions.fix_noise_m**2
        cross = np.einsum("mij,mj->mi", covariance, gradient)
        precision = records.ping.heard[number] / (np.einsum("mi,mi->m", cross, gradient) + noise_m2)
        covariance = covariance - np.einsum("m,mi,mj->mij", precision, cross, cross)
        covariance = (covariance + covariance.mT) / 2
        bounds_m.append(np.sqrt(covariance[:, 0, 0] + covariance[:, 1, 1]))
    return np.array(bounds_m)
