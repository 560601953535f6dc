"""What the operator states about a collecting mission."""

from math import inf

from msgspec import Struct

from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import MAX_SPEED_MPS, MAX_TIME_S, require_within

MAX_BOATS = 50
MAX_TRIPS = 20
MAX_ENDURANCE_S = 30 * 86_400.0

_LIMITS = {
    "start": (-MAX_TIME_S, MAX_TIME_S),
    "boats": (1, MAX_BOATS),
    "speed": (0.01, MAX_SPEED_MPS),
    "endurance": (1.0, MAX_ENDURANCE_S),
    "reserve": (0.0, 0.9),
    "trips": (1, MAX_TRIPS),
    "recharge_time": (0.0, MAX_ENDURANCE_S),
    "capacity": (0.001, 1e9),
    "turn_radius": (0.0, 5_000.0),
    "pickup_time": (0.0, 86_400.0),
    "margin": (0.0, 10_000.0),
    "windage": (0.0, 0.2),
    "seed": (0, 2**32 - 1),
}


class CollectSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Fields are named as the flags of `seahelm collect`, and are in metres, seconds and kg.

    Places are a latitude and a longitude. `start` is the departure, in Unix time. `windage` is the
    share of the wind's velocity that debris adds to the current's.
    """

    home: tuple[float, float]
    finish: tuple[float, float] | None = None
    start: float = 0.0
    boats: int = 1
    speed: float = 1.0
    endurance: float = 6 * 3_600.0
    reserve: float = 0.15
    trips: int = 1
    recharge_time: float = 3_600.0
    capacity: float | None = None
    turn_radius: float = 3.0
    pickup_time: float = 30.0
    margin: float = 20.0
    windage: float = 0.01
    seed: int = 0

    def __post_init__(self) -> None:
        for name, limits in _LIMITS.items():
            require_within(name.replace("_", "-"), getattr(self, name), *limits)
        for name, (lat, lon) in {"home": self.home, "finish": self.finish or self.home}.items():
            require_within(f"{name}'s latitude", lat, -90, 90)
            require_within(f"{name}'s longitude", lon, -360, 360)

    def frame(self) -> LocalFrame:
        return LocalFrame(*self.home)

    @property
    def trip_s(self) -> float:
        """How long a boat may be out on a full battery. Pick-ups drain it as sailing does."""
        return self.endurance * (1 - self.reserve)

    @property
    def mission_s(self) -> float:
        """The longest that the batteries could last, reserves and recharging included."""
        return self.trips * self.endurance + (self.trips - 1) * self.recharge_time

    @property
    def capacity_kg(self) -> float:
        return inf if self.capacity is None else self.capacity
