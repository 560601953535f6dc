"""Where the transducer was when a ping reached the target."""

from bisect import bisect_right
from typing import NamedTuple

import numpy as np

from seahelm.core.plane import to_port, unit, wrap
from seahelm.estimation.filters import Ping
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.vehicle.navigation import TimedPose, reckon
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.models.motion import Pose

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
    history = (*navigation.history, navigation.timed_pose())
    later = bisect_right(history, clock_s, key=lambda past: past.clock_s)
    return _between(history[later - 1], history[later], clock_s) if later else None


def ping_from(settings: TrackSettings, vehicle: InterpolatedFix, range_m: float | None) -> Ping:
    """The lever arm turns with the heading. Pitch and roll are not known."""
    ahead = unit(vehicle.pose.yaw_rad)
    lever_m = settings.lever_forward * ahead - settings.lever_starboard * to_port(ahead)
    return Ping(
        vehicle.pose.position_m + lever_m,
        np.float64(vehicle.depth_m + settings.lever_down),
        np.float64(range_m or 0.0),
        np.bool_(range_m is not None),
        np.float64(RECKONING_ERROR_SHARE * settings.speed * vehicle.unfixed_s) ** 2,
    )


def _between(before: TimedPose, after: TimedPose, clock_s: float) -> InterpolatedFix:
    share = (clock_s - before.clock_s) / (after.clock_s - before.clock_s)
    pose = Pose(
        before.pose.position_m + share * (after.pose.position_m - before.pose.position_m),
        before.pose.yaw_rad + share * wrap(after.pose.yaw_rad - before.pose.yaw_rad),
    )
    depth_m = before.depth_m + share * (after.depth_m - before.depth_m)
    return InterpolatedFix(pose, depth_m, min(clock_s - before.clock_s, after.clock_s - clock_s))
