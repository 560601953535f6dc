"""The kinds of vehicle and modem that the command line can name. Each is imported only if named.

`driver` and `far_end` name callables, as `module:attribute`:

| | `driver` | `far_end` |
|---|---|---|
| A vehicle | `(TrackSettings) -> VehicleDriver` | `(Sea) -> FarEnd` |
| A modem | `(ModemOptions) -> ModemDriver` | `(Sea, ModemOptions) -> FarEnd` |
"""

from collections.abc import Mapping
from typing import NamedTuple

from seahelm.core.errors import InputError


class Kind(NamedTuple):
    """`port` names a `(address, baud) -> Port`, and `extra` the install that the kind needs."""

    driver: str
    far_end: str
    baud: int
    extra: str = "serial"
    port: str = "seahelm.links.ports:serial_port"


VEHICLES: dict[str, Kind] = {
    "mavlink": Kind(
        "seahelm.links.mavlink.driver:ArduPilot",
        "seahelm.links.mavlink.emulated:EmulatedArduPilot",
        baud=115_200,
        extra="mavlink",
        port="seahelm.links.mavlink.port:mavlink_port",
    ),
}

MODEMS: dict[str, Kind] = {}


def find_kind(kinds: Mapping[str, Kind], flag: str, value: str) -> tuple[Kind, str]:
    """The kind and the address in a flag's `KIND:ADDRESS`."""
    name, _, address = value.partition(":")
    if name not in kinds or not address:
        raise InputError(
            f"{flag} {value}: expected KIND:ADDRESS, where KIND is one of {', '.join(kinds)}"
        )
    return kinds[name], address
