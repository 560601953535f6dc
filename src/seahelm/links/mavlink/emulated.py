"""An autopilot that takes and refuses targets as ArduPilot does, on a simulated sea."""

import cmath
import math

from seahelm.links.emulation.interface import Simulation
from seahelm.links.mavlink.wire import (
    DEGREES_E7,
    FIRMWARES,
    POSITION_ONLY,
    VELOCITY_AND_TURN_RATE,
    Message,
    Wire,
    dialect,
)

WP_RADIUS_M = 2.0
MANUAL_MODES = {"Rover": dialect.ROVER_MODE_MANUAL, "Sub": dialect.SUB_MODE_MANUAL}
EKF_HEALTHY = 0x3F
USUAL_BATTERY = 0.8


class EmulatedArduPilot:
    """It starts armed and in GUIDED, and sends only heartbeats until it is asked for more.

    It sails at the sea's speed, whatever it is told. `depth_m` is only reported.
    """

    def __init__(
        self, sea: Simulation, kind: int = dialect.MAV_TYPE_SURFACE_BOAT, system: int = 1
    ) -> None:
        self.armed, self.depth_m = True, 0.0
        self._sea, self._kind, self._firmware = sea, kind, FIRMWARES[kind]
        self._system, self._booted_s = system, sea.now_s
        self._wire = Wire(system, dialect.MAV_COMP_ID_AUTOPILOT1)
        self._target: tuple[float, float] | None = None
        self._fix = sea.vehicle.fix(sea.now_s)
        self._intervals_s = {"HEARTBEAT": 1.0}
        self._due_s: dict[str, float] = {}
        self._senders = {
            "HEARTBEAT": self._send_heartbeat,
            "GLOBAL_POSITION_INT": self._send_position,
            "GPS_RAW_INT": self._send_gps,
            "EKF_STATUS_REPORT": self._send_ekf,
            "SYS_STATUS": self._send_status,
            "NAV_CONTROLLER_OUTPUT": self._send_leg,
        }
        if not self._firmware.dives:
            self._senders["POSITION_TARGET_GLOBAL_INT"] = self._send_target

    @property
    def guided(self) -> bool:
        return self.armed and not self._sea.faults & {"takeover", "failsafe"}

    def receive(self, data: bytes, now_s: float) -> None:
        for message in self._wire.parse(data):
            if getattr(message, "target_system", None) != self._system:
                continue
            if message.get_type() == "COMMAND_LONG":
                self._wire.out.command_ack_send(message.command, self._execute(message))
            elif message.get_type() == "SET_POSITION_TARGET_GLOBAL_INT" and self.guided:
                self._take_target(message)
        if not self.guided:
            self._target = None
        if not self._target or abs(self._sea.vehicle.offset_m(*self._target)) <= WP_RADIUS_M:
            self._sea.vehicle.waypoint_m = None

    def transmit(self, now_s: float) -> bytes:
        for kind, interval_s in self._intervals_s.items():
            due_s = self._due_s.get(kind, now_s)
            if now_s >= due_s:
                self._due_s[kind] = max(due_s, now_s - interval_s) + interval_s
                self._senders[kind]()
        return self._wire.take()

    def _execute(self, command: Message) -> int:
        if command.command == dialect.MAV_CMD_DO_CHANGE_SPEED:
            accepted = self._firmware.dives or self._sea.vehicle.waypoint_m is not None
        elif command.command == dialect.MAV_CMD_SET_MESSAGE_INTERVAL:
            kind = getattr(dialect.mavlink_map.get(command.param1), "msgname", "")
            if accepted := kind in self._senders and command.param2 > 0:
                self._intervals_s[kind] = command.param2 / 1e6
        else:
            return int(dialect.MAV_RESULT_UNSUPPORTED)
        return int(dialect.MAV_RESULT_ACCEPTED if accepted else dialect.MAV_RESULT_FAILED)

    def _take_target(self, target: Message) -> None:
        if target.type_mask == POSITION_ONLY:
            self._target = target.lat_int / DEGREES_E7, target.lon_int / DEGREES_E7
            self._sea.vehicle.steer_to(*self._target)
        elif target.type_mask == VELOCITY_AND_TURN_RATE:
            self._target = None

    def _send_heartbeat(self) -> None:
        faults, firmware = self._sea.faults, self._firmware
        self._wire.out.heartbeat_send(
            self._kind,
            dialect.MAV_AUTOPILOT_ARDUPILOTMEGA,
            dialect.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED
            | dialect.MAV_MODE_FLAG_SAFETY_ARMED * self.armed,
            MANUAL_MODES[firmware.name] if "takeover" in faults else firmware.guided_mode,
            dialect.MAV_STATE_CRITICAL if "failsafe" in faults else dialect.MAV_STATE_ACTIVE,
        )

    def _send_position(self) -> None:
        """With no fix, the last position is repeated."""
        if "no-fix" not in self._sea.faults:
            self._fix = self._sea.vehicle.fix(self._sea.now_s)
        velocity_cmps = 100 * self._sea.vehicle.velocity_mps
        altitude_mm = round(-1000 * self.depth_m)
        self._wire.out.global_position_int_send(
            round(1000 * (self._sea.now_s - self._booted_s)) % 2**32,
            *_e7(self._fix.lat, self._fix.lon),
            alt=altitude_mm,
            relative_alt=altitude_mm,
            vx=round(velocity_cmps.imag),
            vy=round(velocity_cmps.real),
            vz=0,
            hdg=round(100 * self._fix.heading) % 36_000,
        )

    def _send_gps(self) -> None:
        lost = "no-fix" in self._sea.faults or self._firmware.dives
        fix_type = dialect.GPS_FIX_TYPE_NO_FIX if lost else dialect.GPS_FIX_TYPE_3D_FIX
        place = _e7(self._fix.lat, self._fix.lon)
        self._wire.out.gps_raw_int_send(0, fix_type, *place, 0, 80, 120, 0, 0, 0 if lost else 12)

    def _send_ekf(self) -> None:
        flags = dialect.EKF_CONST_POS_MODE if "no-fix" in self._sea.faults else EKF_HEALTHY
        self._wire.out.ekf_status_report_send(flags, *[0.0] * 5)

    def _send_status(self) -> None:
        gauge = USUAL_BATTERY if self._fix.battery is None else self._fix.battery
        percent = 5 if "low-battery" in self._sea.faults else round(100 * gauge)
        self._wire.out.sys_status_send(0, 0, 0, 0, 15_200, 300, percent, *[0] * 6)

    def _send_target(self) -> None:
        if self._target:
            self._wire.out.position_target_global_int_send(
                0, dialect.MAV_FRAME_GLOBAL, POSITION_ONLY, *_e7(*self._target), *[0.0] * 9
            )

    def _send_leg(self) -> None:
        if self._target:
            leg_m = self._sea.vehicle.offset_m(*self._target)
            bearing_deg = int(90 - math.degrees(cmath.phase(leg_m))) % 360
            distance_m = min(int(abs(leg_m)), 2**16 - 1)
            self._wire.out.nav_controller_output_send(0, 0, 0, bearing_deg, distance_m, 0, 0, 0)


def _e7(lat: float, lon: float) -> tuple[int, int]:
    return round(lat * DEGREES_E7), round(lon * DEGREES_E7)
