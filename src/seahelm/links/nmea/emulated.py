"""A crewed boat with a satellite receiver, a compass and an autopilot that follows APB."""

import math
from contextlib import suppress
from datetime import UTC, datetime

from seahelm.links.emulation.interface import Simulation
from seahelm.links.lines import LineReader
from seahelm.links.nmea.sentence import (
    KNOT_MPS,
    Sentence,
    frame,
    parse,
    read_number,
    write_bearing,
    write_place,
    write_time_of_day,
)

REPORT_EVERY_S = 1.0
CREW_STOPS_AFTER_S = 10.0
"""Left without orders, the autopilot keeps its heading until the crew stops the boat."""


class EmulatedBoat:
    def __init__(self, sea: Simulation) -> None:
        self._sea = sea
        self._lines = LineReader()
        self._steered_s = self._reported_s = -math.inf

    def receive(self, data: bytes, now_s: float) -> None:
        for line in self._lines.read(data, now_s):
            match parse(line):
                # Like pypilot, it does not look at the status flags.
                case Sentence(kind="APB", fields=[*_, heading, "T", _]):
                    with suppress(ValueError):
                        self._sea.vehicle.steer_heading(read_number(heading, 0, 360))
                        self._steered_s = now_s

    def transmit(self, now_s: float) -> bytes:
        if now_s - self._steered_s > CREW_STOPS_AFTER_S:
            self._sea.vehicle.waypoint_m = None
        if now_s - self._reported_s < REPORT_EVERY_S:
            return b""
        self._reported_s = now_s
        fix, velocity_mps = self._sea.vehicle.fix(now_s), self._sea.vehicle.velocity_mps
        time, date = write_time_of_day(now_s), f"{datetime.fromtimestamp(now_s, UTC):%d%m%y}"
        place = write_place(fix.lat, fix.lon, decimals=5)
        knots = abs(velocity_mps) / KNOT_MPS
        course = write_bearing(math.degrees(math.atan2(velocity_mps.real, velocity_mps.imag)))
        # Many receivers go on sending a position that they have marked as invalid.
        status, mode, quality = ("V", "N", 0) if "no-fix" in self._sea.faults else ("A", "A", 1)
        return (
            frame(f"HEHDT,{write_bearing(fix.heading)},T")
            + frame(f"GNRMC,{time},{status},{place},{knots:.2f},{course},{date},,,{mode}")
            + frame(f"GNGGA,{time},{place},{quality},12,0.8,0.0,M,0.0,M,,")
        )
