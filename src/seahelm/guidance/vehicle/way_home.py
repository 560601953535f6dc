"""The way home: round the chart's hazards or, with no chart, back along the vehicle's trail."""

import cmath
import math

import numpy as np

from seahelm.core.arrays import Points
from seahelm.core.messages import RunWarning
from seahelm.core.plane import length
from seahelm.guidance.vehicle.mission import Setpoint
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.path_following import RENEW_SHARE, along, follow
from seahelm.guidance.vehicle.trail import avoiding, retraced, simplified

_TIMING_TOLERANCE_M = 3.0
_NEAREST_M = 4.0
_SAME_COURSE_RAD, _STRONG_CRAB_RAD = math.radians(3), math.radians(25)


def way_home_m(own: Ownship, harbour_m: complex) -> Points:
    """From the vehicle to the harbour, or as near it as a way is known."""
    path_m = None
    if _goes_by_chart(own):
        path_m = own.waters.waterway.path(own.position_m, own.waters.afloat_near(harbour_m))
    if path_m is None:
        trail_m, first = _homeward_trail(own, harbour_m)
        path_m = simplified(np.append(own.position_m, trail_m[first:][::-1]), _TIMING_TOLERANCE_M)
    return path_m


def head_home(own: Ownship, harbour_m: complex) -> tuple[Ownship, Setpoint]:
    homing, waters, path = own.vehicle.homing, own.waters, None
    end_m = waters.afloat_near(harbour_m)
    if _goes_by_chart(own):
        path = follow(homing.path, waters.waterway, own.position_m, end_m, own.lead_m, own.clock_s)
    if path and path.aim_m is not None:
        own, aim_m = own.updated(homing=homing._replace(path=path)), _up_current(own, path.aim_m)
    else:
        trail_m, first = _homeward_trail(own, harbour_m)
        open_m, aim_m = _retrace(own, trail_m[first:])
        homing, end_m = homing._replace(path=None, retracing=True, first=first), open_m[0]
        own = own.updated(homing=homing, trail_m=np.append(trail_m[:first], open_m))
    if abs(end_m - own.position_m) >= own.berth_radius_m:
        return own, Setpoint("returning", aim_m, homing.reason)
    text = (
        f"Home is {abs(harbour_m - own.position_m):,.0f} m off, and no open way there is known. "
        "Take over, or open the area that is in the way."
    )
    warning = RunWarning("no-way-home", text)
    return own, Setpoint("holding", reason="it can get no nearer home", warning=warning)


def _goes_by_chart(own: Ownship) -> bool:
    charted = own.context.is_charted or own.context.open_water
    return charted and not own.vehicle.homing.retracing


def _homeward_trail(own: Ownship, harbour_m: complex) -> tuple[Points, int]:
    """The trail to go back by, and the first of its points that can be reached.

    An operator who states a home vouches for the last leg to it, from the nearest point.
    """
    trail_m, homing, chart = own.vehicle.trail_m, own.vehicle.homing, own.waters.chart
    if homing.retracing:
        return trail_m, homing.first
    trail_m = trail_m[np.argmin(abs(trail_m - harbour_m)) :]
    if own.settings.home and not own.context.is_charted and abs(trail_m[0] - harbour_m) > 1:
        trail_m = np.append(harbour_m, trail_m)
    if not chart.keep_out:
        return trail_m, 0
    open_m = avoiding(trail_m, own.waters.zones, own.waters.waterway)
    first = int(np.argmax(trail_m == open_m[0]))
    return np.append(trail_m[:first], open_m), first


def _retrace(own: Ownship, trail_m: Points) -> tuple[Points, complex]:
    """What is left of the trail, and the waypoint.

    A distant point of the trail would cut its corners. So the course is for a near one, and the
    waypoint lies further on that course, where the autopilot will not brake for it.
    """
    vehicle, here_m, navigation = own.vehicle, own.position_m, own.navigation
    run_m = (own.settings.speed + length(navigation.current.velocity_mps)) * navigation.interval_s
    near_m = max(own.settings.turn_radius, 1.5 * float(run_m), _NEAREST_M)
    lead_m, to_aim_m = 2.5 * near_m, vehicle.aim_m - here_m
    trail_m = retraced(trail_m, here_m, lead_m)
    course_rad = cmath.phase(along(trail_m[::-1].tolist(), near_m) - here_m)
    course_rad += _crab_rad(own, course_rad)
    on_course = abs(math.remainder(cmath.phase(to_aim_m) - course_rad, math.tau)) < _SAME_COURSE_RAD
    stands = vehicle.under_way and on_course and RENEW_SHARE * lead_m < abs(to_aim_m) <= lead_m
    aim_m = vehicle.aim_m if stands else here_m + cmath.rect(lead_m, course_rad)
    return trail_m, aim_m


def _up_current(own: Ownship, aim_m: complex) -> complex:
    """A strong stream across a path sets a vehicle further off it than a lead can make up for."""
    course_m = aim_m - own.position_m
    crab_rad = _crab_rad(own, cmath.phase(course_m))
    if abs(crab_rad) < _STRONG_CRAB_RAD:
        return aim_m
    return own.position_m + course_m * cmath.rect(1, crab_rad)


def _crab_rad(own: Ownship, course_rad: float) -> float:
    """How far up-current of a course to aim, less what the autopilot is seen to allow itself."""
    set_share = own.current().now_mps / cmath.rect(own.settings.speed, course_rad)
    needed_rad = -math.asin(min(max(set_share.imag, -1), 1))
    to_aim_rad = cmath.phase(own.vehicle.aim_m - own.position_m)
    allowed_rad = math.remainder(own.navigation.pose.yaw_rad - to_aim_rad, math.tau)
    return min(max(needed_rad - allowed_rad, min(needed_rad, 0)), max(needed_rad, 0))
