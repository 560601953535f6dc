"""Where the transducer was when a ping reached the target."""

from typing import NamedTuple

import numpy as np

from seahelm.core.plane import wrap
from seahelm.estimation.filters import Ping
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.vehicle.navigation import CLOCK, DEPTH, EAST, NORTH, YAW, reckon
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.models.motion import Pose
from seahelm.models.ranging import LeverArm, lever_offset_m

RECKONING_ERROR_SHARE = 0.3


class InterpolatedFix(NamedTuple):
    """The vehicle at some instant, which lies `unfixed_s` from the nearest fix."""

    pose: Pose
    depth_m: float
    unfixed_s: float


def fix_at(own: Ownship, clock_s: float) -> InterpolatedFix | None:
    """Between the fixes on either side, or reckoned from the last. None if it precedes them all."""
    navigation = own.navigation
    if clock_s >= navigation.clock_s:
        pose = reckon(own.settings.speed, navigation, clock_s, own.vehicle.under_way)
        return InterpolatedFix(pose, navigation.depth_m, clock_s - navigation.clock_s)
    history = np.concatenate([navigation.history, [navigation.row()]])
    later = np.searchsorted(history[:, CLOCK], clock_s, "right")
    if not later:
        return None
    before, after = history[later - 1 : later + 1]
    change, since_s = after - before, clock_s - before[CLOCK]
    change[YAW] = wrap(change[YAW])
    between = before + since_s / change[CLOCK] * change
    pose = Pose(between[[EAST, NORTH]], between[YAW])
    return InterpolatedFix(pose, between[DEPTH], min(since_s, after[CLOCK] - clock_s))


def ping_from(settings: TrackSettings, vehicle: InterpolatedFix, range_m: float | None) -> Ping:
    """The lever arm turns with the heading. Pitch and roll are not known."""
    lever = LeverArm(settings.lever_forward, settings.lever_starboard, settings.lever_down)
    return Ping(
        vehicle.pose.position_m + lever_offset_m(lever, vehicle.pose.yaw_rad),
        np.float64(vehicle.depth_m + lever.down_m),
        np.float64(range_m or 0.0),
        np.bool_(range_m is not None),
        np.float64(RECKONING_ERROR_SHARE * settings.speed * vehicle.unfixed_s) ** 2,
    )
