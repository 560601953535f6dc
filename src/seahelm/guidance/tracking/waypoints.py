"""From what is known of the target to a setpoint: search for it, or follow the pilot."""

import math
from dataclasses import dataclass

import numpy as np

from seahelm.core.arrays import Vector
from seahelm.core.ellipse import accuracy_m
from seahelm.core.messages import Status
from seahelm.guidance.safety import KeepOut, SafetyLayer
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking.search import is_lost, near_m, search_turn_rad
from seahelm.guidance.tracking.state import Steering, TrackingState
from seahelm.guidance.tracking.track import TrackFilter
from seahelm.guidance.vehicle.mission import Setpoint
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.pilots.interface import Decision, Pilot, PilotInput, waypoint_m

TIME_OUT_STRIDES = 3
CLEARANCE_M = 3.0
"""The least slant distance from the target, where the operator states no stand-off."""


@dataclass(frozen=True)
class WaypointController:
    settings: TrackSettings
    track_filter: TrackFilter
    pilot: Pilot

    def steer(
        self, state: TrackingState, own: Ownship, pinged: bool
    ) -> tuple[TrackingState, Setpoint]:
        silence_s = state.silence_s(own.clock_s)
        lost = is_lost(state.track, silence_s, self.settings.ping_interval)
        status: Status = "searching" if lost else "tracking"
        view = self._view(state, own)
        if _decision_due(state.steering, view, own, pinged):
            rough_m = None if state.track.heard else near_m(self.settings, own)
            decision = (
                Decision(search_turn_rad(view, state.track, silence_s, rough_m))
                if lost
                else self._ask_pilot(view, state.steering)
            )
            if isinstance(decision, str):
                return state.holding(decision), Setpoint("holding", reason=decision)
            wanted_m = waypoint_m(view.mission, view.lengths.stride_m, view.pose, decision.turn_rad)
            if (target_m := state.belief.position_m if state.belief else rough_m) is not None:
                wanted_m = _way_round(own.waters.safety, view, wanted_m, target_m)
            decided = own.clock_s, own.navigation.odometer_m
            state = state._replace(steering=Steering(complex(*wanted_m), *decided, decision.memory))
        if state.steering.wanted_m is not None:
            stand_off = _stand_off(view, self.settings.stand_off) if state.belief else None
            return state, Setpoint(status, state.steering.wanted_m, stand_off=stand_off)
        if own.vehicle.command is None:
            return state, Setpoint(status, carry_on=True)
        return state, Setpoint("holding", reason=state.steering.fault or own.vehicle.reply.reason)

    def _view(self, state: TrackingState, own: Ownship) -> PilotInput:
        return PilotInput(
            self.track_filter.mission,
            own.pose,
            np.float64(own.navigation.depth_m + self.settings.lever_down),
            own.navigation.current.velocity_mps,
            state.belief or self.track_filter.stated_belief(),
            np.float64(state.track.range_m),
            np.float64(state.track.misses),
        )

    def _ask_pilot(self, view: PilotInput, steering: Steering) -> Decision | str:
        """A decision, or why there is none."""
        try:
            turn_rad, memory = self.pilot.decide(view, steering.pilot_memory)
            usable = math.isfinite(turn_rad)
        except Exception as error:  # a pilot may be anybody's code, and the boat must be held
            return f"the pilot failed: {error!r}"
        return Decision(turn_rad, memory) if usable else "the pilot gave no usable turn"


def _decision_due(steering: Steering, view: PilotInput, own: Ownship, pinged: bool) -> bool:
    """Decisions come a stride apart, rounded to the nearest ping so as to use its range."""
    mission, stride_m = view.mission, view.lengths.stride_m
    travelled_m = own.navigation.odometer_m - steering.decided_at_m
    if pinged:
        ping_spacing_m = mission.speed_mps * mission.ping_interval_s
        if steering.wanted_m is None or travelled_m + 2 / 3 * ping_spacing_m >= stride_m:
            return True
    stalled = own.clock_s - steering.decided_s >= TIME_OUT_STRIDES * stride_m / mission.speed_mps
    return bool(stalled or travelled_m >= 1.7 * stride_m)


def _way_round(safety: SafetyLayer, view: PilotInput, wanted_m: Vector, target_m: Vector) -> Vector:
    """The pilot's waypoint or, if land hides a distant target, the target itself.

    Pilots see no chart and steer only a short way ahead, so they would circle in any bay that lay
    across their course. Given the destination, the safety layer finds the way out.
    """
    here_m = view.pose.position_m
    far_m = 4 * view.lengths.unit_m + accuracy_m(view.belief.position_covariance_m2)
    hidden = math.dist(here_m, target_m) > far_m and not safety.in_sight(here_m, target_m)
    return target_m if hidden and safety.contains(target_m) else wanted_m


def _stand_off(view: PilotInput, stand_off_m: float | None) -> KeepOut | None:
    """The circle to stay out of. There is none while the estimate is too vague to have one."""
    if stand_off_m is None:
        stand_off_m = math.sqrt(max(CLEARANCE_M**2 - view.lengths.vertical_m**2, 0.0))
    error_m = float(accuracy_m(view.belief.position_covariance_m2))
    if stand_off_m == 0 or error_m > 2 * max(stand_off_m, view.mission.turn_radius_m):
        return None
    ahead_s = view.lengths.stride_m / view.mission.speed_mps
    approach_m = float(np.hypot(*view.belief.velocity_mps)) * ahead_s
    return KeepOut(view.belief.position_m, stand_off_m + min(error_m, stand_off_m) + approach_m)
