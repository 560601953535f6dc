"""The line that an autopilot is told to follow, and when it is worth a new one."""

import cmath
import math
from typing import NamedTuple

from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Nav, Waypoint

SHORTEST_LEG_S = 5.0
"""At each new leg a Raymarine keeps its heading until somebody presses a key."""
LEAST_TURN_RAD = math.radians(5)


class Leg(NamedTuple):
    number: int
    origin: Waypoint
    end: Waypoint
    began_s: float

    def seen_from(self, fix: Nav) -> tuple[float, float]:
        """Its true bearing in degrees, and the metres that it lies to starboard of the boat."""
        origin_m, direction = self._line(LocalFrame(fix.lat, fix.lon))
        return 90 - math.degrees(cmath.phase(direction)), -(origin_m / direction).imag

    def leads_to(self, waypoint: Waypoint, fix: Nav) -> bool:
        """Whether the waypoint is its end, or so near its line as to need no turn."""
        frame = LocalFrame(fix.lat, fix.lon)
        origin_m, direction = self._line(frame)
        waypoint_m = complex(frame.to_point(waypoint.lat, waypoint.lon))
        ahead_m, aside_m = (waypoint_m / direction).real, ((waypoint_m - origin_m) / direction).imag
        return waypoint == self.end or abs(aside_m) < ahead_m * math.tan(LEAST_TURN_RAD)

    def _line(self, frame: LocalFrame) -> tuple[complex, complex]:
        origin_m, end_m = (complex(frame.to_point(p.lat, p.lon)) for p in (self.origin, self.end))
        return origin_m, cmath.rect(1, cmath.phase(end_m - origin_m))
