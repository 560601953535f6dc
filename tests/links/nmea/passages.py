"""A boat on NMEA and each modem, through real sockets and pseudo-terminals, in lockstep."""

import json
import time
from contextlib import closing

from links.rig import NO_CHART, START_S, apart_m, sail
from msgspec.json import encode
from msgspec.structs import replace
from peers import DEADLINE_S

from seahelm.core.messages import Range
from seahelm.formats.policy import SHIPPED
from seahelm.formats.profiles import read_profile
from seahelm.guidance.settings import TrackSettings
from seahelm.links.emulation.emulator import Emulator, Lockstep, ServedDevice
from seahelm.links.emulation.ends import serve
from seahelm.links.flags import ModemFlags, connect_modem
from seahelm.links.nmea.emulated import EmulatedBoat
from seahelm.links.real_time import RealTimeLink, VehicleEndpoint
from seahelm.links.registry import connect_vehicle, find_kind
from seahelm.links.stdio import StdioLink
from seahelm.runtime.assembly import assemble
from seahelm.sim.target_world import TargetWorld

SOCKET = "socket://127.0.0.1:0"
SETTINGS = replace(
    TrackSettings(**read_profile("blueboat")), target="2", target_depth=30.0, target_speed=0.0
)


class Prompt:
    """One end of a real port. It waits for what the other end wrote, as lockstep time would not."""

    def __init__(self, end):
        self._end, self.owed, self.written = end, 0, b""
        self.other = None

    def __getattr__(self, name):
        return getattr(self._end, name)

    def read(self, argument):
        data, deadline_s = self._end.read(argument), time.monotonic() + DEADLINE_S
        while len(data) < self.owed:
            assert time.monotonic() < deadline_s, "the bytes never came"
            data += self._end.read(argument)
        self.owed = 0
        return data

    def write(self, data):
        self._end.write(data)
        self.other.owed += len(data)
        self.written += data


def in_step(connection, far_stream):
    near, far = Prompt(connection._port), Prompt(far_stream)
    near.other, far.other, connection._port = far, near, near
    return far


def over_ports(run, settings, duration_s, modem, boat_at=SOCKET, faults=(), autopilot=EmulatedBoat):
    """The sea afterwards, the last entry, and all that was sent to the autopilot."""
    sea = TargetWorld(settings, NO_CHART, START_S)
    kind, modem_at = find_kind("modem", modem)
    far_helm, helm_at = serve(boat_at)
    far_ranger, ranger_at = serve(modem_at)
    ((named, options),) = ModemFlags(modem=(modem.removesuffix(modem_at) + ranger_at,)).modems(
        settings
    )
    helm, ranger = (
        connect_vehicle(f"nmea:{helm_at}", settings),
        connect_modem(named, options, settings),
    )
    boat = ServedDevice(autopilot(sea), in_step(helm, far_helm))
    device = kind.emulator(sea, options)
    emulator = Emulator(
        sea, boat, ServedDevice(device, in_step(ranger.connection, far_ranger)), faults
    )
    with closing(emulator), closing(helm), closing(ranger):
        link = RealTimeLink(
            {"1": VehicleEndpoint(helm, ranger)}, Lockstep(emulator, step_s=0.25), duration_s
        )
        last = sail(run, link, assemble(settings, NO_CHART, SHIPPED), settings)
    return sea, last, boat.stream.other.written


class LineVehicle:
    """The same sea, as both files of the line protocol. As on NMEA, fixes state no accuracy."""

    def __init__(self, sea, duration_s):
        self._sea, self._end_s, self._pinged = sea, sea.now_s + duration_s, False

    def readline(self):
        sea = self._sea
        if self._pinged:
            return encode(Range(sea.now_s, sea.settings.target, sea.range_m())) + b"\n"
        sea.advance(sea.now_s + 1)
        fix = replace(sea.vehicle.fix(sea.now_s), sd=None)
        return encode(fix) + b"\n" if sea.now_s <= self._end_s else b""

    def write(self, line):
        reply = json.loads(line)
        self._pinged = bool(reply["ping"])
        match reply["command"]:
            case {"type": "waypoint", "lat": lat, "lon": lon}:
                self._sea.vehicle.steer_to(lat, lon)
            case {"type": "hold"}:
                self._sea.vehicle.waypoint_m = None

    def flush(self):
        pass


def over_stdio(run, settings, duration_s):
    sea = TargetWorld(settings, NO_CHART, START_S)
    vehicle = LineVehicle(sea, duration_s)
    tracker = assemble(settings, NO_CHART, SHIPPED)
    return sea, sail(run, StdioLink(vehicle.readline, vehicle), tracker, settings)


def error_m(sea, last, *_):
    (estimate,) = last.reply.targets
    return apart_m((estimate.lat, estimate.lon), sea.truth())
