"""What the operator states. A field's name, help, limits and default are also its flag's."""

from functools import cache
from math import inf
from typing import Annotated, Any, NamedTuple, TypeAlias, get_origin, get_type_hints

from msgspec import Struct

from seahelm.core.messages import MAX_SPEED_MPS, require_within

MAX_ENDURANCE_S = 30 * 86_400.0
ALIASES = {"battery_reserve": "reserve"}

OPEN_WATER_MARGIN_M = 20.0
_GAP_RADII = 5.0
_USUAL = "Default: 20, or when collecting the turn radius plus 1.5, from 4.5 to 20."

Pair: TypeAlias = tuple[float, float]


class Margins(NamedTuple):
    """How far routes keep from each kind of hazard."""

    land_m: float
    fence_m: float
    zone_m: float

    @classmethod
    def all_of(cls, margin_m: float) -> "Margins":
        return cls(margin_m, margin_m, margin_m)


class Flag(NamedTuple):
    help: str
    lowest: float | None = None
    highest: float = inf

    def check(self, name: str, value: Any) -> None:
        if self.lowest is not None:
            require_within(name.replace("_", "-"), value, self.lowest, self.highest)


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """A group of flags. A subclass that repeats a field with no `Flag` changes only its default."""

    def __post_init__(self) -> None:
        for name, flag in flags_of(type(self)).items():
            flag.check(name, getattr(self, name))


@cache
def flags_of(kind: type) -> dict[str, Flag]:
    return {
        name: hint.__metadata__[0]
        for base in reversed(kind.__mro__)
        for name, hint in get_type_hints(base, include_extras=True).items()
        if get_origin(hint) is Annotated
    }


class VehicleSettings(Settings, frozen=True, kw_only=True):
    """A vehicle, whatever its mission. None means unknown, or that it follows from the rest.

    An autopilot that `holds_ground_speed` hides the current along its track.
    """

    speed: Annotated[float, Flag("Cruise speed through water, in m/s.", 0.01, MAX_SPEED_MPS)] = 1.0
    turn_radius: Annotated[float, Flag("The tightest turn at that speed, in m.", 0, 5_000)] = 3.0
    pivots: Annotated[bool, Flag("It can turn on the spot.")] = False
    endurance: Annotated[
        float | None, Flag("Seconds that a full battery lasts.", 1, MAX_ENDURANCE_S)
    ] = None
    reserve: Annotated[float, Flag("The share of the battery to keep.", 0, 0.9)] = 0.15
    charge: Annotated[
        float | None, Flag("The battery's share at the start, for a vehicle with no gauge.", 0, 1)
    ] = None
    latency: Annotated[
        float | None,
        Flag("Seconds from a fix until its reply acts. Default 0.5; on sim and stdio, 0.", 0, 10),
    ] = None
    holds_ground_speed: Annotated[
        bool, Flag("Its autopilot keeps a speed over the ground. MAVLink needs no telling.")
    ] = False
    home: Annotated[Pair | None, Flag("Where to come back to. Default: the first fix.")] = None
    margin: Annotated[
        float | None, Flag("Metres to keep from zones (default 20), land and fence.", 0, 10_000)
    ] = None
    land_margin: Annotated[float | None, Flag(f"The same, for land. {_USUAL}", 0, 10_000)] = None
    fence_margin: Annotated[float | None, Flag("The same, for the fence.", 0, 10_000)] = None
    separation: Annotated[float, Flag("Metres to keep between boats.", 1, 1_000)] = 10.0
    seed: Annotated[int, Flag("For all that is drawn at random.", 0, 2**32 - 1)] = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        require_place("home", self.home)

    def boat_names(self) -> list[str]:
        return ["1"]

    def berths(self) -> list[tuple[float, float]]:
        return [self.home] if self.home else []

    def margins(self) -> Margins:
        return self._margins(OPEN_WATER_MARGIN_M)

    def least_margins(self) -> Margins:
        """What a vehicle keeps at the one place that it has come for, such as a piece by a quay."""
        return self.margins()

    def narrowest_m(self) -> float:
        """Routes go round a gap that leaves less than this between the margins, if they can.

        In a stream, the safety layer turns a vehicle back from a gap with no room to turn in.
        """
        return _GAP_RADII * self.turn_radius - 2 * min(self.margins())

    def _margins(self, unstated_m: float) -> Margins:
        """`unstated_m` is for land or a fence whose margin is not given."""
        shore_m = unstated_m if self.margin is None else self.margin
        return Margins(
            shore_m if self.land_margin is None else self.land_margin,
            shore_m if self.fence_margin is None else self.fence_margin,
            OPEN_WATER_MARGIN_M if self.margin is None else self.margin,
        )


def require_place(name: str, place: Pair | None) -> None:
    if place:
        require_within(f"{name}'s latitude", place[0], -90, 90)
        require_within(f"{name}'s longitude", place[1], -360, 360)
