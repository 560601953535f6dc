"""The way home: round the chart's hazards or, with no chart, back along the vehicle's trail."""

import numpy as np

from seahelm.core.arrays import Points
from seahelm.core.messages import RunWarning
from seahelm.core.plane import length
from seahelm.guidance.vehicle.crabbing import on_course, up_current
from seahelm.guidance.vehicle.mission import Setpoint
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.path_following import along, follow
from seahelm.guidance.vehicle.trail import avoiding, retraced, simplified

_TIMING_TOLERANCE_M = 3.0
_SMOOTHED_POINTS = 400  # days of trail would take milliseconds, and its wiggles only add a little
_NEAREST_M = 4.0


def way_home_m(own: Ownship, harbour_m: complex) -> Points:
    """From the vehicle to the harbour, or as near it as a way is known."""
    path_m = None
    if _goes_by_chart(own):
        path_m = own.waters.waterway.path(own.position_m, own.waters.afloat_near(harbour_m))
    if path_m is None:
        trail_m, first = _homeward_trail(own, harbour_m)
        back_m = np.append(own.position_m, trail_m[first:][::-1])
        near_m = simplified(back_m[:_SMOOTHED_POINTS], _TIMING_TOLERANCE_M)
        path_m = np.append(near_m, back_m[_SMOOTHED_POINTS:])
    return path_m


def head_home(own: Ownship, harbour_m: complex) -> tuple[Ownship, Setpoint]:
    homing, waters, path = own.vehicle.homing, own.waters, None
    end_m = waters.afloat_near(harbour_m)
    if _goes_by_chart(own):
        path = follow(homing.path, waters.waterway, own.position_m, end_m, own.lead_m, own.clock_s)
    if path and path.aim_m is not None:
        aim_m = up_current(own, path.aim_m, (*path.corners_m, end_m)[1])
        own = own.updated(homing=homing._replace(path=path))
    else:
        trail_m, first = _homeward_trail(own, harbour_m)
        open_m, aim_m = _retrace(own, trail_m[first:])
        homing, end_m = homing._replace(path=None, retracing=True, first=first), open_m[0]
        own = own.updated(homing=homing, trail_m=np.append(trail_m[:first], open_m))
    if abs(end_m - own.position_m) >= own.berth_radius_m:
        return own, Setpoint("returning", aim_m, homing.reason or homing.precaution)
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
    here_m, navigation = own.position_m, own.navigation
    run_m = (own.settings.speed + length(navigation.current.velocity_mps)) * navigation.interval_s
    near_m = max(own.settings.turn_radius, 1.5 * float(run_m), _NEAREST_M)
    lead_m = 2.5 * near_m
    trail_m = retraced(trail_m, here_m, lead_m, own.settings.speed * navigation.interval_s)
    next_m = along(trail_m[::-1].tolist(), near_m)
    if next_m == trail_m[0]:
        return trail_m, up_current(own, next_m)
    return trail_m, on_course(own, next_m - here_m, lead_m)
