"""Fresh hypotheses, spread round the ring of places that one range allows."""

import math

from seahelm.core.arrays import Scalar, column, namespace, outer
from seahelm.core.plane import to_port, unit
from seahelm.estimation.filters.gaussians import (
    DEPTH,
    EAST_VELOCITY,
    NORTH_VELOCITY,
    RANGE_SCALE,
    Gaussians,
    diagonal,
)
from seahelm.estimation.filters.interface import Ping
from seahelm.estimation.filters.motion_models import velocity_variance
from seahelm.estimation.filters.ranging import kalman_update, predict_measurement
from seahelm.models.mission import Mission

RANGE_SCALE_SD = 0.015
"""Sea water carries sound at 1450 to 1545 m/s."""

DEPTH_SD_SHARE = 0.03
DEPTH_SD_FLOOR_M = 0.3


def depth_prior(mission: Mission, ping: Ping) -> tuple[Scalar, Scalar]:
    """The mean and standard deviation of the target's depth, given at most one range."""
    if mission.target_depth_m is None:
        return ping.depth_m + ping.range_m / 2, ping.range_m / 4 + DEPTH_SD_FLOOR_M
    return mission.target_depth_m, DEPTH_SD_SHARE * mission.target_depth_m + DEPTH_SD_FLOOR_M


def ring(mission: Mission, ping: Ping, noise_m2: Scalar, count: int) -> Gaussians:
    """`count` overlapping Gaussians at even bearings, each conditioned on the range."""
    xp = namespace(ping.range_m)
    depth_m, depth_sd_m = depth_prior(mission, ping)
    down_m = depth_m - ping.depth_m
    # Nearly overhead, a range hardly fixes the horizontal distance, and the ring becomes a disc.
    squared_sd_m2 = 2 * xp.sqrt(
        ping.range_m**2 * (noise_m2 + (RANGE_SCALE_SD * ping.range_m) ** 2)
        + (down_m * depth_sd_m) ** 2
        + noise_m2**2
    )
    radius_m = xp.sqrt(xp.maximum(ping.range_m**2 - down_m**2, squared_sd_m2 / 2))
    radial_sd_m = squared_sd_m2 / radius_m
    tangential_sd_m = radius_m * math.pi / count

    outward = unit(column(xp.arange(count) * (math.tau / count), radius_m))
    zero = xp.zeros_like(outward[0] * radius_m)

    def state(position: Scalar, range_scale: Scalar = 0.0, depth: Scalar = 0.0) -> Scalar:
        return xp.asarray([position[0], position[1], zero, zero, range_scale + zero, depth + zero])

    radial, tangential = state(radial_sd_m * outward), state(tangential_sd_m * to_port(outward))
    unplaced = (
        diagonal(velocity_variance(mission) + zero, EAST_VELOCITY, NORTH_VELOCITY)
        + diagonal(RANGE_SCALE_SD**2 + zero, RANGE_SCALE)
        + diagonal(depth_sd_m**2 + zero, DEPTH)
    )
    prior = Gaussians(
        state(ping.position_m[:, None] + radius_m * outward, 1.0, depth_m),
        unplaced + outer(radial, radial) + outer(tangential, tangential),
    )
    predicted = predict_measurement(prior, ping)
    sd_m = xp.sqrt(predicted.variance_m2 + noise_m2)
    return kalman_update(prior, predicted, sd_m, (ping.range_m - predicted.range_m) / sd_m, 1.0)
