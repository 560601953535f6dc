"""A boat on plain lines: it says `AT lat lon heading`, and takes `GO lat lon` or `STOP`."""

import math
from contextlib import suppress

from seahelm.core.messages import Hold, Nav, Waypoint
from seahelm.links.lines import LineReader
from seahelm.links.registry import DeviceKind


class Driver:
    """It repeats the standing command after each fix, so a lost line does no harm."""

    trouble = None

    def __init__(self, settings):
        self._lines, self._command, self.settled = LineReader(), "", True

    def reset(self, now_s):
        self._lines.drop_partial()

    def receive(self, data, now_s):
        fixes = []
        for line in self._lines.read(data, now_s):
            match line.split():
                case "AT", lat, lon, heading:
                    with suppress(ValueError):
                        fixes = [Nav(now_s, float(lat), float(lon), float(heading))]
                        self.settled = not self._command
        return fixes

    def obey(self, reply, now_s):
        match reply.command:
            case Waypoint(lat, lon):
                self._command, self.settled = f"GO {lat:.8f} {lon:.8f}\n", False
            case Hold():
                self._command, self.settled = "STOP\n", False

    def transmit(self, now_s):
        due, self.settled = "" if self.settled else self._command, True
        return due.encode()


class Emulator:
    def __init__(self, simulation):
        self._vehicle, self._lines, self._due_s = simulation.vehicle, LineReader(), -math.inf

    def receive(self, data, now_s):
        for line in self._lines.read(data, now_s):
            match line.split():
                case "GO", lat, lon:
                    self._vehicle.steer_to(float(lat), float(lon))
                case ["STOP"]:
                    self._vehicle.waypoint_m = None

    def transmit(self, now_s):
        if now_s < self._due_s:
            return b""
        self._due_s, fix = now_s + 1, self._vehicle.fix(now_s)
        return f"AT {fix.lat:.8f} {fix.lon:.8f} {fix.heading:.1f}\n".encode()


SKIFF = DeviceKind(Driver, Emulator, baud=57_600)
