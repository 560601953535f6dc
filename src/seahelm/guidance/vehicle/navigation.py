"""Where a vehicle is and was, and what time it is by its fixes."""

from typing import NamedTuple

import numpy as np

from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Nav
from seahelm.core.plane import length, unit
from seahelm.estimation.current.local import Current
from seahelm.models.motion import Pose

LONGEST_GAP_S = 30 * 86_400.0
LONG_GAP_S = 3_600.0
"""After this long with no fix, the vehicle may have been taken out and launched anew."""
BLIND_AFTER_S = 3.0
BLIND_AFTER_FIXES = 3
HISTORY_SPACING_S = 0.2
HISTORY_LENGTH = 512
REST_S, REST_SHARE = 3.0, 0.4


class TimedPose(NamedTuple):
    clock_s: float
    pose: Pose
    depth_m: float


class Navigation(NamedTuple):
    """`clock_s` counts from the start and never steps, whatever the events' clock does."""

    fix: Nav
    clock_s: float
    pose: Pose
    depth_m: float
    current: Current
    odometer_m: float
    interval_s: float
    """The usual time between fixes, erring long."""
    history: tuple[TimedPose, ...] = ()
    """Earlier fixes, oldest first, for ranges that are reported late."""

    @classmethod
    def first(cls, frame: LocalFrame, fix: Nav, clock_s: float, interval_s: float) -> "Navigation":
        pose = _pose(frame, fix)
        current = Current.unknown(pose.position_m)
        return cls(fix, clock_s, pose, fix.depth or 0.0, current, 0.0, interval_s)

    def followed_by(self, frame: LocalFrame, fix: Nav) -> "Navigation":
        elapsed_s = fix.time - self.fix.time
        moved, history = self.jumped_to(frame, fix, elapsed_s), self.history
        if not history or self.clock_s - history[-1].clock_s >= HISTORY_SPACING_S:
            history = (*history[1 - HISTORY_LENGTH :], self.timed_pose())
        latest_s = min(elapsed_s, 3 * self.interval_s)
        return moved._replace(
            history=history,
            odometer_m=self.odometer_m + length(moved.pose.position_m - self.pose.position_m),
            interval_s=max(latest_s, (self.interval_s + latest_s) / 2),
        )

    def jumped_to(self, frame: LocalFrame, fix: Nav, elapsed_s: float) -> "Navigation":
        return self._replace(
            fix=fix,
            clock_s=self.clock_s + elapsed_s,
            pose=_pose(frame, fix),
            depth_m=self.depth_m if fix.depth is None else fix.depth,
            history=(),
        )

    def clock_at(self, time: float) -> float:
        return self.clock_s + (time - self.fix.time)

    def overdue(self, time: float) -> bool:
        """Whether the fixes have stopped."""
        return time - self.fix.time > max(BLIND_AFTER_FIXES * self.interval_s, BLIND_AFTER_S)

    def at_rest(self, speed_mps: float) -> bool:
        """Whether it has all but stopped, over the last few seconds."""
        for past in reversed(self.history):
            if (elapsed_s := self.clock_s - past.clock_s) >= REST_S:
                moved_m = length(self.pose.position_m - past.pose.position_m)
                return bool(moved_m < REST_SHARE * speed_mps * elapsed_s)
        return abs(self.fix.speed or 0.0) < REST_SHARE * speed_mps

    def timed_pose(self) -> TimedPose:
        return TimedPose(self.clock_s, self.pose, self.depth_m)


class RejectedFixes(NamedTuple):
    """The latest of a run of refused fixes that agree with each other."""

    fix: Nav
    fixes: int


def reckon(speed_mps: float, navigation: Navigation, clock_s: float, under_way: bool) -> Pose:
    """The pose some time after the last fix."""
    if clock_s == navigation.clock_s or not under_way:
        return navigation.pose
    position_m, yaw_rad = navigation.pose
    velocity_mps = speed_mps * unit(yaw_rad) + navigation.current.velocity_mps
    return Pose(position_m + velocity_mps * (clock_s - navigation.clock_s), yaw_rad)


def _pose(frame: LocalFrame, fix: Nav) -> Pose:
    yaw_rad = frame.to_yaw_rad(fix.heading, fix.lat, fix.lon)
    return Pose(frame.to_local(fix.lat, fix.lon), np.float64(yaw_rad))
