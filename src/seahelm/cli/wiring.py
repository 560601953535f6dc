"""From `--vehicle` and `--modem` to open connections."""

import sys
import time
from contextlib import ExitStack, closing
from math import inf
from pkgutil import resolve_name
from typing import Any, cast

from seahelm.cli.flags import ModemFlags
from seahelm.core.chart import Chart
from seahelm.core.errors import InputError
from seahelm.core.extras import Extra, require_extra
from seahelm.guidance.settings import TrackSettings
from seahelm.links.clock import SteadyClock
from seahelm.links.connection import Connection
from seahelm.links.devices import Cruise, ModemDriver, VehicleDriver
from seahelm.links.interface import Link
from seahelm.links.real_time import RealTimeLink
from seahelm.links.registry import MODEMS, VEHICLES, Kind, find_kind
from seahelm.links.stdio import StdioLink, read_standard_input
from seahelm.links.with_modem import WithModem


def open_link(
    vehicle: str,
    modem: ModemFlags,
    settings: TrackSettings,
    chart: Chart,
    pings: int,
    duration_s: float | None,
    time_scale: float,
) -> Link:
    """Nothing is sent until the link is asked for events."""
    if vehicle in ("sim", "stdio") and (duration_s or time_scale != 1):
        raise InputError(f"--duration and --time-scale are not for --vehicle {vehicle}")
    if vehicle == "sim":
        from seahelm.sim.simulated import SimulatedLink

        if modem.modem:
            raise InputError("--modem needs a real vehicle; name one with --vehicle")
        return SimulatedLink(settings, chart, pings, start_time=float(int(time.time())))
    if vehicle == "stdio":
        lines = StdioLink(read_standard_input, sys.stdout.buffer)
        return WithModem(lines, connect_modem(modem, settings)) if modem.modem else lines
    with ExitStack() as unfinished:
        helm = unfinished.enter_context(closing(connect_vehicle(vehicle, settings)))
        ranger = connect_modem(modem, settings)
        unfinished.pop_all()
    return RealTimeLink(helm, ranger, SteadyClock(time_scale), duration_s or inf)


def connect_vehicle(
    vehicle: str, settings: Cruise, role: str = "vehicle"
) -> Connection[VehicleDriver]:
    kind, address = find_kind(VEHICLES, "--vehicle", vehicle)
    driver: VehicleDriver = part(kind, kind.driver)(settings)
    return Connection(role, vehicle, driver, part(kind, kind.port)(address, kind.baud))


def connect_modem(flags: ModemFlags, settings: TrackSettings) -> Connection[ModemDriver]:
    if flags.modem is None:
        raise InputError("this vehicle needs --modem KIND:PORT, as in nanomodem:/dev/ttyUSB0")
    kind, address = find_kind(MODEMS, "--modem", flags.modem)
    driver: ModemDriver = part(kind, kind.driver)(flags.options(settings))
    return Connection("modem", flags.modem, driver, part(kind, kind.port)(address, kind.baud))


def part(kind: Kind, name: str) -> Any:
    """Import one of the callables that a kind names."""
    require_extra(cast(Extra, kind.extra))
    return resolve_name(name)
