"""The tracking mission: when to ping, what each range shows, and when the work is done."""

import math

import numpy as np
from msgspec.structs import replace

from seahelm.core.errors import InputError
from seahelm.core.messages import Event, Nav, Order, Range, Reply, RunWarning
from seahelm.estimation.filters import named_estimator
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking.ranges import RangeHandler
from seahelm.guidance.tracking.reporting import target_estimate
from seahelm.guidance.tracking.search import FARTHEST_NEAR_M, approach, near_m
from seahelm.guidance.tracking.state import OVERDUE, TrackingState
from seahelm.guidance.tracking.track import TrackFilter
from seahelm.guidance.tracking.warnings import accuracy_warning, frozen_warning
from seahelm.guidance.tracking.waypoints import WaypointController
from seahelm.guidance.vehicle.mission import Setpoint
from seahelm.guidance.vehicle.navigation import LONG_GAP_S, LONGEST_GAP_S
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.pilots.interface import Pilot

CLOCK_TOLERANCE_S = 1e-3
MOVED_M = 100.0

_ACCURATE, _WITHDRAWN = "the wanted accuracy is reached", "the target was withdrawn"
_BREAKDOWNS = (FloatingPointError, np.linalg.LinAlgError)


class Tracking:
    def __init__(self, settings: TrackSettings, pilot: Pilot) -> None:
        self._settings = settings
        estimator = named_estimator(settings.estimator, settings.smoothing)
        self._filter = TrackFilter(settings.mission(), estimator, settings.seed)
        self._ranges = RangeHandler(settings, self._filter)
        self._controller = WaypointController(settings, self._filter, pilot)

    def start(self) -> TrackingState:
        return TrackingState(self._filter.start())

    def update(
        self, state: TrackingState, before: Ownship, own: Ownship, event: Event
    ) -> TrackingState:
        if own.vehicle.navigation is None:
            return state
        if own.fleet.origin != before.fleet.origin:
            state = self.start()._replace(withdrawn=state.withdrawn)
        elif isinstance(event, Nav) and self._is_another_visit(before, own):
            state = self._afresh(state, own)._replace(steering=OVERDUE)
        elif _is_engaged(own) and not _is_engaged(before):
            state = _handed_back(state, own)
        elif before.vehicle.supervisor.blind and isinstance(event, Nav):
            state = state._replace(steering=OVERDUE)
        elif own.vehicle.supervisor.interruption:
            state = state.holding()
        if isinstance(event, Nav):
            return self._predicted(self._after_fix(state, before, own), own, own.clock_s)
        if isinstance(event, Order):
            return state
        unfixed_s = min(event.time - own.navigation.fix.time, LONGEST_GAP_S)
        return self._predicted(state, own, max(own.clock_s, own.navigation.clock_s + unfixed_s))

    def take(
        self, state: TrackingState, own: Ownship, event: Event
    ) -> tuple[TrackingState, Ownship | None]:
        if isinstance(event, Order):
            self._require_ours(event.id)
            return state._replace(withdrawn=True), None
        if not isinstance(event, Range):
            raise InputError("this event is not for a tracking mission")
        self._require_usable(state, own, event)
        navigation, supervisor = own.navigation, own.vehicle.supervisor
        clock_s, state = navigation.clock_at(event.time), state._replace(sounding=None)
        longest_s = max(3 * navigation.interval_s, self._settings.ping_interval, 5.0)
        if supervisor.blind or clock_s - navigation.clock_s > longest_s:
            # The clock stays put, as it may be this range's time that is wrong.
            blind = own.updated(supervisor=supervisor._replace(blind=True))
            return self._predicted(state, own, clock_s), blind
        own = own.advanced(clock_s, event.time)
        try:
            state = self._ranges.take(state, own, event, longest_s)
            return self._predicted(state, own, own.clock_s), own
        except _BREAKDOWNS:
            return self._broken_down(state, own), own

    def pause(self, state: TrackingState, own: Ownship) -> Setpoint | None:
        """A vehicle that has had to come home goes out again only when it is told to resume."""
        if not own.vehicle.moored:
            return None
        if state.done or state.withdrawn:
            return Setpoint("done", reason=_WITHDRAWN if state.withdrawn else _ACCURATE)
        if reason := own.vehicle.homing.reason:
            return Setpoint("holding", reason=f"at home: {reason}")
        return Setpoint("holding", reason="the battery is low") if own.too_low_to_sail else None

    def steer(
        self, state: TrackingState, own: Ownship, event: Event
    ) -> tuple[TrackingState, Setpoint | None]:
        if state.withdrawn:
            return state, None
        if state.done:
            return state.holding(), Setpoint("done", reason=_ACCURATE)
        if not state.track.heard and (rough_m := near_m(self._settings, own)) is not None:
            if (off_m := math.dist(rough_m, own.pose.position_m)) > FARTHEST_NEAR_M:
                reason = f"--near is {off_m / 1000:,.0f} km away; is it LAT,LON, with its signs?"
                return state.holding(), Setpoint("holding", reason=reason)
            state = approach(state, own, off_m)
        if state.silence_s(own.clock_s) > self._settings.hold_after_s():
            reason = "the target has been silent for too long"
            return state.holding(), Setpoint("holding", reason=reason)
        return self._controller.steer(state, own, pinged=isinstance(event, Range))

    def harbour_m(self, state: TrackingState, own: Ownship) -> complex:
        return own.home_m

    def moor(self, state: TrackingState, own: Ownship) -> tuple[TrackingState, Setpoint]:
        return state.holding(), self.pause(state, own) or Setpoint("holding")

    def is_done(self, state: TrackingState, own: Ownship) -> bool:
        return own.vehicle.moored if state.withdrawn else state.done

    def warnings(self, state: TrackingState, own: Ownship) -> tuple[RunWarning, ...]:
        if own.vehicle.navigation is None:
            return ()
        frozen = frozen_warning(state.repeats.range_m or 0.0) if state.repeats.is_frozen else None
        sd_m = self._settings.fix_sd_m(own.navigation.fix, own.navigation.submerged_m)
        unreachable = accuracy_warning(self._settings, sd_m)
        return (*state.warnings, *filter(None, [frozen, None if state.done else unreachable]))

    def describe(
        self, state: TrackingState, own: Ownship, event: Event | None, reply: Reply
    ) -> Reply:
        pings = isinstance(event, Nav) and state.pinged_s == own.clock_s
        return replace(
            reply,
            ping=[self._settings.target] if pings else [],
            targets=[state.estimate] if state.estimate else [],
            sounding=state.sounding if isinstance(event, Range) else None,
        )

    def _is_another_visit(self, before: Ownship, own: Ownship) -> bool:
        """If so, the transponder may have been recovered, and another laid under its id."""
        if before.vehicle.navigation is None:
            return False
        gap_s = own.navigation.clock_s - before.navigation.clock_s
        moved_m = abs(own.position_m - before.position_m)
        return gap_s > LONG_GAP_S or (
            before.vehicle.supervisor.restarted and moved_m > self._settings.max_range
        )

    def _after_fix(self, state: TrackingState, before: Ownship, own: Ownship) -> TrackingState:
        if state.done and not _is_still_on_station(state, before, own):
            state = _handed_back(state, own)._replace(accurate_pings=0)
        waited_s = own.clock_s - state.pinged_s + CLOCK_TOLERANCE_S
        if state.done or state.withdrawn or waited_s < self._settings.ping_interval:
            return state
        return state._replace(pinged_s=own.clock_s)

    def _require_ours(self, target: str | int | None) -> None:
        if str(target) != self._settings.target:
            raise InputError(
                f"this mission tracks target {self._settings.target!r}, not {target!r}"
            )

    def _require_usable(self, state: TrackingState, own: Ownship, event: Range) -> None:
        if own.vehicle.navigation is None:
            raise InputError("a range came before the first fix")
        self._require_ours(event.target)
        clock_s = own.navigation.clock_at(event.time)
        if clock_s < own.clock_s:
            raise InputError(f"time went back by {own.clock_s - clock_s:g} s")
        if clock_s - own.clock_s > LONGEST_GAP_S:
            raise InputError(f"time jumped forward by {clock_s - own.clock_s:g} s")
        if clock_s - event.age == state.ranged_s:
            raise InputError("this range repeats the time of the last")
        if clock_s - event.age < state.ranged_s:
            raise InputError("this range is older than the last")

    def _predicted(self, state: TrackingState, own: Ownship, clock_s: float) -> TrackingState:
        """With the belief for a time, in the frame and as a reply gives it."""
        if clock_s - own.navigation.clock_s > LONG_GAP_S:
            return state._replace(belief=None, estimate=None)
        try:
            belief = self._filter.belief(state.track, clock_s)
        except _BREAKDOWNS:
            return self._broken_down(state, own)
        frame = own.waters.frame
        estimate = target_estimate(self._settings, state.track, belief, frame) if belief else None
        return state._replace(belief=belief, estimate=estimate)

    def _broken_down(self, state: TrackingState, own: Ownship) -> TrackingState:
        return self._afresh(state, own).holding("the estimate broke down, and starts afresh")

    def _afresh(self, state: TrackingState, own: Ownship) -> TrackingState:
        track = self._filter.start()._replace(
            estimate_s=own.clock_s, heard_s=own.clock_s, heard_from_m=own.navigation.pose.position_m
        )
        kept = "steering", "pinged_s", "ranged_s", "granted_s", "withdrawn"
        return TrackingState(track, **{name: getattr(state, name) for name in kept})


def _is_engaged(own: Ownship) -> bool:
    """Whether the mission has the vehicle, and not the operator or the way home."""
    supervisor = own.vehicle.supervisor
    return not (supervisor.takeover or supervisor.order or own.vehicle.homing.reason)


def _is_still_on_station(state: TrackingState, before: Ownship, own: Ownship) -> bool:
    """Whether a finished fix still stands: the vehicle has stayed by it, or has been sent home."""
    if own.navigation.fix.time < before.navigation.fix.time:  # any time at all may have passed
        return False
    sent_home = own.vehicle.homing.reason or own.vehicle.supervisor.order == "home"
    moved_m = math.dist(own.navigation.pose.position_m, state.track.heard_from_m)
    return bool(sent_home) or moved_m < MOVED_M + 2 * own.settings.turn_radius


def _handed_back(state: TrackingState, own: Ownship) -> TrackingState:
    track, here_m = state.track, own.navigation.pose.position_m
    if not track.heard:
        track = track._replace(heard_from_m=here_m)
    back_s = own.clock_s + math.dist(here_m, track.heard_from_m) / own.settings.speed
    return state._replace(track=track, granted_s=back_s, steering=OVERDUE, nearest_m=math.inf)
