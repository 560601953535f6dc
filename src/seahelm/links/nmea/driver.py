"""A boat whose instruments and autopilot speak NMEA 0183."""

import math

from seahelm.core.messages import Nav, Reply, Waypoint
from seahelm.core.settings import VehicleSettings
from seahelm.links.lines import LineReader
from seahelm.links.nmea import steering
from seahelm.links.nmea.emulated import EmulatedBoat
from seahelm.links.nmea.instruments import FRESH_S, Instruments
from seahelm.links.nmea.leg import SHORTEST_LEG_S, Leg
from seahelm.links.nmea.port import nmea_port
from seahelm.links.nmea.readings import readings
from seahelm.links.nmea.sentence import parse
from seahelm.links.registry import DeviceKind

STEER_EVERY_S = 1.0
SHORTEST_GAP_S = 0.6
"""For a new waypoint. pypilot drops an APB that comes within 0.5 s of the last."""
ALARM_EVERY_S = 5.0


class NmeaBoat:
    """NMEA cannot hold a boat. On a hold, or with no fix, it stops steering and raises an alarm.

    It says nothing at all until it has had a waypoint.
    """

    def __init__(self, _settings: VehicleSettings) -> None:
        self.trouble: str | None = None
        self._lines, self._instruments = LineReader(), Instruments()
        self._fix: Nav | None = None
        self._waypoint: Waypoint | None = None
        self._hold_reason: str | None = None
        self._steered_to: Waypoint | None = None
        self._leg: Leg | None = None
        self._steered_s = self._alarmed_s = -math.inf
        self._alarm: str | None = None

    @property
    def settled(self) -> bool:
        return self._steered_to == self._waypoint

    def reset(self, now_s: float) -> None:
        self._lines.drop_partial()
        self._alarmed_s = -math.inf

    def receive(self, data: bytes, now_s: float) -> list[Nav]:
        sentences = filter(None, map(parse, self._lines.read(data, now_s)))
        fix = self._instruments.hear(
            (reading for sentence in sentences for reading in readings(sentence)), now_s
        )
        self._fix = fix or self._fix
        troubles = (self._alarm, self._lines.trouble, self._instruments.trouble(now_s))
        self.trouble = "; ".join(filter(None, troubles)) or None
        return [fix] if fix else []

    def obey(self, reply: Reply, now_s: float) -> None:
        if reply.command is not None:
            self._waypoint = reply.command if isinstance(reply.command, Waypoint) else None
            self._hold_reason = reply.reason

    def transmit(self, now_s: float) -> bytes:
        if self._waypoint and self._fix and now_s - self._fix.time <= FRESH_S:
            return self._steer(self._fix, self._waypoint, now_s)
        if self._steered_to or self._alarm:
            return self._stop(
                "the fixes have stopped" if self._waypoint else self._hold_reason, now_s
            )
        return b""

    def _steer(self, fix: Nav, waypoint: Waypoint, now_s: float) -> bytes:
        gap_s = STEER_EVERY_S if waypoint == self._steered_to else SHORTEST_GAP_S
        if now_s - self._steered_s < gap_s:
            return b""
        all_clear = steering.all_clear(now_s) if self._alarm else b""
        self._leg = self._leg_to(waypoint, fix, now_s)
        self._steered_to, self._steered_s, self._alarm = waypoint, now_s, None
        return steering.steer(fix, self._leg, waypoint) + all_clear

    def _leg_to(self, waypoint: Waypoint, fix: Nav, now_s: float) -> Leg:
        leg = self._leg
        young = leg and now_s - leg.began_s < SHORTEST_LEG_S
        if leg and self._steered_to and (young or leg.leads_to(waypoint, fix)):
            return leg
        return Leg(leg.number + 1 if leg else 1, Waypoint(fix.lat, fix.lon), waypoint, now_s)

    def _stop(self, reason: str | None, now_s: float) -> bytes:
        if self._alarm and now_s - self._alarmed_s < ALARM_EVERY_S:
            return b""
        self._alarm = f"TAKE THE HELM: {reason or 'guidance holds'}"
        self._steered_to, self._alarmed_s = None, now_s
        # The next steering waits its turn too, so that flapping cannot fill a slow line.
        self._steered_s = now_s
        return steering.STOP_STEERING + steering.alarm(now_s, self._alarm)


KIND = DeviceKind(NmeaBoat, EmulatedBoat, baud=4_800, port=nmea_port)
