"""What the operator states about a collecting mission."""

from math import inf
from typing import Annotated

from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import MAX_TIME_S
from seahelm.core.settings import (
    MAX_ENDURANCE_S,
    OPEN_WATER_MARGIN_M,
    Flag,
    Margins,
    Pair,
    VehicleSettings,
    require_place,
)

MAX_BOATS = 50
MAX_TRIPS = 20
TIDE_S = 45_000.0
"""A little more than one tidal cycle."""
_HARBOUR_MARGIN_M, _BEYOND_TURN_M = 4.5, 1.5  # so that the usual reach takes in the wall


class CollectSettings(VehicleSettings, frozen=True, kw_only=True):
    """`start` is in Unix time."""

    home: Annotated[Pair, Flag("Where the boats start, unload and recharge, in degrees.")]
    finish: Annotated[Pair | None, Flag("Where each boat's last trip ends. Default: home.")] = None
    start: Annotated[
        float, Flag("Departure, as in 2026-05-04T08:30Z. Default: now.", -MAX_TIME_S, MAX_TIME_S)
    ] = 0.0
    boats: Annotated[int, Flag("How many.", 1, MAX_BOATS)] = 1
    endurance: float = 6 * 3_600.0
    trips: Annotated[int, Flag("The most trips that a boat makes.", 1, MAX_TRIPS)] = 1
    recharge_time: Annotated[float, Flag("Seconds between trips.", 0, MAX_ENDURANCE_S)] = 3_600.0
    max_wait: Annotated[
        float, Flag("The most seconds that a trip waits at home for the tide.", 0, 2 * TIDE_S)
    ] = TIDE_S / 2
    capacity: Annotated[float | None, Flag("The bin, in kg. Default: no limit.", 0.001, 1e9)] = None
    pickup_time: Annotated[float, Flag("Seconds spent on each piece.", 0, 86_400)] = 30.0
    reach: Annotated[float, Flag("Metres within which a piece can be picked up.", 0.5, 500)] = 5.0
    windage: Annotated[float, Flag("The share of the wind that debris takes on.", 0, 0.2)] = 0.01

    def __post_init__(self) -> None:
        super().__post_init__()
        require_place("finish", self.finish)

    def boat_names(self) -> list[str]:
        return [str(number) for number in range(1, self.boats + 1)]

    def berths(self) -> list[tuple[float, float]]:
        return [self.home, self.finish or self.home]

    def margins(self) -> Margins:
        """Litter gathers in harbours, whose mouths and docks an open-water margin would close."""
        harbour_m = max(_HARBOUR_MARGIN_M, self.turn_radius + _BEYOND_TURN_M)
        return self._margins(min(harbour_m, OPEN_WATER_MARGIN_M))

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
    def look_ahead_s(self) -> float:
        """How long a forecast is of use: for waits, and for naming a time if a plan is declined."""
        return self.mission_s + self.max_wait + TIDE_S

    @property
    def capacity_kg(self) -> float:
        return inf if self.capacity is None else self.capacity
