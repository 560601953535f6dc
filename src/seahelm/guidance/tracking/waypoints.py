"""From what is known of the targets to a setpoint: search for one, or follow the pilot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from seahelm.core.arrays import Vector
from seahelm.core.ellipse import accuracy_m
from seahelm.core.messages import Status
from seahelm.guidance.safety import KeepOut, SafetyLayer
from seahelm.guidance.tracking import search
from seahelm.guidance.tracking.backlog import DECIDING_EFFORT, effort_allowed
from seahelm.guidance.tracking.fleet_view import fleet_view, target_view
from seahelm.guidance.tracking.state import Steering, TrackingState
from seahelm.guidance.tracking.target import TargetModel
from seahelm.guidance.vehicle.mission import Setpoint
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.pilots.fleet.interface import FleetPilot
from seahelm.pilots.interface import Pilot, PilotInput, waypoint_m

TIME_OUT_STRIDES = 3
CLEARANCE_M = 3.0
"""The least slant distance from the target, where the operator states no stand-off."""
SPARE_GAIN = 1.5
"""A vehicle that does less than this for each moving target can be spared to search."""


class Choice(NamedTuple):
    """A turn, and the number of the target that it is mainly for."""

    turn_rad: float
    target: int
    memory: Any = None
    plan_mps: complex = 0j


@dataclass(frozen=True)
class WaypointController:
    """There is no `fleet_pilot` for one vehicle with one target."""

    models: Sequence[TargetModel]
    pilot: Pilot
    fleet_pilot: FleetPilot | None

    def steer(
        self, state: TrackingState, own: Ownship, sought: Sequence[int]
    ) -> tuple[TrackingState, Setpoint]:
        """For the targets with these numbers."""
        lost = [n for n in sought if search.is_lost(self.models[n], state.targets[n], own)]
        steering = state.vehicles[own.number].steering
        view = self._view(state, own, steering.target)
        due = steering.deferred or _decision_due(steering, view, own, pinged=state.closes)
        is_busy = self.fleet_pilot and state.effort + DECIDING_EFFORT > effort_allowed(own)
        if due and is_busy and steering.wanted_m is not None and not steering.deferred:
            state = state.with_vehicle(own.number, steering=steering._replace(deferred=True))
        elif due:
            try:
                choice = self._choose(state, own, [n for n in sought if n not in lost], lost)
                fault = None if math.isfinite(choice.turn_rad) else "the pilot gave no usable turn"
            except Exception as error:  # a pilot may be anybody's code, and the boat must be held
                fault = f"the pilot failed: {error!r}"
            if fault:
                return state.holding(own.number, fault), Setpoint("holding", reason=fault)
            view = self._view(state, own, choice.target)
            steering = self._steering(state, own, view, choice)
            state = state.with_vehicle(own.number, steering=steering)
        target = state.targets[steering.target]
        status: Status = "searching" if steering.target in lost or not target.belief else "tracking"
        if steering.wanted_m is not None:
            stand_offs = tuple(
                filter(None, (self._stand_off(state, own, n) for n in range(len(self.models))))
            )
            return state, Setpoint(status, steering.wanted_m, stand_offs=stand_offs)
        if own.vehicle.command is None:
            return state, Setpoint(status, carry_on=True)
        return state, Setpoint("holding", reason=steering.fault or own.vehicle.reply.reason)

    def _view(self, state: TrackingState, own: Ownship, number: int) -> PilotInput:
        return target_view(self.models[number], state.targets[number], own)

    def _choose(
        self, state: TrackingState, own: Ownship, followed: Sequence[int], lost: Sequence[int]
    ) -> Choice:
        memory = state.vehicles[own.number].steering.pilot_memory
        if not followed:
            return self._search(state, own, lost)
        if not self.fleet_pilot:
            turn_rad, memory = self.pilot.decide(self._view(state, own, 0), memory)
            return Choice(turn_rad, 0, memory)
        followed = search.unfinished_first(self.models, state.targets, own, followed)
        view = fleet_view(self.models, state, own, followed)
        decision = self.fleet_pilot.decide(view, memory)
        moving = [state.targets[n].may_stray for n in followed]
        if lost and (decision.gains * moving).max() < SPARE_GAIN:
            return self._search(state, own, lost)
        target = followed[int(decision.gains.argmax())]
        return Choice(decision.turn_rad, target, decision.memory, complex(*decision.velocity_mps))

    def _search(self, state: TrackingState, own: Ownship, lost: Sequence[int]) -> Choice:
        """For the nearest. Teammates are told that the vehicle is on its way there."""
        ways_m = {
            n: complex(*search.expected_m(self.models[n], state.targets[n], own)) - own.position_m
            for n in lost
        }
        number = min(lost, key=lambda n: abs(ways_m[n]))
        model, target, way_m = self.models[number], state.targets[number], ways_m[number]
        turn_rad = search.search_turn_rad(self._view(state, own, number), model, target, own)
        plan_mps = own.settings.speed * way_m / max(abs(way_m), model.settings.max_range)
        return Choice(turn_rad, number, plan_mps=plan_mps)

    def _steering(
        self, state: TrackingState, own: Ownship, view: PilotInput, choice: Choice
    ) -> Steering:
        model, target = self.models[choice.target], state.targets[choice.target]
        wanted_m = waypoint_m(
            view.mission, view.lengths.stride_m, view.pose, np.float64(choice.turn_rad)
        )
        if target.belief or model.settings.near:
            wanted_m = _way_round(
                own.waters.safety, view, wanted_m, search.expected_m(model, target, own)
            )
        decided = own.vehicle.clock_s, own.navigation.odometer_m
        return Steering(
            complex(*wanted_m), *decided, choice.memory, None, choice.plan_mps, choice.target
        )

    def _stand_off(self, state: TrackingState, own: Ownship, number: int) -> KeepOut | None:
        """The circle to stay out of. There is none while the estimate is too vague to have one."""
        settings, belief = self.models[number].settings, state.targets[number].belief
        if not belief:
            return None
        if (stand_off_m := settings.stand_off) is None:
            vertical_m = belief.depth_m - own.navigation.depth_m - settings.lever_down
            stand_off_m = math.sqrt(max(CLEARANCE_M**2 - vertical_m**2, 0.0))
        if stand_off_m == 0:
            return None
        view, error_m = (
            self._view(state, own, number),
            float(accuracy_m(belief.position_covariance_m2)),
        )
        if error_m > 2 * max(stand_off_m, view.mission.turn_radius_m):
            return None
        ahead_s = view.lengths.stride_m / view.mission.speed_mps
        approach_m = float(np.hypot(*belief.velocity_mps)) * ahead_s
        return KeepOut(belief.position_m, stand_off_m + min(error_m, stand_off_m) + approach_m)


def _decision_due(steering: Steering, view: PilotInput, own: Ownship, pinged: bool) -> bool:
    """Decisions come a stride apart, rounded to the nearest ping so as to use its range."""
    mission, stride_m = view.mission, view.lengths.stride_m
    travelled_m = own.navigation.odometer_m - steering.decided_at_m
    if pinged:
        ping_spacing_m = mission.speed_mps * mission.ping_interval_s
        if steering.wanted_m is None or travelled_m + 2 / 3 * ping_spacing_m >= stride_m:
            return True
    stalled = (
        own.vehicle.clock_s - steering.decided_s >= TIME_OUT_STRIDES * stride_m / mission.speed_mps
    )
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
