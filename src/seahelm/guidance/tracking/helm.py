"""When to decide, and what to command. Every waypoint leaves through the safety layer here."""

import math
from typing import Any, NamedTuple

import numpy as np

from seahelm.core.arrays import Vector
from seahelm.core.ellipse import accuracy_m
from seahelm.core.messages import Command, Hold, Waypoint
from seahelm.guidance.safety import KeepOut, SafetyLayer, Situation
from seahelm.guidance.vehicle.navigation import Navigation
from seahelm.models.motion import chase
from seahelm.pilots.interface import PilotInput

TIME_OUT_STRIDES = 3
CLEARANCE_M = 3.0
"""The least slant distance from the target, where the operator states no stand-off."""


class CommandState(NamedTuple):
    """`wanted_m` is the pilot's standing waypoint, and `command` the last one sent."""

    wanted_m: Vector | None = None
    decided_s: float = 0.0
    decided_at_m: float = 0.0
    command: Command | None = None
    pilot_memory: Any = None

    @property
    def under_way(self) -> bool:
        return isinstance(self.command, Waypoint)


def decision_due(
    helm: CommandState, view: PilotInput, odometer_m: float, clock_s: float, pinged: bool
) -> bool:
    """Decisions come a stride apart, rounded to the nearest ping so as to use its range."""
    mission, stride_m = view.mission, view.lengths.stride_m
    travelled_m = odometer_m - helm.decided_at_m
    if pinged:
        ping_spacing_m = mission.speed_mps * mission.ping_interval_s
        if helm.wanted_m is None or travelled_m + 2 / 3 * ping_spacing_m >= stride_m:
            return True
    stalled = clock_s - helm.decided_s >= TIME_OUT_STRIDES * stride_m / mission.speed_mps
    return bool(stalled or travelled_m >= 1.7 * stride_m)


def way_round(safety: SafetyLayer, view: PilotInput, wanted_m: Vector) -> Vector:
    """The pilot's waypoint or, if land hides a distant target, the target itself.

    Pilots see no chart and steer only a short way ahead, so they would circle in any bay that lay
    across their course. Given the destination, the safety layer finds the way out.
    """
    here_m, target_m = view.pose.position_m, view.belief.position_m
    far_m = 4 * view.lengths.unit_m + accuracy_m(view.belief.position_covariance_m2)
    hidden = math.dist(here_m, target_m) > far_m and not safety.in_sight(here_m, target_m)
    return target_m if hidden and safety.contains(target_m) else wanted_m


def stand_off(view: PilotInput, stand_off_m: float | None) -> KeepOut | None:
    """The circle to stay out of. There is none while the estimate is too vague to have one."""
    if stand_off_m is None:
        stand_off_m = math.sqrt(max(CLEARANCE_M**2 - view.lengths.vertical_m**2, 0.0))
    doubt_m = float(accuracy_m(view.belief.position_covariance_m2))
    if stand_off_m == 0 or doubt_m > 2 * max(stand_off_m, view.mission.turn_radius_m):
        return None
    ahead_s = view.lengths.stride_m / view.mission.speed_mps
    approach_m = float(np.hypot(*view.belief.velocity_mps)) * ahead_s
    return KeepOut(view.belief.position_m, stand_off_m + min(doubt_m, stand_off_m) + approach_m)


def when_obeyed(
    helm: CommandState, navigation: Navigation, view: PilotInput, latency_s: float | None
) -> PilotInput:
    """The view from where the last command will have led by the time that the next is obeyed."""
    if not (latency_s and isinstance(helm.command, Waypoint)):
        return view
    waypoint_m = navigation.frame.to_local(helm.command.lat, helm.command.lon)
    run_m, drift_m = view.mission.speed_mps * latency_s, view.current_mps * latency_s
    pose = chase(view.pose, waypoint_m, run_m, view.mission.turn_radius_m, drift_m)
    return view._replace(pose=pose)


def screened(
    helm: CommandState,
    safety: SafetyLayer,
    navigation: Navigation,
    view: PilotInput,
    keep_out: KeepOut | None,
) -> Command:
    """The standing waypoint or the nearest safe one to it, or a hold if there is none."""
    current_sd_mps = float(navigation.current.sd_mps(view.mission.speed_mps))
    situation = Situation(view.pose, view.current_mps, current_sd_mps, navigation.interval_s)
    safe_m = safety.screen(situation, helm.wanted_m, keep_out)
    return Hold() if safe_m is None else Waypoint(*map(float, navigation.frame.to_geodetic(safe_m)))
