"""The sentences that steer an autopilot, and those that stop."""

import math
import re

from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Nav, Waypoint
from seahelm.links.nmea.leg import Leg
from seahelm.links.nmea.sentence import (
    KNOT_MPS,
    NAUTICAL_MILE_M,
    frame,
    write_bearing,
    write_place,
    write_time_of_day,
)

MAX_RMB_RANGE_NM = 999.9
MAX_CROSS_TRACK_NM = 9.99
ALARM_TEXT_CHARACTERS = 52
"""What is left of a sentence's 82."""

STOP_STEERING = frame("GPAPB,V,V,,,N,V,V,,,,,,,,N") + frame("GPRMB,V,,,,,,,,,,,,V,N")
"""The bearings are left empty, because pypilot steers by one whatever the status says."""


def bearing_and_range(fix: Nav, lat: float, lon: float) -> tuple[float, float]:
    """From the boat to a place, in degrees true and metres."""
    east_m, north_m = LocalFrame(fix.lat, fix.lon).to_local(lat, lon)
    return math.degrees(math.atan2(east_m, north_m)) % 360, math.hypot(east_m, north_m)


def steer(fix: Nav, leg: Leg, waypoint: Waypoint) -> bytes:
    """APB and RMB. The waypoint may be newer than the leg, for an autopilot that can use it.

    Arrival is never flagged, as an autopilot may take it for the end of the route.
    """
    track_deg, starboard_m = leg.seen_from(fix)
    error_nm = min(abs(starboard_m) / NAUTICAL_MILE_M, MAX_CROSS_TRACK_NM)
    error = f"{error_nm:.4f},{'L' if starboard_m < 0 and round(error_nm, 4) else 'R'}"
    origin, name = (f"{number % 1000:03d}" for number in (leg.number - 1, leg.number))
    bearing_deg, range_m = bearing_and_range(fix, waypoint.lat, waypoint.lon)
    bearing, place = write_bearing(bearing_deg), write_place(waypoint.lat, waypoint.lon)
    range_nm = min(range_m / NAUTICAL_MILE_M, MAX_RMB_RANGE_NM)
    closing = ""
    if fix.speed is not None:
        closing = f"{fix.speed / KNOT_MPS * math.cos(math.radians(bearing_deg - fix.heading)):z.1f}"
    track = write_bearing(track_deg)
    return frame(f"GPAPB,A,A,{error},N,V,V,{track},T,{name},{bearing},T,{bearing},T,A") + frame(
        f"GPRMB,A,{error},{origin},{name},{place},{range_nm:.3f},{bearing},{closing},V,A"
    )


def alarm(now_s: float, text: str) -> bytes:
    plain = re.sub(r"[^A-Za-z0-9 .:;%'-]", "", text)[:ALARM_TEXT_CHARACTERS]
    return frame(f"GPALR,{write_time_of_day(now_s)},001,A,V,{plain}")


def all_clear(now_s: float) -> bytes:
    return frame(f"GPALR,{write_time_of_day(now_s)},001,V,V,Steering")
