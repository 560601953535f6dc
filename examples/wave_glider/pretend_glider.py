"""A stand-in for the maker's interface, which is not public, and for the sea round it.

`reports`, `go_to_watch` and `range_to` are all that the adapter asks of a vehicle.
"""

import cmath
import math
import random
from collections.abc import Iterator
from typing import NamedTuple

START_TIME = 1_790_000_000.0
START_LAT, START_LON = 36.75, -122.03
METRES_A_DEGREE_NORTH, METRES_A_DEGREE_EAST = 110_973.0, 89_302.0
REPORT_INTERVAL_S = 10.0
TURN_RADIUS_M = 100.0

# Places and velocities are complex numbers: east + north j.
TRANSPONDER_M, TRANSPONDER_DEPTH_M = 350 + 400j, 200.0
CURRENT_MPS = 0.1 - 0.05j


class Report(NamedTuple):
    """`position` is None without a GPS fix. `piloted` means that a person has taken command."""

    time: float
    position: tuple[float, float] | None
    heading: float
    piloted: bool = False


class PretendGlider:
    """Makes what speed the waves give it, and runs as fast as it is asked for reports."""

    def __init__(self, hours: float = 1.5) -> None:
        self.transponder = _to_degrees(TRANSPONDER_M)
        self._duration_s = 3600 * hours
        self._random = random.Random(0)
        self._place_m, self._ahead = 0j, 1j
        self._watch_m, self._watch_radius_m = 0j, 25.0

    def reports(self) -> Iterator[Report]:
        for count in range(round(self._duration_s / REPORT_INTERVAL_S)):
            noise_m = complex(self._random.gauss(0, 0.5), self._random.gauss(0, 0.5))
            heading = (90 - math.degrees(cmath.phase(self._ahead))) % 360
            time = START_TIME + count * REPORT_INTERVAL_S
            yield Report(time, _to_degrees(self._place_m + noise_m), heading)
            self._swim(self._random.uniform(0.8, 1.1) * REPORT_INTERVAL_S)

    def go_to_watch(self, lat: float, lon: float, radius_m: float) -> None:
        """Head for a place, and turn back for it whenever further off than the radius."""
        east_m = (lon - START_LON) * METRES_A_DEGREE_EAST
        north_m = (lat - START_LAT) * METRES_A_DEGREE_NORTH
        self._watch_m, self._watch_radius_m = complex(east_m, north_m), radius_m

    def range_to(self, target: str) -> float | None:
        """The one-way slant distance at 1500 m/s, or None if the ping got no answer."""
        slant_m = math.hypot(abs(TRANSPONDER_M - self._place_m), TRANSPONDER_DEPTH_M)
        heard = target == "1" and slant_m < 900 and self._random.random() > 0.1
        return slant_m + self._random.gauss(0, 1) if heard else None

    def _swim(self, distance_m: float) -> None:
        to_watch_m = self._watch_m - self._place_m
        if abs(to_watch_m) > self._watch_radius_m:
            limit_rad = distance_m / TURN_RADIUS_M
            turn_rad = min(max(cmath.phase(to_watch_m / self._ahead), -limit_rad), limit_rad)
            self._ahead *= cmath.rect(1, turn_rad)
        self._place_m += distance_m * self._ahead + CURRENT_MPS * REPORT_INTERVAL_S


def _to_degrees(place_m: complex) -> tuple[float, float]:
    return (
        START_LAT + place_m.imag / METRES_A_DEGREE_NORTH,
        START_LON + place_m.real / METRES_A_DEGREE_EAST,
    )
