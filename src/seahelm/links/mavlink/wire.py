"""Bytes to and from messages, and the numbers that both ends of the link use."""

import math
from io import BytesIO
from typing import Any, NamedTuple, TypeAlias

from pymavlink.dialects.v20 import ardupilotmega as dialect

__all__ = ["dialect"]

Message: TypeAlias = Any
"""pymavlink generates a class for each kind, and ships no types."""

Place: TypeAlias = tuple[float, float]
"""Latitude, then longitude."""

DEGREES_E7 = 1e7
UNKNOWN_HEADING = 65_535
POSITION_ONLY = 3576
"""Rover's wiki gives 3580, which also masks the altitude. Sub discards that one whole."""
VELOCITY_AND_TURN_RATE = 1479
VELOCITY_AND_YAW = 2503


class Firmware(NamedTuple):
    """`modes` names the enumeration of its modes."""

    modes: str
    guided_mode: int
    dives: bool


ROVER = Firmware("ROVER_MODE", dialect.ROVER_MODE_GUIDED, dives=False)
SUB = Firmware("SUB_MODE", dialect.SUB_MODE_GUIDED, dives=True)
FIRMWARES = {
    dialect.MAV_TYPE_GROUND_ROVER: ROVER,
    dialect.MAV_TYPE_SURFACE_BOAT: ROVER,
    dialect.MAV_TYPE_SUBMARINE: SUB,
}


def place_of(lat_e7: int, lon_e7: int) -> Place:
    return lat_e7 / DEGREES_E7, lon_e7 / DEGREES_E7


def e7(place: Place) -> tuple[int, int]:
    return round(place[0] * DEGREES_E7), round(math.remainder(place[1], 360) * DEGREES_E7)


def enum_name(enumeration: str, value: int) -> str:
    """Without its prefix. One that is newer than the dialect gives its number."""
    entry = dialect.enums[enumeration].get(value)
    name = entry.name.removeprefix(f"{enumeration}_") if entry else "ENUM_END"
    return str(value) if name == "ENUM_END" else name


class Wire:
    """Messages sent through `out` wait until they are taken. Bad checksums are dropped.

    Commands and targets go to `peer`, a system and a component.
    """

    def __init__(self, system: int, component: int) -> None:
        self.peer, self._outbox = (0, 0), BytesIO()
        self.out = dialect.MAVLink(self._outbox, system, component)
        self.forget_partial_input()

    def forget_partial_input(self) -> None:
        self._parser = dialect.MAVLink(None)
        self._parser.robust_parsing = True

    def parse(self, data: bytes) -> list[Message]:
        return (data and self._parser.parse_buffer(data)) or []

    def command(self, number: int, *parameters: float) -> None:
        self.out.command_long_send(*self.peer, number, 0, *parameters, *[0] * (7 - len(parameters)))

    def set_target(self, place: Place, mask: int, depth_m: float = 0.0) -> None:
        frame = dialect.MAV_FRAME_GLOBAL_RELATIVE_ALT_INT
        self.out.set_position_target_global_int_send(
            0, *self.peer, frame, mask, *e7(place), -depth_m, *[0.0] * 8
        )

    def take(self) -> bytes:
        data = self._outbox.getvalue()
        self._outbox.seek(0)
        self._outbox.truncate()
        return data
