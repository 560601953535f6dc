"""The tracking mission as a pure step: `(state, event) -> (state, reply)`."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from seahelm.core.chart import Chart
from seahelm.core.messages import Command, Event, Hold, Nav, Range, Reply, Status
from seahelm.core.motion import Pose
from seahelm.core.plane import length
from seahelm.guidance import navigation as fixes
from seahelm.guidance.contact import Contact, Follower, sounding
from seahelm.guidance.helm import Helm, decision_due, screened, stand_off, way_round
from seahelm.guidance.navigation import Doubt, Navigation
from seahelm.guidance.safety import SafetyLayer
from seahelm.guidance.search import is_lost, search_turn_rad
from seahelm.guidance.settings import TrackSettings
from seahelm.tracking.estimators import Belief, Ping, named_estimator
from seahelm.tracking.pilots.interface import Pilot, View, waypoint_m

PINGS_TO_CONFIRM_ACCURACY = 5
RECKONING_ERROR_SHARE = 0.3
CLOCK_TOLERANCE_S = 1e-3


class Voyage(NamedTuple):
    """All that guidance remembers once it has a first fix. `reply` is the last one given."""

    navigation: Navigation
    safety: SafetyLayer
    contact: Contact
    helm: Helm = Helm()
    reply: Reply = Reply("waiting", [], None, [])
    clock_s: float = 0.0
    pinged_s: float = -np.inf
    ranged_s: float = -np.inf
    accurate_pings: int = 0
    doubt: Doubt | None = None


class Tracker:
    """Guidance for one mission. It owns no clock, socket or file. The first state is None."""

    def __init__(self, settings: TrackSettings, chart: Chart, pilot: Pilot) -> None:
        self._settings, self._chart, self._pilot = settings, chart, pilot
        self._mission = settings.mission()
        estimator = named_estimator(settings.estimator, settings.smoothing)
        self._follower = Follower(settings.target, self._mission, estimator, settings.seed)

    def step(self, state: Voyage | None, event: Event) -> tuple[Voyage | None, Reply]:
        if isinstance(event, Nav):
            return self._take_fix(state, event)
        if state is None:
            return state, self.refuse(state, "a range came before the first fix")
        return self._take_range(state, event)

    def refuse(self, state: Voyage | None, error: str) -> Reply:
        """The reply to a line that cannot be used."""
        last = state.reply if state else Reply("waiting", [], None, [])
        return replace(last, ping=[], command=None, sounding=None, error=error)

    def _take_fix(self, state: Voyage | None, fix: Nav) -> tuple[Voyage, Reply]:
        if state is None:
            state = self._begin(fix)
        elif error := self._objection(state, fix):
            doubt = fixes.deepen(self._mission, state.doubt, fix)
            if doubt.fixes < fixes.FIXES_TO_CONFIRM:
                return state._replace(doubt=doubt), self.refuse(state, error)
            state = state._replace(navigation=fixes.rejoin(state.navigation, fix, state.clock_s))
        else:
            navigation = fixes.navigate(self._mission, state.navigation, fix, state.helm.under_way)
            state = state._replace(navigation=navigation)
        if length(state.navigation.pose.position_m) > fixes.FRAME_RADIUS_M:
            state = self._begin(fix)

        clock_s = state.navigation.clock_s
        state = state._replace(clock_s=clock_s, doubt=None)
        belief = self._follower.belief(state.contact, clock_s)
        state, reply = self._steer(state, state.navigation.pose, belief, pinged=False)
        waited_s = clock_s - state.pinged_s + CLOCK_TOLERANCE_S
        if reply.state == "done" or waited_s < self._settings.ping_interval:
            return state, reply
        return state._replace(pinged_s=clock_s), replace(reply, ping=[self._settings.target])

    def _take_range(self, state: Voyage, event: Range) -> tuple[Voyage, Reply]:
        navigation, clock_s = state.navigation, state.navigation.clock_at(event.time)
        if error := self._range_objection(state, event, clock_s):
            return state, self.refuse(state, error)
        state = state._replace(clock_s=clock_s, ranged_s=clock_s)
        age_s = clock_s - navigation.clock_s
        if age_s > max(3 * navigation.interval_s, self._settings.ping_interval, 5.0):
            belief = self._follower.belief(state.contact, clock_s)
            return self._hold(state, belief, "holding", "the fixes have stopped")

        pose = fixes.reckon(self._mission, navigation, clock_s, state.helm.under_way)
        ping = Ping(
            pose.position_m,
            np.float64(navigation.depth_m),
            np.float64(event.range or 0.0),
            np.bool_(event.range is not None),
            np.float64(RECKONING_ERROR_SHARE * self._settings.speed * age_s) ** 2,
        )
        contact, kept = self._follower.hear(state.contact, ping, clock_s)
        state, belief = state._replace(contact=contact), self._follower.belief(contact, clock_s)
        if belief is None or not ping.heard:
            return self._steer(state, pose, belief, pinged=True)
        state, reply = self._steer(
            self._count_accurate(state, belief, kept), pose, belief, pinged=True
        )
        return state, replace(reply, sounding=sounding(ping, kept, belief, navigation.frame))

    def _begin(self, fix: Nav) -> Voyage:
        navigation = fixes.first_navigation(self._mission, fix)
        settings = self._settings
        safety = SafetyLayer(self._chart, navigation.frame, settings.speed, settings.turn_radius)
        return Voyage(navigation, safety, self._follower.start())

    def _objection(self, state: Voyage, fix: Nav) -> str | None:
        early_s = state.clock_s - state.navigation.clock_at(fix.time)
        if early_s > 0:
            return f"time went back by {early_s:g} s"
        return fixes.objection(self._mission, state.navigation.fix, fix)

    def _range_objection(self, state: Voyage, event: Range, clock_s: float) -> str | None:
        if str(event.target) != self._settings.target:
            return f"this mission tracks target {self._settings.target!r}, not {event.target!r}"
        if clock_s < state.clock_s:
            return f"time went back by {state.clock_s - clock_s:g} s"
        if clock_s == state.ranged_s:
            return "this range repeats the time of the last"
        return None

    def _count_accurate(self, state: Voyage, belief: Belief, kept: bool) -> Voyage:
        wanted_m = self._settings.accuracy
        if wanted_m is None or state.accurate_pings >= PINGS_TO_CONFIRM_ACCURACY:
            return state
        accurate = self._follower.describe(belief, state.navigation.frame).accuracy <= wanted_m
        return state._replace(accurate_pings=state.accurate_pings + kept if accurate else 0)

    def _steer(
        self, state: Voyage, pose: Pose, belief: Belief | None, pinged: bool
    ) -> tuple[Voyage, Reply]:
        navigation, contact, helm = state.navigation, state.contact, state.helm
        silence_s = state.clock_s - contact.heard_s
        if state.accurate_pings >= PINGS_TO_CONFIRM_ACCURACY:
            return self._hold(state, belief, "done", "the wanted accuracy is reached")
        if silence_s > self._settings.hold_after_s():
            return self._hold(state, belief, "holding", "the target has been silent for too long")

        lost = is_lost(contact, silence_s, self._settings.ping_interval)
        status: Status = "searching" if lost else "tracking"
        view = View(
            self._mission,
            pose,
            np.float64(navigation.depth_m),
            navigation.current.velocity_mps,
            belief or self._follower.stated_belief(),
            np.float64(contact.range_m),
            np.float64(contact.misses),
        )
        if decision_due(helm, view, navigation.odometer_m, state.clock_s, pinged):
            if lost:
                turn_rad, memory = search_turn_rad(view, contact, silence_s), None
            else:
                turn_rad, memory = self._pilot.decide(view, helm.pilot_memory)
            if not np.isfinite(turn_rad):
                return self._hold(state, belief, "holding", "the pilot gave no usable turn")
            wanted_m = waypoint_m(self._mission, view.lengths.stride_m, pose, turn_rad)
            if belief:
                wanted_m = way_round(state.safety, view, wanted_m)
            helm = Helm(wanted_m, state.clock_s, navigation.odometer_m, helm.command, memory)
            state = state._replace(helm=helm)
        if helm.wanted_m is None:
            if helm.command:
                return self._hold(state, belief, "holding", state.reply.reason)
            return self._answer(state, belief, status, None)

        keep_out = stand_off(view, self._settings.stand_off) if belief else None
        command = screened(helm, state.safety, navigation, view, keep_out)
        if isinstance(command, Hold):
            return self._answer(state, belief, "holding", command, "no way ahead is safe")
        return self._answer(state, belief, status, command)

    def _hold(
        self, state: Voyage, belief: Belief | None, status: Status, reason: str | None
    ) -> tuple[Voyage, Reply]:
        state = state._replace(helm=state.helm._replace(wanted_m=None))
        return self._answer(state, belief, status, Hold(), reason)

    def _answer(
        self,
        state: Voyage,
        belief: Belief | None,
        status: Status,
        command: Command | None,
        reason: str | None = None,
    ) -> tuple[Voyage, Reply]:
        """A command goes out only when it changes."""
        targets = [self._follower.describe(belief, state.navigation.frame)] if belief else []
        news = None if command == state.helm.command else command
        reply = Reply(status, [], news, targets, reason=reason)
        return state._replace(helm=state.helm._replace(command=command), reply=reply), reply
