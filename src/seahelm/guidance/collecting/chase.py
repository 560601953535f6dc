"""Going after a boat's next piece: finding it, meeting it, and ordering the pick-up."""

import cmath
import math

from seahelm.core.messages import Fate
from seahelm.estimation.debris_search import HOPELESS, next_look, swept
from seahelm.guidance.collecting.context import CollectContext
from seahelm.guidance.collecting.fleet import FleetState, Setpoint, Task
from seahelm.guidance.vehicle.path_following import follow, within_turn

PICKING_UP = "picking up a piece"

_SURE_REACH = 0.6  # of the reach, which leaves the rest for error in the two positions
_IN_VIEW_S = 120.0
_PATIENCE_S = 300.0
_LOOKED_SHARE = 0.4  # of the sight: this near, a place has been looked at


def chase(
    context: CollectContext, fleet: FleetState, number: int
) -> tuple[FleetState, Setpoint | None]:
    """With no intent, something has changed and the boat's first call is to be taken anew."""
    boat, tracks, settings = fleet.boats[number], fleet.tracks, context.settings
    piece = boat.calls[0]
    if tracks.fate[piece] != "afloat":
        return _struck_off(fleet, number), None
    if fleet.load_kg(boat) + tracks.mass_kg[piece] > settings.capacity_kg * (1 + 1e-9):
        return _struck_off(fleet, number).with_news(), None
    apart_m = abs(tracks.at(piece, fleet.clock_s) + tracks.look_m[piece] - boat.position_m)
    if settings.sight and fleet.clock_s - tracks.seen_s[piece] > _IN_VIEW_S:
        if apart_m < max(_LOOKED_SHARE * settings.sight, settings.reach):
            return _look_elsewhere(context, fleet, number), None
    elif apart_m < _SURE_REACH * settings.reach:
        return _pick_up(context, fleet, number)
    return _close_in(context, fleet, number, apart_m)


def keep_lookout(context: CollectContext, fleet: FleetState, number: int) -> FleetState:
    """Rule out the water round a boat, each time that it has moved on."""
    boat, sight_m = fleet.boats[number], context.settings.sight
    if not 0 < _LOOKED_SHARE * sight_m < abs(boat.position_m - boat.looked_from_m):
        return fleet
    tracks = swept(fleet.tracks, boat.position_m, fleet.clock_s, sight_m)
    boat = boat._replace(looked_from_m=boat.position_m)
    return fleet.with_boat(number, boat)._replace(tracks=tracks)


def _look_elsewhere(context: CollectContext, fleet: FleetState, number: int) -> FleetState:
    """A search that does not pay for now is left to the pilot, who may have time for it later."""
    boat, settings = fleet.boats[number], context.settings
    piece, sight_m = boat.calls[0], max(settings.sight, 2 * settings.reach)
    tracks = swept(fleet.tracks, boat.position_m, fleet.clock_s, sight_m)
    tracks = next_look(tracks, piece, boat.position_m, fleet.clock_s, sight_m)
    fleet = fleet.with_boat(number, boat._replace(task=None))._replace(tracks=tracks)
    if tracks.chance[piece] < HOPELESS:
        return _given_up(fleet, number, "not found")
    way_m = abs(tracks.at(piece, fleet.clock_s) + tracks.look_m[piece] - boat.position_m)
    cost = fleet.value_ps() * way_m / settings.speed
    pays = tracks.chance[piece] * tracks.value[piece] >= cost
    return fleet if pays else _struck_off(fleet, number).with_news()


def _close_in(
    context: CollectContext, fleet: FleetState, number: int, apart_m: float
) -> tuple[FleetState, Setpoint | None]:
    boat, tracks, settings = fleet.boats[number], fleet.tracks, context.settings
    assert boat.navigation
    piece, here_m, clock_s = boat.calls[0], boat.position_m, fleet.clock_s
    task = boat.task if boat.task and boat.task.piece == piece else Task(piece)
    if clock_s > task.until_s:
        return _given_up(fleet, number, "out of reach"), None
    # Boat and piece ride the same current. Meeting at a fix lets the pick-up be ordered at once.
    interval_s = boat.navigation.interval_s
    meeting_s = clock_s + interval_s * math.ceil(apart_m / settings.speed / interval_s)
    goal_m = complex(tracks.at(piece, meeting_s) + tracks.look_m[piece])
    lead_m = context.lead_m(boat)
    course = follow(task.course, context.waterway, here_m, goal_m, lead_m, clock_s)
    if course is None:  # it may be the straight-line guess at its drift that ends ashore
        goal_m = complex(tracks.at(piece, clock_s) + tracks.look_m[piece])
        course = follow(None, context.waterway, here_m, goal_m, lead_m, clock_s)
    if course is None or course.aim_m is None:
        return _given_up(fleet, number, "out of reach"), None

    aim_m, until_s, yaw_rad = course.aim_m, task.until_s, boat.navigation.pose.yaw_rad
    if apart_m < 2 * lead_m:
        until_s = min(until_s, clock_s + _PATIENCE_S + 10 * lead_m / settings.speed)
    near_enough = abs(aim_m - here_m) <= _SURE_REACH * settings.reach
    if not near_enough and within_turn(here_m, yaw_rad, aim_m, settings.turn_radius):
        run_m = max(settings.turn_radius, settings.speed * interval_s) + settings.reach
        aim_m = here_m + cmath.rect(run_m, yaw_rad)
    boat = boat._replace(task=Task(piece, until_s, course))
    return fleet.with_boat(number, boat), Setpoint("sailing", aim_m, piece=piece)


def _pick_up(
    context: CollectContext, fleet: FleetState, number: int
) -> tuple[FleetState, Setpoint]:
    piece, fleet = fleet.boats[number].calls[0], _struck_off(fleet, number)
    boat = fleet.boats[number]._replace(
        mode="collecting",
        free_s=fleet.clock_s + context.settings.pickup_time,
        task=Task(piece),
        aboard=(*fleet.boats[number].aboard, piece),
    )
    fleet = fleet._replace(tracks=fleet.tracks.tried(piece).with_fate(piece, "unconfirmed"))
    setpoint = Setpoint("collecting", reason=PICKING_UP, piece=piece, collect=True)
    return fleet.with_boat(number, boat), setpoint


def _given_up(fleet: FleetState, number: int, fate: Fate) -> FleetState:
    tracks = fleet.tracks.with_fate(fleet.boats[number].calls[0], fate)
    return _struck_off(fleet._replace(tracks=tracks), number).with_news()


def _struck_off(fleet: FleetState, number: int) -> FleetState:
    boat = fleet.boats[number]
    fleet = fleet.with_boat(number, boat.with_calls(boat.calls[1:])._replace(task=None))
    return fleet if len(boat.calls) > 1 else fleet.wanting_plan(number)
