"""What the operator states about a collecting mission."""

from math import inf

from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import MAX_TIME_S
from seahelm.core.settings import MAX_ENDURANCE_S, VehicleSettings, require_place

MAX_BOATS = 50
MAX_TRIPS = 20


class CollectSettings(VehicleSettings, frozen=True, kw_only=True):
    """`start` is the departure, in Unix time, and `capacity` is in kg.

    `windage` is the share of the wind's velocity that debris adds to the current's.
    """

    LIMITS = VehicleSettings.LIMITS | {
        "start": (-MAX_TIME_S, MAX_TIME_S),
        "boats": (1, MAX_BOATS),
        "trips": (1, MAX_TRIPS),
        "recharge_time": (0.0, MAX_ENDURANCE_S),
        "capacity": (0.001, 1e9),
        "pickup_time": (0.0, 86_400.0),
        "windage": (0.0, 0.2),
    }

    home: tuple[float, float]
    finish: tuple[float, float] | None = None
    start: float = 0.0
    boats: int = 1
    endurance: float = 6 * 3_600.0
    trips: int = 1
    recharge_time: float = 3_600.0
    capacity: float | None = None
    pickup_time: float = 30.0
    windage: float = 0.01

    def __post_init__(self) -> None:
        super().__post_init__()
        require_place("finish", self.finish)

    def boat_names(self) -> list[str]:
        return [str(number) for number in range(1, self.boats + 1)]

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
