"""Where to put the waypoint, so that a stream carries a vehicle home and not past it."""

import cmath
import math

import numpy as np

from seahelm.estimation.current.nowcast import Nowcast
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.path_following import RENEW_SHARE, within_turn
from seahelm.planning.forecast import STRONGEST_SHARE
from seahelm.planning.passage import ground_speed_mps

STRONG_SHARE = 0.4
"""Of the speed. In a weaker stream, a waypoint on the line keeps a vehicle near it."""

_ABOVE_BERTH = 0.8  # of its radius
_ROOM_TO_TURN = 5.0  # turn radii: half a turn sets it down by about three
_OVERSTATED = 1.05  # ending up-stream of home costs little, and below it may be for good
_FURTHEST_S = 3 * 3_600.0
_PASSAGES = np.linspace(0, 3, 31) ** 2  # times, as multiples of the passage in still water
_SAME_COURSE_RAD, _STEMMING_RAD = math.radians(3), math.radians(30)


def up_current(own: Ownship, aim_m: complex, corner_m: complex | None = None) -> complex:
    """For `aim_m` on a path. Where the water allows, it may leave the path as far as `corner_m`."""
    current, offset_m = own.current(), aim_m - own.position_m
    if abs(current.now_mps) < STRONG_SHARE * own.speed_mps:
        return aim_m
    course = cmath.rect(1, cmath.phase(offset_m))
    made_good_mps = ground_speed_mps(course, current.now_mps, own.speed_mps)
    if abs(offset_m) < made_good_mps * own.navigation.interval_s:
        return _stopping_m(own, current.now_mps, aim_m)
    heading = None if corner_m is None else _steady_heading(own, current, corner_m)
    heading = heading or _crabbed(own, current.now_mps, course)
    return _waypoint_m(own, current.now_mps, heading, abs(offset_m))


def on_course(own: Ownship, course: complex, lead_m: float) -> complex:
    """A waypoint at `lead_m` that makes good a course over the ground."""
    now_mps = own.current().now_mps
    return _waypoint_m(own, now_mps, _crabbed(own, now_mps, course), lead_m)


def _stopping_m(own: Ownship, now_mps: complex, berth_m: complex) -> complex:
    """A stream that a vehicle cannot stem sets it down as it rounds up, so it aims above.

    It has no second try, so the waypoint must be one that it can turn for. If it has rounded up
    too soon, it stems the stream until that sets it into the berth, or it has room to turn again.
    """
    if abs(now_mps) <= STRONGEST_SHARE * own.speed_mps:
        return berth_m
    up_stream = cmath.rect(1, cmath.phase(-now_mps))
    above_m, yaw_rad = ((own.position_m - berth_m) / up_stream).real, own.navigation.pose.yaw_rad
    stemming = abs(cmath.phase(up_stream / cmath.rect(1, yaw_rad))) < _STEMMING_RAD
    if stemming and 0 < above_m < _ROOM_TO_TURN * own.turn_radius_m:
        return berth_m + (above_m + own.lead_m) * up_stream
    aim_m = berth_m + _ABOVE_BERTH * own.berth_radius_m * up_stream
    while within_turn(own.position_m, yaw_rad, aim_m, own.turn_radius_m):
        aim_m += own.turn_radius_m * up_stream
    return aim_m


def _crabbed(own: Ownship, now_mps: complex, course: complex) -> complex:
    """A vehicle that can make no headway loses least by stemming the stream."""
    course = cmath.rect(1, cmath.phase(course))
    if abs(now_mps) > own.speed_mps and (now_mps / course).real < 0:
        return -now_mps / abs(now_mps)
    across = (now_mps / course).imag / own.speed_mps
    return course * cmath.rect(1, -math.asin(min(max(across, -1), 1)))


def _steady_heading(own: Ownship, current: Nowcast, goal_m: complex) -> complex | None:
    """The one heading that reaches a goal, or comes nearest; None if its track is not clear.

    In a stream that changes with time, this is the quickest way (Zermelo's problem). It gains
    ground up-stream while that is cheap, and so gets in where the straight line cannot be held.
    """
    here_m, speed_mps = own.position_m, own.speed_mps
    distance_m = min(abs(goal_m - here_m), speed_mps * _FURTHEST_S)
    offset_m = cmath.rect(distance_m, cmath.phase(goal_m - here_m))
    elapsed_s = distance_m / speed_mps * _PASSAGES
    streams_mps = current.at(here_m, own.clock_s + (elapsed_s[:-1] + elapsed_s[1:]) / 2)
    drifts_m = np.append(0, np.cumsum(_OVERSTATED * streams_mps * np.diff(elapsed_s)))
    short_m = abs(offset_m - drifts_m) - speed_mps * elapsed_s
    if not np.isfinite(short_m).all():
        return None
    last = int(np.maximum(short_m, 0).argmin())
    arriving = slice(max(last - 1, 0), last + 1)
    drift_m = np.interp(0, -short_m[arriving], drifts_m[arriving])
    heading = cmath.rect(1, cmath.phase(offset_m - drift_m))
    track_m = (here_m + speed_mps * elapsed_s * heading + drifts_m)[:last]
    return heading if own.waters.waterway.in_sight(track_m[:-1], track_m[1:]).all() else None


def _waypoint_m(own: Ownship, now_mps: complex, heading: complex, lead_m: float) -> complex:
    """For a heading, less what the autopilot is seen to allow for the stream by itself."""
    vehicle, to_aim_m = own.vehicle, own.vehicle.aim_m - own.position_m
    crab_rad = -cmath.phase(own.speed_mps + now_mps / heading)
    crab_rad *= abs(crab_rad) < math.pi / 2
    allowed_rad = math.remainder(own.navigation.pose.yaw_rad - cmath.phase(to_aim_m), math.tau)
    bearing = heading / cmath.rect(1, min(max(allowed_rad, min(crab_rad, 0)), max(crab_rad, 0)))
    stands = vehicle.under_way and abs(cmath.phase(to_aim_m / bearing)) < _SAME_COURSE_RAD
    if stands and RENEW_SHARE * lead_m < abs(to_aim_m) <= lead_m:
        return vehicle.aim_m
    return own.position_m + lead_m * bearing
