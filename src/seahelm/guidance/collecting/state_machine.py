"""What a boat should be doing at a fix: lying at its berth, chasing, picking up or coming in."""

import math

from seahelm.guidance.collecting.chase import PICKING_UP, chase, keep_lookout
from seahelm.guidance.collecting.context import HOME_M, Station
from seahelm.guidance.collecting.fleet import Errand, Fleet, Intent, Vessel
from seahelm.guidance.collecting.homing import check_way_home
from seahelm.guidance.vehicle.path_following import follow

FIT_TO_SAIL = 0.05
"""The share of the battery, beyond the reserve, that a boat needs to leave its berth."""


def decide(station: Station, fleet: Fleet, number: int) -> tuple[Fleet, Intent]:
    boat = fleet.boats[number]
    if boat.duty == "collecting" and fleet.clock_s < boat.free_s:
        return fleet, Intent("collecting", reason=PICKING_UP, piece=boat.in_hand)
    if boat.duty == "moored" and (intent := _staying_in(station, fleet, boat)):
        return fleet, intent
    if boat.duty != "sailing":
        fleet = fleet.with_boat(number, boat._replace(duty="sailing", errand=None))

    if fleet.clock_s >= boat.check_s:
        checked = check_way_home(station, fleet, number)
        fleet = fleet.with_boat(number, checked)
        if checked.turned_home and not boat.turned_home:
            fleet = fleet.with_boat(number, checked.with_calls(())).with_news()
    fleet = keep_lookout(station, fleet, number)
    while fleet.boats[number].calls:
        fleet, intent = chase(station, fleet, number)
        if intent:
            return fleet, intent
    return _come_in(station, fleet, number)


def _staying_in(station: Station, fleet: Fleet, boat: Vessel) -> Intent | None:
    settings, planned = station.settings, fleet.planned >= boat.news
    if not boat.trips_left:
        return Intent("done", reason=boat.turned_home)
    if any(boat.trips) and not fleet.declined:
        if fleet.clock_s < boat.free_s:
            return Intent("recharging")
        if boat.battery.share < min(settings.reserve + FIT_TO_SAIL, 1):
            return Intent("recharging", reason="the battery is too low to set out")
        return None
    if not planned:
        return Intent("recharging" if fleet.clock_s < boat.free_s else "waiting")
    at_home = station.has_berthed(fleet, boat, HOME_M)
    if station.has_berthed(fleet, boat, station.problem.finish_m) or (at_home and fleet.declined):
        return Intent("done", reason=fleet.declined or "nothing more is within reach")
    return Intent("recharging") if fleet.clock_s < boat.free_s else None


def _come_in(station: Station, fleet: Fleet, number: int) -> tuple[Fleet, Intent]:
    boat = fleet.boats[number]
    harbour_m = station.harbour_m(boat)
    if station.has_berthed(fleet, boat, harbour_m):
        return _moor(station, fleet, number, harbour_m)
    before = boat.errand.course if boat.errand and boat.errand.piece is None else None
    lead_m = station.lead_m(boat)
    course = follow(before, station.waterway, boat.position_m, harbour_m, lead_m, fleet.clock_s)
    fleet = fleet.with_boat(number, boat._replace(errand=Errand(None, course=course)))
    if course is None:
        return fleet, Intent("holding", reason="there is no way home by water")
    return fleet, Intent("returning", course.aim_m, boat.turned_home)


def _moor(station: Station, fleet: Fleet, number: int, harbour_m: complex) -> tuple[Fleet, Intent]:
    boat = fleet.boats[number]
    trips_left = boat.trips_left - 1 if harbour_m == HOME_M else 0
    boat = boat._replace(
        duty="moored",
        free_s=fleet.clock_s + station.settings.recharge_time,
        trips=boat.trips[1:],
        trips_left=trips_left,
        errand=None,
        aboard=(),
        spare_s=math.inf,
        check_s=-math.inf,
        turned_home=None if trips_left else boat.turned_home,
    )
    fleet = fleet.with_boat(number, boat)
    if not trips_left:
        return fleet, Intent("done", reason=boat.turned_home)
    return fleet.wanting_plan(number), Intent("recharging")
