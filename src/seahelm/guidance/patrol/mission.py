"""The patrol: each boat fetches what it sees, searches otherwise, and recharges without end."""

import numpy as np
from msgspec.structs import replace

from seahelm.core.messages import Event, Forecast, Nav, Reply, RunWarning, Sighting
from seahelm.estimation.litter_drift import DriftError
from seahelm.estimation.litter_map import LitterMap
from seahelm.guidance.collecting.context import HOME_M
from seahelm.guidance.collecting.mission import Collecting
from seahelm.guidance.patrol import mapping, pieces, schedule
from seahelm.guidance.patrol.context import PatrolContext
from seahelm.guidance.patrol.fetching import fetch
from seahelm.guidance.patrol.searching import search
from seahelm.guidance.patrol.state import Leg, PatrolState, Searcher
from seahelm.guidance.vehicle.mission import Setpoint
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.pilots.patrol.legs import UNLOADING_S

_NO_FORECAST = RunWarning(
    "no-forecast",
    "The forecast of current or wind has run out. Boats stay in until its file is replaced.",
)


class Patrolling:
    """Sightings, pick-ups and orders are left to the collecting mission, whose state is `work`."""

    def __init__(self, context: PatrolContext) -> None:
        self._context, self._settings = context, context.collect.settings
        self._collecting = Collecting(context.collect)

    def start(self) -> PatrolState:
        return PatrolState(
            self._collecting.start(),
            (Searcher(),) * self._settings.boats,
            LitterMap.unknown(self._context.harbour, mapping.PARTICLES),
            DriftError(np.zeros(2)),
            water=schedule.water_reason(self._context, 0.0),
        )

    def update(
        self, state: PatrolState, before: Ownship, own: Ownship, event: Event
    ) -> PatrolState:
        state = state._replace(work=self._collecting.update(state.work, before, own, event))
        if own.vehicle.moored and own.has_berthed(HOME_M):  # however it came in, it is unloaded
            state = state._replace(work=state.work.with_boat(own.number, aboard=()))
            state = state.with_searcher(own.number, left_charged=schedule.is_charged(own))
        if not isinstance(event, Nav):
            unchanged = own.vehicle.supervisor == before.vehicle.supervisor
            unchanged &= own.waters is before.waters
            return state if unchanged else state.with_searcher(own.number, leg=Leg())
        state = mapping.looked(self._settings.sight, state, before, own)
        if own.clock_s - state.reviewed_s >= pieces.REVIEW_EVERY_S:
            state = pieces.reviewed(state, own.clock_s)
        if own.clock_s - state.mapped_s >= mapping.MAP_EVERY_S:
            state = mapping.drifted(self._context, state, own)
            return state._replace(water=schedule.water_reason(self._context, own.clock_s))
        return state

    def take(self, state: PatrolState, own: Ownship, event: Event) -> tuple[PatrolState, None]:
        if isinstance(event, Forecast):
            water = schedule.water_reason(self._context, own.clock_s)
            return state._replace(sea=event.sha256, water=water), None
        work, _ = self._collecting.take(state.work, own, event)
        if isinstance(event, Sighting):
            return pieces.sighted(self._context, state, own, work, event), None
        return state._replace(work=work), None

    def pause(self, state: PatrolState, own: Ownship) -> Setpoint | None:
        in_hand = state.work.boats[own.number].in_hand is not None
        if in_hand or own.vehicle.battery.share is None:
            return self._collecting.pause(state.work, own)
        return schedule.staying_in(self._settings, state, own) if own.vehicle.moored else None

    def steer(
        self, state: PatrolState, own: Ownship, event: Event
    ) -> tuple[PatrolState, Setpoint | None]:
        range_m = schedule.range_m(self._settings, own)
        searcher = state.searchers[own.number]
        if state.water or searcher.is_full or range_m < abs(own.position_m):
            return state._replace(work=state.work.with_calls(own.number, ())), None
        work, setpoint, is_full = fetch(self._settings, state.work, own, range_m)
        state = state._replace(work=work)
        if setpoint or is_full:
            leg = searcher.leg._replace(path=None)
            return state.with_searcher(own.number, leg=leg, is_full=is_full), setpoint
        return search(self._context, state, own)

    def harbour_m(self, state: PatrolState, own: Ownship) -> complex:
        return HOME_M

    def moor(self, state: PatrolState, own: Ownship) -> tuple[PatrolState, Setpoint]:
        """`--recharge-time` is that of a flat battery, so a gauge may show it full sooner."""
        recharge_s, used = self._settings.recharge_time, 1 - (own.vehicle.battery.share or 0.0)
        work = state.work.with_boat(
            own.number, free_s=own.clock_s + recharge_s, trips=(), task=None
        )
        charged_s = own.clock_s + min(max(used * recharge_s, UNLOADING_S), recharge_s)
        state = state.with_searcher(own.number, leg=Leg(), is_full=False, charged_s=charged_s)
        return state._replace(work=work), Setpoint("recharging")

    def is_done(self, state: PatrolState, own: Ownship) -> bool:
        return own.vehicle.moored and schedule.is_over(self._settings, own.clock_s)

    def warnings(self, state: PatrolState, own: Ownship) -> tuple[RunWarning, ...]:
        return (_NO_FORECAST,) if state.water == schedule.NO_FORECAST else ()

    def describe(
        self, state: PatrolState, own: Ownship, event: Event | None, reply: Reply
    ) -> Reply:
        """A new piece is told of at once. All that are not aboard are, at each review."""
        work, reply = state.work, self._collecting.describe(state.work, own, event, reply)
        if reply.boat and reply.state == "returning" and not reply.reason:
            reply = replace(reply, reason=schedule.why_home(self._context, state, own))
        if isinstance(event, Sighting) and state.newest:
            return replace(reply, debris=self._collecting.estimates(work, own.clock_s, [-1]))
        reviewed = isinstance(event, Nav) and 0 < state.reviewed_s == own.clock_s
        if reply.debris is None and not reviewed:
            return reply
        left = self._collecting.estimates(work, own.clock_s, np.flatnonzero(~work.tracks.taken))
        return replace(reply, debris=left, sources=mapping.sources(self._context, state))
