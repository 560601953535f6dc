"""The tracking mission as a pure step: `(state, event) -> (state, reply)`."""

import math

import numpy as np
from msgspec.structs import replace

from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import (
    Event,
    Hold,
    Nav,
    Range,
    Reply,
    Restart,
    Signal,
    Stop,
    Tick,
    TrackEvent,
)
from seahelm.core.plane import length
from seahelm.estimation.filters import Belief, named_estimator
from seahelm.guidance.safety import SafetyLayer
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking.state import State, TrackingState
from seahelm.guidance.tracking.steering import WaypointController
from seahelm.guidance.tracking.track import Track, TrackFilter, sounding
from seahelm.guidance.tracking.transducer import ping_from, whereabouts
from seahelm.guidance.vehicle import navigation as fixes
from seahelm.guidance.vehicle.supervisor import Supervisor
from seahelm.pilots.interface import Pilot

CLOCK_TOLERANCE_S = 1e-3


class Tracker:
    """Guidance for one mission. It owns no clock, socket or file. The first state is None."""

    def __init__(self, settings: TrackSettings, chart: Chart, pilot: Pilot) -> None:
        self._settings, self._chart = settings, chart
        self._mission = settings.mission()
        self._craft = fixes.VehicleParams(
            settings.speed, settings.turn_radius, settings.ping_interval
        )
        estimator = named_estimator(settings.estimator, settings.smoothing)
        self._track_filter = TrackFilter(settings.target, self._mission, estimator, settings.seed)
        self._helmsman = WaypointController(settings, self._track_filter, pilot)

    def step(self, state: State, event: Event) -> tuple[State, Reply]:
        if not isinstance(event, TrackEvent):
            return state, self.refuse(state, "this event is not for a tracking mission")
        if not isinstance(state, TrackingState):
            return self._await_fix(state, event)
        try:
            if isinstance(event, Nav):
                return self._take_fix(state, event)
            if isinstance(event, Range):
                return self._take_range(state, event)
            return self._take_signal(state, event)
        except (FloatingPointError, np.linalg.LinAlgError):
            return self._start_estimate_afresh(state, event)

    def refuse(self, state: State, error: str) -> Reply:
        """The reply to a line that cannot be used."""
        last = state.reply if isinstance(state, TrackingState) else _waiting(state)
        return replace(last, ping=[], command=None, sounding=None, error=error)

    def _await_fix(self, state: Supervisor | None, event: TrackEvent) -> tuple[State, Reply]:
        supervisor = state or Supervisor()
        if isinstance(event, Nav):
            return self._steer_by_fix(self._begin(event, supervisor))
        if isinstance(event, Range):
            return state, self.refuse(state, "a range came before the first fix")
        supervisor = supervisor.told(event)
        if isinstance(event, Stop) and not supervisor.withdrawn:
            return supervisor, Reply("holding", [], Hold(), [], reason=supervisor.stopped)
        return supervisor, _waiting(supervisor)

    def _take_fix(self, state: TrackingState, fix: Nav) -> tuple[TrackingState, Reply]:
        if error := self._objection(state, fix):
            rejected = fixes.count_rejection(self._craft, state.rejected, fix)
            if rejected.fixes < fixes.FIXES_TO_CONFIRM and not state.supervisor.restarted:
                return state._replace(rejected=rejected), self.refuse(state, error)
            navigation = fixes.rejoin(state.navigation, fix, state.clock_s)
        else:
            navigation = fixes.navigate(self._craft, state.navigation, fix, state.helm.under_way)
        if length(navigation.pose.position_m) > fixes.FRAME_RADIUS_M:
            return self._steer_by_fix(self._begin(fix, state.supervisor))
        state = state._replace(navigation=navigation, clock_s=navigation.clock_s, rejected=None)
        return self._steer_by_fix(state.deciding_afresh() if state.supervisor.blind else state)

    def _steer_by_fix(self, state: TrackingState) -> tuple[TrackingState, Reply]:
        navigation, clock_s = state.navigation, state.clock_s
        supervisor = state.supervisor.fixed(navigation.fix, self._settings.reserve)
        belief = self._belief(state.track, clock_s)
        state, reply = self._helmsman.steer(
            state._replace(supervisor=supervisor), navigation.pose, belief, pinged=False
        )
        waited_s = clock_s - state.pinged_s + CLOCK_TOLERANCE_S
        if state.done or waited_s < self._settings.ping_interval:
            return state, reply
        return state._replace(pinged_s=clock_s), replace(reply, ping=[self._settings.target])

    def _take_range(self, state: TrackingState, event: Range) -> tuple[TrackingState, Reply]:
        navigation, under_way = state.navigation, state.helm.under_way
        clock_s = navigation.clock_at(event.time)
        ranged_s = clock_s - event.age
        if error := self._range_objection(state, event, clock_s):
            return state, self.refuse(state, error)
        vehicle = whereabouts(self._mission, navigation, ranged_s, under_way)
        longest_s = max(3 * navigation.interval_s, self._settings.ping_interval, 5.0)
        if state.supervisor.blind or clock_s - navigation.clock_s > longest_s:
            # The clock stays put, as it may be this range's time that is wrong.
            belief = self._belief(state.track, clock_s)
            return self._helmsman.hold(state, belief, "the fixes have stopped")
        if vehicle is None or vehicle.unfixed_s > longest_s:
            return state, self.refuse(state, "there is no fix near the time of this ping")

        ping = ping_from(self._settings, vehicle, event.range)
        track, kept = self._track_filter.update(state.track, ping, ranged_s)
        state = state._replace(track=track, clock_s=clock_s, ranged_s=ranged_s)
        then = self._belief(track, ranged_s)
        now = self._belief(track, clock_s) if event.age else then
        pose = fixes.reckon(self._mission.speed_mps, navigation, clock_s, under_way)
        if then is None or not ping.heard:
            return self._helmsman.steer(state, pose, now, pinged=True)
        state = self._count_accurate(state, then, kept)
        state, reply = self._helmsman.steer(state, pose, now, pinged=True)
        return state, replace(reply, sounding=sounding(ping, kept, then, navigation.frame))

    def _take_signal(self, state: TrackingState, signal: Signal) -> tuple[TrackingState, Reply]:
        """A signal is obeyed whatever its time, and never moves the clock."""
        navigation, supervisor = state.navigation, state.supervisor.told(signal)
        unfixed_s = min(signal.time - navigation.fix.time, fixes.LONGEST_GAP_S)
        if isinstance(signal, Tick) and navigation.overdue(signal.time):
            supervisor = supervisor._replace(blind=True)
        if state.supervisor.withdrawn and not supervisor.withdrawn:
            state = state.handed_control()
        belief = self._belief(state.track, max(state.clock_s, navigation.clock_s + unfixed_s))
        state = state._replace(supervisor=supervisor)
        if isinstance(signal, Restart):  # no link is open yet
            state, reply = self._helmsman.carry_on(state, belief)
            return state.with_nothing_sent(), replace(reply, command=None)
        if isinstance(signal, Stop):
            state = state.with_nothing_sent()
        return self._helmsman.carry_on(state, belief)

    def _start_estimate_afresh(
        self, state: TrackingState, event: TrackEvent
    ) -> tuple[TrackingState, Reply]:
        track = self._track_filter.start()._replace(
            estimate_s=state.clock_s,
            heard_s=state.clock_s,
            heard_from_m=state.navigation.pose.position_m,
        )
        supervisor = (
            state.supervisor if isinstance(event, Nav | Range) else state.supervisor.told(event)
        )
        state = state._replace(track=track, supervisor=supervisor, accurate_pings=0)
        return self._helmsman.hold(state, None, "the estimate broke down, and starts afresh")

    def _begin(self, fix: Nav, supervisor: Supervisor) -> TrackingState:
        navigation = fixes.first_navigation(self._craft, LocalFrame(fix.lat, fix.lon), fix)
        settings = self._settings
        safety = SafetyLayer(self._chart, navigation.frame, settings.speed, settings.turn_radius)
        return TrackingState(navigation, safety, self._track_filter.start(), supervisor)

    def _belief(self, track: Track, clock_s: float) -> Belief | None:
        belief = self._track_filter.belief(track, clock_s)
        if belief and not math.isfinite(
            belief.position_m.sum() + belief.covariance.sum() + belief.depth_m + belief.range_scale
        ):
            raise FloatingPointError
        return belief

    def _objection(self, state: TrackingState, fix: Nav) -> str | None:
        early_s = state.clock_s - state.navigation.clock_at(fix.time)
        if early_s > 0:
            return f"time went back by {early_s:g} s"
        return fixes.gate_fix(self._craft, state.navigation.fix, fix)

    def _range_objection(self, state: TrackingState, event: Range, clock_s: float) -> str | None:
        if str(event.target) != self._settings.target:
            return f"this mission tracks target {self._settings.target!r}, not {event.target!r}"
        if clock_s < state.clock_s:
            return f"time went back by {state.clock_s - clock_s:g} s"
        if clock_s - state.clock_s > fixes.LONGEST_GAP_S:
            return f"time jumped forward by {clock_s - state.clock_s:g} s"
        if clock_s - event.age == state.ranged_s:
            return "this range repeats the time of the last"
        if clock_s - event.age < state.ranged_s:
            return "this range is older than the last"
        return None

    def _count_accurate(self, state: TrackingState, belief: Belief, kept: bool) -> TrackingState:
        wanted_m = self._settings.accuracy
        if wanted_m is None or state.done:
            return state
        accurate = self._track_filter.describe(belief, state.navigation.frame).accuracy <= wanted_m
        return state._replace(accurate_pings=state.accurate_pings + kept if accurate else 0)


def _waiting(supervisor: Supervisor | None) -> Reply:
    return Reply("waiting", [], None, [], reason=supervisor.withdrawn if supervisor else None)
