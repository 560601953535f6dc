"""How likely a ping's outcome is under each hypothesis, beside "the target could be anywhere"."""

import math

from seahelm.core.arrays import TINY, Array, Scalar, clamp, namespace
from seahelm.core.plane import length
from seahelm.estimation.filters.gaussians import VELOCITY, Gaussians

LATE_ECHO_CHANCE = 0.1
GARBLED_CHANCE = 0.005
DIRECT_CHANCE = 1 - LATE_ECHO_CHANCE - GARBLED_CHANCE
MISS_CHANCE = 0.5
"""Of a ping within reach going unanswered. Misses come in bursts, so this errs high."""
INFORMATIVE_MISSES = 8
"""A longer silence says more about the modem than about where the target is."""


def of_range(innovation: Array, sd_m: Array, max_range_m: Scalar) -> tuple[Array, Array]:
    """By the direct path, and as a late echo or garbage. `innovation` is in units of `sd_m`."""
    xp = namespace(innovation)
    direct = xp.exp(-(innovation**2) / 2) / (math.sqrt(math.tau) * sd_m)
    # A Lomax density: short detours are the commonest, but none is ruled out.
    detour_m = 0.08 * max_range_m + sd_m
    late = (
        detour_m / (detour_m + abs(innovation) * sd_m) ** 2 * clamp(0.5 + innovation / 3, 0.0, 1.0)
    )
    return (
        DIRECT_CHANCE * max_range_m * direct,
        LATE_ECHO_CHANCE * max_range_m * late + GARBLED_CHANCE,
    )


def of_miss(range_m: Array, sd_m: Array, max_range_m: Scalar, misses: Scalar) -> Array:
    """Silence favours the hypotheses that are out of reach."""
    xp = namespace(range_m)
    edge_m = sd_m + 0.05 * max_range_m
    out_of_reach = clamp(0.5 + (range_m - max_range_m) / (3 * edge_m), 0.0, 1.0)
    return xp.where(misses < INFORMATIVE_MISSES, 1 + out_of_reach * (1 / MISS_CHANCE - 1), 1.0)


def of_speed(gaussians: Gaussians, fastest_mps: Scalar) -> Array:
    """Mirror images often have to move faster than the target can."""
    xp = namespace(gaussians.mean)
    excess_mps = xp.maximum(length(gaussians.mean[VELOCITY]) - fastest_mps, 0.0)
    covariance = gaussians.covariance[VELOCITY, VELOCITY]
    variance = abs(covariance[0, 0] + covariance[1, 1])
    slack = variance + (0.1 * fastest_mps) ** 2 + TINY
    return 1 / (1 + 2 * excess_mps**2 / slack)
