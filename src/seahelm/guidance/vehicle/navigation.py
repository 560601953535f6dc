"""Where the vehicle is and what time it is, from fixes that cannot all be believed."""

from typing import NamedTuple

import numpy as np

from seahelm.core.geodesy import LocalFrame, apart_m
from seahelm.core.messages import Nav
from seahelm.core.plane import length, unit
from seahelm.estimation.current.local import Current, forget_current, observe_current
from seahelm.models.motion import Pose

JUMP_FLOOR_M = 15.0
JUMP_SPEED_FLOOR_MPS = 3.0
LONGEST_GAP_S = 30 * 86_400.0
FIXES_TO_CONFIRM = 10
"""So many refused fixes in a row, agreeing with each other, mean that the jump was real."""
BLIND_AFTER_S = 3.0
BLIND_AFTER_FIXES = 3
FRAME_RADIUS_M = 1_000_000.0
TRAIL_SPACING_S = 0.2
TRAIL_LENGTH = 512


class VehicleParams(NamedTuple):
    """`interval_s` is the time between fixes that is assumed until some have come."""

    speed_mps: float
    turn_radius_m: float
    interval_s: float


class Footprint(NamedTuple):
    clock_s: float
    pose: Pose
    depth_m: float


class Navigation(NamedTuple):
    """`clock_s` counts from the start and never steps, whatever the events' clock does."""

    frame: LocalFrame
    fix: Nav
    clock_s: float
    pose: Pose
    depth_m: float
    current: Current
    odometer_m: float
    interval_s: float
    """The usual time between fixes, erring long."""
    trail: tuple[Footprint, ...] = ()
    """Earlier fixes, oldest first, for ranges that are reported late."""

    def clock_at(self, time: float) -> float:
        return self.clock_s + (time - self.fix.time)

    def overdue(self, time: float) -> bool:
        """Whether the fixes have stopped."""
        return time - self.fix.time > max(BLIND_AFTER_FIXES * self.interval_s, BLIND_AFTER_S)

    def footprint(self) -> Footprint:
        return Footprint(self.clock_s, self.pose, self.depth_m)


class RejectedFixes(NamedTuple):
    """The latest of a run of refused fixes that agree with each other."""

    fix: Nav
    fixes: int


def first_navigation(
    params: VehicleParams, frame: LocalFrame, fix: Nav, clock_s: float = 0.0
) -> Navigation:
    pose = _pose(frame, fix)
    current = Current.unknown(pose.position_m)
    return Navigation(frame, fix, clock_s, pose, fix.depth or 0.0, current, 0.0, params.interval_s)


def gate_fix(params: VehicleParams, before: Nav, fix: Nav) -> str | None:
    """Why one fix cannot follow another, or None if it can."""
    elapsed_s = fix.time - before.time
    if elapsed_s == 0:
        return "this fix repeats the time of the last"
    if elapsed_s < 0:
        return f"time went back by {-elapsed_s:g} s"
    if elapsed_s > LONGEST_GAP_S:
        return f"time jumped forward by {elapsed_s:g} s"
    moved_m = apart_m((before.lat, before.lon), (fix.lat, fix.lon))
    if moved_m > JUMP_FLOOR_M + (2 * params.speed_mps + JUMP_SPEED_FLOOR_MPS) * elapsed_s:
        return f"the position jumped {moved_m:.0f} m in {elapsed_s:g} s"
    return None


def count_rejection(
    params: VehicleParams, rejected: RejectedFixes | None, fix: Nav
) -> RejectedFixes:
    agrees = rejected is not None and gate_fix(params, rejected.fix, fix) is None
    return RejectedFixes(fix, rejected.fixes + 1 if rejected and agrees else 1)


def navigate(params: VehicleParams, before: Navigation, fix: Nav, under_way: bool) -> Navigation:
    """Take a fix that follows from the last."""
    elapsed_s = fix.time - before.fix.time
    pose = _pose(before.frame, fix)
    # Over a long gap the vehicle may have gone round in circles, and dead reckoning says nothing.
    reckonable = elapsed_s < max(2 * params.interval_s, params.turn_radius_m / params.speed_mps)
    if under_way and reckonable:
        current = observe_current(
            before.current, before.pose, pose, elapsed_s, params.speed_mps, params.turn_radius_m
        )
    else:
        current = forget_current(before.current, elapsed_s)
    latest_s = min(elapsed_s, 3 * before.interval_s)
    return _moved(before, fix, pose, elapsed_s)._replace(
        current=current,
        trail=_extended_trail(before),
        odometer_m=before.odometer_m + length(pose.position_m - before.pose.position_m),
        interval_s=max(latest_s, (before.interval_s + latest_s) / 2),
    )


def rejoin(before: Navigation, fix: Nav, now_s: float) -> Navigation:
    """Take a fix after a confirmed jump of position or time. `now_s` is the latest event's."""
    elapsed_s = fix.time - before.fix.time
    if not now_s - before.clock_s <= elapsed_s <= LONGEST_GAP_S:
        elapsed_s = now_s - before.clock_s + FIXES_TO_CONFIRM * before.interval_s
    return _moved(before, fix, _pose(before.frame, fix), elapsed_s)._replace(trail=())


def reckon(speed_mps: float, navigation: Navigation, clock_s: float, under_way: bool) -> Pose:
    """The pose some time after the last fix."""
    position_m, yaw_rad = navigation.pose
    velocity_mps = speed_mps * unit(yaw_rad) + navigation.current.velocity_mps
    return Pose(position_m + under_way * velocity_mps * (clock_s - navigation.clock_s), yaw_rad)


def _extended_trail(navigation: Navigation) -> tuple[Footprint, ...]:
    trail = navigation.trail
    if trail and navigation.clock_s - trail[-1].clock_s < TRAIL_SPACING_S:
        return trail
    return (*trail[1 - TRAIL_LENGTH :], navigation.footprint())


def _moved(before: Navigation, fix: Nav, pose: Pose, elapsed_s: float) -> Navigation:
    depth_m = before.depth_m if fix.depth is None else fix.depth
    return before._replace(fix=fix, clock_s=before.clock_s + elapsed_s, pose=pose, depth_m=depth_m)


def _pose(frame: LocalFrame, fix: Nav) -> Pose:
    yaw_rad = frame.to_yaw_rad(fix.heading, fix.lat, fix.lon)
    return Pose(frame.to_local(fix.lat, fix.lon), np.float64(yaw_rad))
