"""What a boat should be doing at a fix: lying at its berth, chasing, picking up or coming in."""

import math

from seahelm.guidance.collecting.chase import PICKING_UP, chase, keep_lookout
from seahelm.guidance.collecting.context import HOME_M, CollectContext
from seahelm.guidance.collecting.fleet import FleetState, Setpoint, Task, VehicleState
from seahelm.guidance.collecting.homing import check_way_home
from seahelm.guidance.vehicle.path_following import follow

FIT_TO_SAIL = 0.05
"""The share of the battery, beyond the reserve, that a boat needs to leave its berth."""


def decide(context: CollectContext, fleet: FleetState, number: int) -> tuple[FleetState, Setpoint]:
    boat = fleet.boats[number]
    if boat.mode == "collecting" and fleet.clock_s < boat.free_s:
        return fleet, Setpoint("collecting", reason=PICKING_UP, piece=boat.in_hand)
    if boat.mode == "moored" and (setpoint := _staying_in(context, fleet, boat)):
        return fleet, setpoint
    if boat.mode != "sailing":
        fleet = fleet.with_boat(number, boat._replace(mode="sailing", task=None))

    if fleet.clock_s >= boat.check_s:
        checked = check_way_home(context, fleet, number)
        fleet = fleet.with_boat(number, checked)
        if checked.turned_home and not boat.turned_home:
            fleet = fleet.with_boat(number, checked.with_calls(())).with_news()
    fleet = keep_lookout(context, fleet, number)
    while fleet.boats[number].calls:
        fleet, setpoint = chase(context, fleet, number)
        if setpoint:
            return fleet, setpoint
    return _come_in(context, fleet, number)


def _staying_in(context: CollectContext, fleet: FleetState, boat: VehicleState) -> Setpoint | None:
    settings, planned = context.settings, fleet.planned >= boat.news
    if not boat.trips_left:
        return Setpoint("done", reason=boat.turned_home)
    if any(boat.trips) and not fleet.declined:
        if fleet.clock_s < boat.free_s:
            return Setpoint("recharging")
        if boat.battery.share < min(settings.reserve + FIT_TO_SAIL, 1):
            return Setpoint("recharging", reason="the battery is too low to set out")
        return None
    if not planned:
        return Setpoint("recharging" if fleet.clock_s < boat.free_s else "waiting")
    at_home = context.has_berthed(fleet, boat, HOME_M)
    if context.has_berthed(fleet, boat, context.problem.finish_m) or (at_home and fleet.declined):
        return Setpoint("done", reason=fleet.declined or "nothing more is within reach")
    return Setpoint("recharging") if fleet.clock_s < boat.free_s else None


def _come_in(
    context: CollectContext, fleet: FleetState, number: int
) -> tuple[FleetState, Setpoint]:
    boat = fleet.boats[number]
    harbour_m = context.harbour_m(boat)
    if context.has_berthed(fleet, boat, harbour_m):
        return _moor(context, fleet, number, harbour_m)
    before = boat.task.course if boat.task and boat.task.piece is None else None
    lead_m = context.lead_m(boat)
    course = follow(before, context.waterway, boat.position_m, harbour_m, lead_m, fleet.clock_s)
    fleet = fleet.with_boat(number, boat._replace(task=Task(None, course=course)))
    if course is None:
        return fleet, Setpoint("holding", reason="there is no way home by water")
    return fleet, Setpoint("returning", course.aim_m, boat.turned_home)


def _moor(
    context: CollectContext, fleet: FleetState, number: int, harbour_m: complex
) -> tuple[FleetState, Setpoint]:
    boat = fleet.boats[number]
    trips_left = boat.trips_left - 1 if harbour_m == HOME_M else 0
    boat = boat._replace(
        mode="moored",
        free_s=fleet.clock_s + context.settings.recharge_time,
        trips=boat.trips[1:],
        trips_left=trips_left,
        task=None,
        aboard=(),
        spare_s=math.inf,
        check_s=-math.inf,
        turned_home=None if trips_left else boat.turned_home,
    )
    fleet = fleet.with_boat(number, boat)
    if not trips_left:
        return fleet, Setpoint("done", reason=boat.turned_home)
    return fleet.wanting_plan(number), Setpoint("recharging")
