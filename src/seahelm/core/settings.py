"""What the operator states about a vehicle, whatever its mission."""

from typing import ClassVar

from msgspec import Struct

from seahelm.core.messages import MAX_SPEED_MPS, require_within

MAX_ENDURANCE_S = 30 * 86_400.0


class VehicleSettings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Fields are named as the flags, and are in metres and seconds. A place is latitude, longitude.

    None means that the value is unknown, or follows from the others. An autopilot that
    `holds_ground_speed` hides the current along its track.
    """

    LIMITS: ClassVar[dict[str, tuple[float, float]]] = {
        "speed": (0.01, MAX_SPEED_MPS),
        "turn_radius": (0.0, 5_000.0),
        "endurance": (1.0, MAX_ENDURANCE_S),
        "reserve": (0.0, 0.9),
        "charge": (0.0, 1.0),
        "latency": (0.0, 10.0),
        "margin": (0.0, 10_000.0),
        "separation": (1.0, 1_000.0),
        "seed": (0, 2**32 - 1),
    }

    speed: float = 1.0
    turn_radius: float = 3.0
    pivots: bool = False
    endurance: float | None = None
    reserve: float = 0.15
    charge: float | None = None
    latency: float | None = None
    holds_ground_speed: bool = False
    home: tuple[float, float] | None = None
    margin: float = 20.0
    separation: float = 10.0
    seed: int = 0

    def __post_init__(self) -> None:
        for name, limits in self.LIMITS.items():
            require_within(name.replace("_", "-"), getattr(self, name), *limits)
        require_place("home", self.home)

    def boat_names(self) -> list[str]:
        return ["1"]


def require_place(name: str, place: tuple[float, float] | None) -> None:
    if place:
        require_within(f"{name}'s latitude", place[0], -90, 90)
        require_within(f"{name}'s longitude", place[1], -360, 360)
