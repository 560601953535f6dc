"""Where a vehicle is and was, and what time it is by its fixes."""

import math
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array
from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Nav
from seahelm.core.plane import length, unit
from seahelm.estimation.current.compass import Compass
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
CLOCK, EAST, NORTH, YAW, DEPTH, PITCH, ROLL = range(7)
_NO_HISTORY = np.empty((0, 7))
_UNCHECKED = Compass.unchecked(np.float64(0))
_DEEPEST_HULL_M, _SWELL_AND_TIDE_M = 10.0, 3.0


class Navigation(NamedTuple):
    """`clock_s` counts from the start and never steps, whatever the events' clock does.

    `pose` is corrected for the compass's error, as far as that has been learned.
    """

    fix: Nav
    clock_s: float
    pose: Pose
    depth_m: float
    current: Current
    odometer_m: float
    interval_s: float
    """The usual time between fixes, erring long."""
    history: Array = _NO_HISTORY
    """Earlier fixes, oldest first, for ranges that are reported late. A row is as `row` gives."""
    compass: Compass = _UNCHECKED
    surface_depth_m: float = _DEEPEST_HULL_M
    """The least depth yet, as a boat may give its transducer's."""
    submerged_m: float = 0.0
    """The distance run since it was last at the surface."""

    @classmethod
    def first(cls, frame: LocalFrame, fix: Nav, clock_s: float, interval_s: float) -> "Navigation":
        pose = _pose(frame, fix)
        current = Current.unknown(pose.position_m)
        return cls(fix, clock_s, pose, fix.depth or 0.0, current, 0.0, interval_s)

    def followed_by(self, frame: LocalFrame, fix: Nav) -> "Navigation":
        elapsed_s = fix.time - self.fix.time
        moved, history = self.jumped_to(frame, fix, elapsed_s), self.history
        if not len(history) or self.clock_s - history[-1, CLOCK] >= HISTORY_SPACING_S:
            history = np.concatenate([history[1 - HISTORY_LENGTH :], [self.row()]])
        latest_s = min(elapsed_s, 3 * self.interval_s)
        run_m = length(moved.pose.position_m - self.pose.position_m)
        surface_depth_m = min(self.surface_depth_m, max(self.depth_m, 0.0))
        submerged = moved.depth_m > surface_depth_m + _SWELL_AND_TIDE_M
        return moved._replace(
            history=history,
            odometer_m=self.odometer_m + run_m,
            surface_depth_m=surface_depth_m,
            submerged_m=self.submerged_m + run_m if submerged else 0.0,
            interval_s=max(latest_s, (self.interval_s + latest_s) / 2),
        )

    def jumped_to(self, frame: LocalFrame, fix: Nav, elapsed_s: float) -> "Navigation":
        return self._replace(
            fix=fix,
            clock_s=self.clock_s + elapsed_s,
            pose=self.compass.corrected(_pose(frame, fix)),
            depth_m=self.depth_m if fix.depth is None else fix.depth,
            history=_NO_HISTORY,
        )

    def clock_at(self, time: float) -> float:
        return self.clock_s + (time - self.fix.time)

    def overdue(self, time: float) -> bool:
        """Whether the fixes have stopped."""
        return time - self.fix.time > max(BLIND_AFTER_FIXES * self.interval_s, BLIND_AFTER_S)

    def at_rest(self, speed_mps: float) -> bool:
        """Whether it has all but stopped, over the last few seconds."""
        earlier = np.searchsorted(self.history[:, CLOCK], self.clock_s - REST_S, "right")
        if not earlier:
            return abs(self.fix.speed or 0.0) < REST_SHARE * speed_mps
        elapsed_s, east_m, north_m, *_ = self.row() - self.history[earlier - 1]
        return bool(np.hypot(east_m, north_m) < REST_SHARE * speed_mps * elapsed_s)

    def row(self) -> Array:
        (position_m, yaw_rad), fix = self.pose, self.fix
        attitude_rad = math.radians(fix.pitch or 0.0), math.radians(fix.roll or 0.0)
        return np.array([self.clock_s, *position_m, yaw_rad, self.depth_m, *attitude_rad])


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
