"""Bytes to and from messages, and the numbers that both ends of the link use."""

from io import BytesIO
from typing import Any, NamedTuple, TypeAlias

from pymavlink.dialects.v20 import ardupilotmega as dialect

__all__ = ["dialect"]

Message: TypeAlias = Any
"""pymavlink generates a class for each kind, and ships no types."""

DEGREES_E7 = 1e7
UNKNOWN_HEADING = 65_535
POSITION_ONLY = 3576
"""Rover's wiki gives 3580, which also masks the altitude. Sub discards that one whole."""
VELOCITY_AND_TURN_RATE = 1479


class Firmware(NamedTuple):
    name: str
    guided_mode: int
    dives: bool


ROVER = Firmware("Rover", dialect.ROVER_MODE_GUIDED, dives=False)
SUB = Firmware("Sub", dialect.SUB_MODE_GUIDED, dives=True)
FIRMWARES = {
    dialect.MAV_TYPE_GROUND_ROVER: ROVER,
    dialect.MAV_TYPE_SURFACE_BOAT: ROVER,
    dialect.MAV_TYPE_SUBMARINE: SUB,
}


class Wire:
    """Messages sent through `out` wait until they are taken. Bad checksums are dropped."""

    def __init__(self, system: int, component: int) -> None:
        self._outbox = BytesIO()
        self.out = dialect.MAVLink(self._outbox, system, component)
        self.forget_partial_input()

    def forget_partial_input(self) -> None:
        self._parser = dialect.MAVLink(None)
        self._parser.robust_parsing = True

    def parse(self, data: bytes) -> list[Message]:
        return (data and self._parser.parse_buffer(data)) or []

    def command(self, target: tuple[int, int], number: int, *parameters: float) -> None:
        self.out.command_long_send(*target, number, 0, *parameters, *[0] * (7 - len(parameters)))

    def take(self) -> bytes:
        data = self._outbox.getvalue()
        self._outbox.seek(0)
        self._outbox.truncate()
        return data
