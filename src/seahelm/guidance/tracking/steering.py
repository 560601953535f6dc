"""From what is known to a reply: wait, hold, search, or follow the pilot."""

import math
from dataclasses import dataclass

import numpy as np

from seahelm.core.messages import Command, Hold, Reply, Status
from seahelm.estimation.filters import Belief
from seahelm.guidance.safety import NO_SAFE_WAY
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking.helm import (
    CommandState,
    decision_due,
    screened,
    stand_off,
    way_round,
    when_obeyed,
)
from seahelm.guidance.tracking.search import is_lost, search_turn_rad
from seahelm.guidance.tracking.state import TrackingState
from seahelm.guidance.tracking.track import TrackFilter
from seahelm.models.motion import Pose
from seahelm.pilots.interface import Decision, Pilot, PilotInput, waypoint_m


@dataclass(frozen=True)
class WaypointController:
    settings: TrackSettings
    track_filter: TrackFilter
    pilot: Pilot

    def steer(
        self, state: TrackingState, pose: Pose, belief: Belief | None, pinged: bool
    ) -> tuple[TrackingState, Reply]:
        if reason := state.supervisor.withdrawn or self._reason_to_hold(state):
            return self.hold(state, belief, reason)

        navigation, track, helm = state.navigation, state.track, state.helm
        lost = is_lost(track, state.silence_s, self.settings.ping_interval)
        status: Status = "searching" if lost else "tracking"
        view = self._view(state, pose, belief)
        if decision_due(helm, view, navigation.odometer_m, state.clock_s, pinged):
            decision = self._decide(state, view, lost)
            if isinstance(decision, str):
                return self.hold(state, belief, decision)
            wanted_m = waypoint_m(view.mission, view.lengths.stride_m, pose, decision.turn_rad)
            if belief:
                wanted_m = way_round(state.safety, view, wanted_m)
            helm = CommandState(
                wanted_m, state.clock_s, navigation.odometer_m, helm.command, decision.memory
            )
            state = state._replace(helm=helm)
        if helm.wanted_m is None:
            if helm.command:
                return self.hold(state, belief, state.reply.reason)
            return self._answer(state, belief, status, None)

        keep_out = stand_off(view, self.settings.stand_off) if belief else None
        view = when_obeyed(helm, navigation, view, self.settings.latency)
        command = screened(helm, state.safety, navigation, view, keep_out)
        if isinstance(command, Hold):
            return self._answer(state, belief, "holding", command, NO_SAFE_WAY)
        return self._answer(state, belief, status, command)

    def carry_on(self, state: TrackingState, belief: Belief | None) -> tuple[TrackingState, Reply]:
        """With no new fix to steer by, the standing command stays unless it may not."""
        if reason := state.supervisor.withdrawn or self._reason_to_hold(state):
            return self.hold(state, belief, reason)
        last = state.reply
        reason = last.reason if last.state == "holding" else None
        return self._answer(state, belief, last.state, state.helm.command, reason)

    def hold(
        self, state: TrackingState, belief: Belief | None, reason: str | None
    ) -> tuple[TrackingState, Reply]:
        """Without leave to steer, not even a hold is sent."""
        state = state._replace(helm=state.helm._replace(wanted_m=None))
        if withdrawn := state.supervisor.withdrawn:
            return self._answer(state, belief, "done" if state.done else "waiting", None, withdrawn)
        return self._answer(state, belief, "done" if state.done else "holding", Hold(), reason)

    def _reason_to_hold(self, state: TrackingState) -> str | None:
        if state.done:
            return "the wanted accuracy is reached"
        if reason := state.supervisor.reason_to_hold():
            return reason
        if state.silence_s > self.settings.hold_after_s():
            return "the target has been silent for too long"
        return None

    def _view(self, state: TrackingState, pose: Pose, belief: Belief | None) -> PilotInput:
        return PilotInput(
            self.track_filter.mission,
            pose,
            np.float64(state.navigation.depth_m + self.settings.lever_down),
            state.navigation.current.velocity_mps,
            belief or self.track_filter.stated_belief(),
            np.float64(state.track.range_m),
            np.float64(state.track.misses),
        )

    def _decide(self, state: TrackingState, view: PilotInput, lost: bool) -> Decision | str:
        """A decision, or why there is none."""
        if lost:
            return Decision(search_turn_rad(view, state.track, state.silence_s))
        try:
            turn_rad, memory = self.pilot.decide(view, state.helm.pilot_memory)
            usable = math.isfinite(turn_rad)
        except Exception as error:  # a pilot may be anybody's code, and the boat must be held
            return f"the pilot failed: {error!r}"
        return Decision(turn_rad, memory) if usable else "the pilot gave no usable turn"

    def _answer(
        self,
        state: TrackingState,
        belief: Belief | None,
        status: Status,
        command: Command | None,
        reason: str | None = None,
    ) -> tuple[TrackingState, Reply]:
        """A command goes out only when it changes."""
        targets = [self.track_filter.describe(belief, state.navigation.frame)] if belief else []
        news = None if command == state.helm.command else command
        reply = Reply(status, [], news, targets, reason=reason)
        return state._replace(helm=state.helm._replace(command=command), reply=reply), reply
