"""What is known of a tracking mission before it starts, and the lengths that follow from it."""

from typing import NamedTuple

from seahelm.core.arrays import Mask, Scalar, namespace

OPEN_SEA_UNIT_M = 100.0
"""A pilot's unit of length at scale 1: the turning radius of the paper's Wave Glider."""

SHORTEST_STRIDE_UNITS = 0.02


class Mission(NamedTuple):
    """`target_speed_mps` is the most the target can move.

    `target_depth_m` counts only if `knows_depth`. `scale` is None where it follows from the rest.
    A scenario may mark as `doubted` the missions that are misstated, for training's lighter filter.
    """

    speed_mps: Scalar
    turn_radius_m: Scalar
    ping_interval_s: Scalar
    max_range_m: Scalar
    range_noise_m: Scalar
    target_speed_mps: Scalar
    target_depth_m: Scalar
    knows_depth: Mask
    scale: Scalar | None = None
    doubted: Mask = None


class Lengths(NamedTuple):
    """A mission's lengths, for a target at some distance above or below the vehicle."""

    vertical_m: Scalar
    reach_m: Scalar
    """The farthest, on the chart, that the modem can hear."""
    natural_unit_m: Scalar
    """About the size of a useful loop. The turning circle alone fails in deep water."""
    unit_m: Scalar
    """The same, unless the operator overrides the scale."""
    stride_m: Scalar
    """The distance between decisions."""


def lengths(mission: Mission, depth_difference_m: Scalar) -> Lengths:
    xp = namespace(mission.speed_mps)
    vertical_m = xp.abs(depth_difference_m)
    reach_m = xp.sqrt(
        xp.maximum(mission.max_range_m**2 - vertical_m**2, (0.2 * mission.max_range_m) ** 2)
    )
    ping_spacing_m = mission.speed_mps * mission.ping_interval_s
    natural_unit_m = xp.sqrt(
        mission.turn_radius_m**2 + (xp.minimum(vertical_m, reach_m) / 2) ** 2 + ping_spacing_m**2
    )
    return Lengths(
        vertical_m,
        reach_m,
        natural_unit_m,
        unit_m=natural_unit_m if mission.scale is None else OPEN_SEA_UNIT_M / mission.scale,
        stride_m=xp.maximum(ping_spacing_m, SHORTEST_STRIDE_UNITS * natural_unit_m),
    )
