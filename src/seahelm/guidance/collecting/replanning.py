"""What a planner is told of the fleet, and how its answer is taken up."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from seahelm.core.arrays import Array
from seahelm.core.errors import InputError
from seahelm.core.messages import Routes
from seahelm.estimation.current.correction import Correction
from seahelm.estimation.debris_search import worth
from seahelm.estimation.debris_tracks import DebrisTracks
from seahelm.guidance.collecting.context import HOME_M, CollectContext
from seahelm.guidance.collecting.fleet import FleetState, VehicleState
from seahelm.models.debris import Debris
from seahelm.planning.problem import BoatStart, Problem

PLANNED_SHARE = 0.99
"""Of the usable battery. A boat whose plan used it all would be turned home short of the end."""

TIME_DISCOUNT_S = 6 * 3_600.0
"""A piece that is left this long is worth a factor of e less, for it gets harder to find."""

CASTING_M = 70.0
"""How much further a boat with a lookout sails for each piece, on average, in finding it."""

Calls = Sequence[Sequence[Sequence[int]]]
"""For each boat, its trips' pieces in order."""


class Request(NamedTuple):
    """Small enough to send to another process. `numbers` says which of the fleet `boats` are."""

    news: int
    trips_left: list[int]
    numbers: list[int]
    boats: tuple[BoatStart, ...]
    debris: Debris
    correction: Correction
    endurance_s: float
    calls: Calls

    def problem(self, context: CollectContext) -> Problem:
        share = min(self.correction.speed_share(number) for number in self.numbers)
        speed_mps = context.settings.speed * min(share, 1.0)
        casting_s = CASTING_M / speed_mps if context.settings.sight else 0.0
        pickup_s = context.settings.pickup_time + casting_s
        expected = {"speed": speed_mps, "endurance": self.endurance_s, "pickup_time": pickup_s}
        return context.problem._replace(
            settings=replace(context.settings, **expected),
            sea=context.waters(self.correction).sea,
            debris=self.debris,
            boats=self.boats,
            time_discount_s=TIME_DISCOUNT_S,
        )

    def answer(self, calls: Calls, declined: str | None, time: float) -> Routes:
        routes: list[list[list[str]]] = [[] for _ in self.trips_left]
        for number, trips in zip(self.numbers, calls, strict=True):
            routes[number] = [[self.debris.ids[piece] for piece in trip] for trip in trips]
        return Routes(time, routes, self.news, self.trips_left, declined)


def request(context: CollectContext, fleet: FleetState) -> Request | None:
    """None if no boat could follow a plan."""
    boats = {
        number: boat
        for number, boat in enumerate(fleet.boats)
        if boat.trips_left and not boat.is_absent(fleet.clock_s)
    }
    if not boats:
        return None
    afloat = np.flatnonzero(fleet.tracks.afloat)
    renumbered = {int(piece): place for place, piece in enumerate(afloat)}
    stated_s = context.settings.endurance
    return Request(
        fleet.news,
        [boat.trips_left for boat in fleet.boats],
        list(boats),
        tuple(_outlook(context, fleet, boat) for boat in boats.values()),
        _debris(context, fleet.tracks, afloat),
        fleet.correction,
        min(stated_s, *(boat.battery.endurance_s(stated_s) for boat in boats.values())),
        [
            [[renumbered[piece] for piece in trip if piece in renumbered] for trip in boat.trips]
            for boat in boats.values()
        ],
    )


def take_routes(fleet: FleetState, routes: Routes) -> FleetState:
    """Boats have sailed on since the planner was asked, and some may have come in."""
    numbered = {name: piece for piece, name in enumerate(fleet.tracks.ids)}
    names = [name for trips in routes.routes for trip in trips for name in trip]
    if not len(routes.routes) == len(routes.trips_left) == len(fleet.boats):
        raise InputError("these routes are for another number of boats")
    if len(numbered.keys() & names) != len(names):
        raise InputError("these routes repeat a piece, or name an unknown one")
    boats = []
    for boat, trips, trips_left in zip(fleet.boats, routes.routes, routes.trips_left, strict=True):
        to_come = trips[trips_left - boat.trips_left :] if boat.trips_left else []
        boat = boat._replace(
            trips=tuple(tuple(map(numbered.__getitem__, each)) for each in to_come)
        )
        boats.append(boat.with_calls(()) if boat.turned_home else boat)
    return fleet._replace(boats=tuple(boats), planned=routes.news, declined=routes.declined)


def _debris(context: CollectContext, tracks: DebrisTracks, pieces: Array) -> Debris:
    """Each piece where it would next be looked for, at what may be expected of it."""
    return Debris(
        tuple(tracks.ids[piece] for piece in pieces),
        (tracks.points_m + tracks.look_m)[pieces],
        np.full(len(pieces), tracks.clock_s),
        worth(tracks, context.settings.sight)[pieces],
        tracks.mass_kg[pieces],
    )


def _outlook(context: CollectContext, fleet: FleetState, boat: VehicleState) -> BoatStart:
    settings, battery = context.settings, boat.battery
    free_s = fleet.clock_s if boat.mode == "sailing" else max(boat.free_s, fleet.clock_s)
    if boat.mode == "moored" and boat.trips_left < settings.trips and fleet.clock_s <= boat.free_s:
        battery = battery.charged_to(1.0)
    battery_s = PLANNED_SHARE * battery.lasts_s(settings.endurance, settings.reserve)
    if boat.mode == "collecting":
        battery_s -= free_s - fleet.clock_s
    battery_s = 0.0 if boat.turned_home else max(battery_s, 0.0)
    room_kg = max(settings.capacity_kg - fleet.load_kg(boat), 0.0)
    at_home = boat.mode == "moored" and context.has_berthed(fleet, boat, HOME_M)
    return BoatStart(
        HOME_M if at_home else boat.position_m, free_s, battery_s, room_kg, boat.trips_left
    )
