"""What the relay needs of a vehicle, and of those who watch."""

from __future__ import annotations

import math
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

METRES_PER_DEGREE = 111_200.0


class Place(NamedTuple):
    """Offsets are east + i north in metres, on a flat earth: good to 1% over a leg."""

    lat: float
    lon: float

    def offset_m(self, other: Place) -> complex:
        east_deg = math.remainder(other.lon - self.lon, 360) * math.cos(math.radians(self.lat))
        return METRES_PER_DEGREE * complex(east_deg, other.lat - self.lat)

    def moved(self, offset_m: complex) -> Place:
        offset_deg = offset_m / METRES_PER_DEGREE
        lon = self.lon + offset_deg.real / math.cos(math.radians(self.lat))
        return Place(self.lat + offset_deg.imag, math.remainder(lon, 360))


class NavEvent(NamedTuple):
    """The fields of a `nav` event, and the height above the ellipsoid if it is known."""

    time: float
    lat: float
    lon: float
    heading: float
    depth: float = 0.0
    battery: float | None = None
    sd: float | None = None
    altitude: float = math.nan

    @property
    def place(self) -> Place:
        return Place(self.lat, self.lon)

    @property
    def valid(self) -> bool:
        needed = self.time, self.lat, self.lon, self.heading, self.depth
        # Navigation filters give 0, 0 until they have a position.
        return all(map(math.isfinite, needed)) and self.place != (0, 0)

    def as_event(self) -> dict[str, Any]:
        fields = {**self._asdict(), "type": "nav", "altitude": None}
        return {name: value for name, value in fields.items() if value is not None}


class ControlLostError(Exception):
    """Somebody else has the vehicle, or it will not obey."""


class Autopilot(Protocol):
    """Any method may raise `ControlLostError`. After that, nothing is called before `engage`."""

    def engage(self, here: NavEvent) -> None: ...

    def supervise(self, here: NavEvent) -> None:
        """Called several times a second, and before every command."""

    def go_to(self, here: NavEvent, goal: Place, ground_speed_mps: float | None = None) -> None:
        """The speed is given only if guidance was told that the autopilot holds one."""

    def hold(self, here: NavEvent) -> None:
        """Called again at every fix while the vehicle should drift with a piece."""


class Outputs(Protocol):
    def publish(
        self, event: dict[str, Any], reply: dict[str, Any], here: NavEvent | None
    ) -> None: ...

    @property
    def warn(self) -> Callable[[str], None]: ...
