"""What the autopilot has lately said of itself, and whether its position can be believed."""

import math
from contextlib import suppress

from seahelm.core.errors import InputError
from seahelm.core.messages import Nav
from seahelm.links.mavlink.wire import (
    FIRMWARES,
    UNKNOWN_HEADING,
    Firmware,
    Message,
    dialect,
    place_of,
)

HEARTBEAT_LOST_S = 4.5
REPORT_STALE_S = 3.0
REORDERING_MS = 5_000
"""A position stamped earlier than the last by more than this means that the autopilot rebooted."""

_UNKNOWN_ACC_MM = 10**7
_EKF_DOUBTS = dialect.EKF_CONST_POS_MODE | dialect.EKF_UNINITIALIZED | 1 << 15  # a GPS glitch


class Telemetry:
    """Follows the first Rover or Sub that it hears. `source` is its system and component.

    `armed` and `guided` are as its last heartbeat had them. `last_alarm` is its last urgent text.
    """

    def __init__(self) -> None:
        self.source: tuple[int, int] | None = None
        self.firmware: Firmware | None = None
        self.armed, self.guided, self.last_alarm = False, False, ""
        self._latest: dict[str, tuple[Message, float]] = {}
        self._rival_s = -math.inf

    def note(self, message: Message, now_s: float) -> bool:
        """Whether the message is news from our autopilot."""
        kind, source = message.get_type(), (message.get_srcSystem(), message.get_srcComponent())
        if kind == "HEARTBEAT":
            if message.autopilot != dialect.MAV_AUTOPILOT_ARDUPILOTMEGA:
                return False
            if message.type not in FIRMWARES:
                return False
            if self.source in (None, source):
                self.source, self.firmware = source, FIRMWARES[message.type]
                self.armed = bool(message.base_mode & dialect.MAV_MODE_FLAG_SAFETY_ARMED)
                self.guided = message.custom_mode == self.firmware.guided_mode
            else:
                self._rival_s = now_s
        if source != self.source or isinstance(message, dialect.MAVLink_unknown):
            return False
        last = self.fresh(kind, now_s) if kind == "GLOBAL_POSITION_INT" else None
        if last and 0 < last.time_boot_ms - message.time_boot_ms < REORDERING_MS:
            return False
        if kind == "STATUSTEXT" and message.severity <= dialect.MAV_SEVERITY_WARNING:
            self.last_alarm = self.last_alarm if message.chunk_seq else message.text
        self._latest[kind] = message, now_s
        return True

    def fresh(self, kind: str, now_s: float, within_s: float = REPORT_STALE_S) -> Message | None:
        message, heard_s = self._latest.get(kind, (None, -math.inf))
        return message if now_s - heard_s <= within_s else None

    def latest(self, kind: str) -> Message | None:
        return self._latest.get(kind, (None,))[0]

    def heartbeat(self, now_s: float) -> Message | None:
        return self.fresh("HEARTBEAT", now_s, HEARTBEAT_LOST_S)

    def has_rival(self, now_s: float) -> bool:
        return now_s - self._rival_s <= HEARTBEAT_LOST_S

    @property
    def dives(self) -> bool:
        return self.firmware is not None and self.firmware.dives

    def is_unhealthy(self, sensor: int) -> bool:
        status = self.latest("SYS_STATUS")
        enabled = status and status.onboard_control_sensors_enabled & sensor
        return bool(status and enabled and not status.onboard_control_sensors_health & sensor)

    def why_no_fix(self, now_s: float) -> str | None:
        """ArduPilot sends a position whether or not it has one, so the other reports must vouch."""
        position = self.fresh("GLOBAL_POSITION_INT", now_s)
        ekf, gps = self.fresh("EKF_STATUS_REPORT", now_s), self.fresh("GPS_RAW_INT", now_s)
        if position is None or position.lat == position.lon == 0:
            return "the autopilot reports no position"
        if not (ekf or gps):
            return "the autopilot reports neither its GPS nor its EKF"
        if ekf and (ekf.flags & _EKF_DOUBTS or not ekf.flags & dialect.EKF_POS_HORIZ_ABS):
            return "the autopilot's EKF has no position"
        submerged = ekf and self.dives
        if gps and gps.fix_type < dialect.GPS_FIX_TYPE_3D_FIX and not submerged:
            return "the GPS has no fix"
        return "the autopilot reports no heading" if position.hdg == UNKNOWN_HEADING else None

    def is_lost(self, now_s: float) -> bool:
        """Whether it says that it has no fix, as opposed to saying too little."""
        reports = "GLOBAL_POSITION_INT", "EKF_STATUS_REPORT"
        return all(self.fresh(kind, now_s) for kind in reports) and bool(self.why_no_fix(now_s))

    def fix(self, now_s: float) -> Nav | None:
        position = self.fresh("GLOBAL_POSITION_INT", now_s)
        if position is None or self.why_no_fix(now_s):
            return None
        status = self.fresh("SYS_STATUS", now_s)
        percent = status.battery_remaining if status else -1
        with suppress(InputError):
            return Nav(
                now_s,
                *place_of(position.lat, position.lon),
                position.hdg / 100,
                depth=-position.relative_alt / 1000 if self.dives else None,
                speed=math.hypot(position.vx, position.vy) / 100,
                battery=percent / 100 if 0 <= percent <= 100 else None,
                sd=self._fix_sd_m(now_s),
            )
        return None

    def _fix_sd_m(self, now_s: float) -> float | None:
        """Most receivers' `h_acc` is radial: the root of the sum of the variances east and north.

        It is 0 from one that has no figure. The EKF's "variances" are test ratios, not metres.
        """
        gps = self.fresh("GPS_RAW_INT", now_s)
        if gps and gps.fix_type >= dialect.GPS_FIX_TYPE_3D_FIX and 0 < gps.h_acc < _UNKNOWN_ACC_MM:
            return round(float(gps.h_acc) / 1000 / math.sqrt(2), 3) or 0.001
        return None
