"""What the autopilot has lately said of itself, and whether its position can be believed."""

import math
from contextlib import suppress

from seahelm.core.errors import InputError
from seahelm.core.messages import Nav
from seahelm.links.mavlink.wire import (
    DEGREES_E7,
    FIRMWARES,
    UNKNOWN_HEADING,
    Firmware,
    Message,
    dialect,
)

HEARTBEAT_LOST_S = 4.5
REPORT_STALE_S = 3.0
REORDERING_MS = 5_000
"""A position stamped earlier than the last by more than this means that the autopilot rebooted."""

_EKF_DOUBTS = dialect.EKF_CONST_POS_MODE | dialect.EKF_UNINITIALIZED | 1 << 15  # a GPS glitch


class Telemetry:
    """Follows the first Rover or Sub that it hears. `source` is its system and component."""

    def __init__(self) -> None:
        self.source: tuple[int, int] | None = None
        self.firmware: Firmware | None = None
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
            else:
                self._rival_s = now_s
        if source != self.source or isinstance(message, dialect.MAVLink_unknown):
            return False
        last = self.fresh(kind, now_s) if kind == "GLOBAL_POSITION_INT" else None
        if last and 0 < last.time_boot_ms - message.time_boot_ms < REORDERING_MS:
            return False
        self._latest[kind] = message, now_s
        return True

    def fresh(self, kind: str, now_s: float, within_s: float = REPORT_STALE_S) -> Message | None:
        message, heard_s = self._latest.get(kind, (None, -math.inf))
        return message if now_s - heard_s <= within_s else None

    def why_not_steer(self, now_s: float) -> str | None:
        heartbeat = self.fresh("HEARTBEAT", now_s, HEARTBEAT_LOST_S)
        if heartbeat is None or self.firmware is None:
            return "there is no heartbeat from an ArduPilot Rover or Sub"
        if now_s - self._rival_s <= HEARTBEAT_LOST_S:
            return "there is more than one vehicle on the link"
        if not heartbeat.base_mode & dialect.MAV_MODE_FLAG_SAFETY_ARMED:
            return "the vehicle is disarmed"
        if heartbeat.system_status >= dialect.MAV_STATE_CRITICAL:
            return "the autopilot is in a failsafe"
        if heartbeat.custom_mode != self.firmware.guided_mode:
            return "the vehicle is not in GUIDED"
        return None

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
        submerged = ekf and self.firmware and self.firmware.dives
        if gps and gps.fix_type < dialect.GPS_FIX_TYPE_3D_FIX and not submerged:
            return "the GPS has no fix"
        return "the autopilot reports no heading" if position.hdg == UNKNOWN_HEADING else None

    def fix(self, now_s: float) -> Nav | None:
        position = self.fresh("GLOBAL_POSITION_INT", now_s)
        if position is None or self.firmware is None or self.why_no_fix(now_s):
            return None
        status = self.fresh("SYS_STATUS", now_s)
        percent = status.battery_remaining if status else -1
        with suppress(InputError):
            return Nav(
                now_s,
                position.lat / DEGREES_E7,
                position.lon / DEGREES_E7,
                position.hdg / 100,
                depth=-position.relative_alt / 1000 if self.firmware.dives else None,
                speed=math.hypot(position.vx, position.vy) / 100,
                battery=percent / 100 if 0 <= percent <= 100 else None,
            )
        return None
