"""The emulated autopilot's modes, commands and reports."""

import cmath
import math

from seahelm.links.emulation.interface import Simulation
from seahelm.links.mavlink.emulated.guided import GuidedRover, GuidedSub
from seahelm.links.mavlink.emulated.storage import Storage
from seahelm.links.mavlink.wire import FIRMWARES, POSITION_ONLY, Message, Wire, dialect, e7

EKF_HEALTHY = 0x3F
USUAL_BATTERY = 0.8
GO_TO_M = 20.0
RADIO, GEOFENCE = dialect.MAV_SYS_STATUS_SENSOR_RC_RECEIVER, dialect.MAV_SYS_STATUS_GEOFENCE


class EmulatedArduPilot:
    """It starts armed and in GUIDED, and sends only heartbeats until it is asked for more.

    `depth_m` is only reported. A Sub has no GPS fix.
    """

    def __init__(
        self, sea: Simulation, kind: int = dialect.MAV_TYPE_SURFACE_BOAT, system: int = 1
    ) -> None:
        self.armed, self.depth_m = True, 0.0
        self._sea, self._kind, self._firmware = sea, kind, FIRMWARES[kind]
        self.storage = Storage(sea, self._firmware.dives)
        self.mode = (GuidedSub if self._firmware.dives else GuidedRover)(sea, self.storage)
        self._system, self._booted_s = system, sea.now_s
        self._wire = Wire(system, dialect.MAV_COMP_ID_AUTOPILOT1)
        self._fix, self._faults = sea.vehicle.fix(sea.now_s), set[str]()
        self._intervals_s = {"HEARTBEAT": 1.0}
        self._due_s: dict[str, float] = {}
        self._senders = {
            "HEARTBEAT": self._send_heartbeat,
            "GLOBAL_POSITION_INT": self._send_position,
            "GPS_RAW_INT": self._send_gps,
            "EKF_STATUS_REPORT": self._send_ekf,
            "SYS_STATUS": self._send_status,
            "NAV_CONTROLLER_OUTPUT": self._send_leg,
            "HOME_POSITION": self._send_home,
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
            elif not message.get_type().startswith("SET_POSITION_TARGET"):
                self.storage.answer(message, self._wire)
            elif self.guided:
                self.mode.take(message)
        self._play_faults()
        if not self.guided:
            self.mode.enter()
        self.mode.update()

    def transmit(self, now_s: float) -> bytes:
        for kind, interval_s in self._intervals_s.items():
            due_s = self._due_s.get(kind, now_s)
            if now_s >= due_s:
                self._due_s[kind] = max(due_s, now_s - interval_s) + interval_s
                self._senders[kind]()
        return self._wire.take()

    def _play_faults(self) -> None:
        """A "go to here" sends it astern. At its end the operator flicks the mode and back."""
        before, self._faults = self._faults, set(self._sea.faults)
        begun, vehicle = self._faults - before, self._sea.vehicle
        if "go-to" in begun:
            self.mode.go_to(vehicle.place(-cmath.rect(GO_TO_M, vehicle.yaw_rad)))
        if "go-to" in before - self._faults:
            self._send_heartbeat(manual=True)
            self.mode.enter()
        if "failsafe" in begun:
            text = b"Lost manual control" if self._firmware.dives else b"Radio Failsafe"
            self._wire.out.statustext_send(dialect.MAV_SEVERITY_WARNING, text)
        if (before ^ self._faults) & {"takeover", "failsafe", "go-to"}:
            self._send_status()
            self._send_heartbeat()

    def _execute(self, command: Message) -> int:
        asked = getattr(dialect.mavlink_map.get(command.param1), "msgname", "")
        match command.command:
            case dialect.MAV_CMD_DO_CHANGE_SPEED:
                accepted = self.mode.takes_speed
            case dialect.MAV_CMD_SET_MESSAGE_INTERVAL:
                if accepted := asked in self._senders and command.param2 > 0:
                    self._intervals_s[asked] = command.param2 / 1e6
            case dialect.MAV_CMD_REQUEST_MESSAGE:
                if accepted := asked in self._senders:
                    self._senders[asked]()
            case _:
                return int(dialect.MAV_RESULT_UNSUPPORTED)
        return int(dialect.MAV_RESULT_ACCEPTED if accepted else dialect.MAV_RESULT_FAILED)

    def _send_heartbeat(self, manual: bool = False) -> None:
        faults, firmware = self._sea.faults, self._firmware
        by_hand = dialect.SUB_MODE_MANUAL if firmware.dives else dialect.ROVER_MODE_MANUAL
        self._wire.out.heartbeat_send(
            self._kind,
            dialect.MAV_AUTOPILOT_ARDUPILOTMEGA,
            dialect.MAV_MODE_FLAG_CUSTOM_MODE_ENABLED
            | dialect.MAV_MODE_FLAG_SAFETY_ARMED * self.armed,
            by_hand if manual or "takeover" in faults else firmware.guided_mode,
            dialect.MAV_STATE_CRITICAL if "failsafe" in faults else dialect.MAV_STATE_ACTIVE,
        )

    def _send_position(self) -> None:
        """With no fix, the last position is repeated."""
        if "no-fix" not in self._sea.faults:
            self._fix = self._sea.vehicle.fix(self._sea.now_s)
        velocity_cmps = 100 * self._sea.vehicle.velocity_mps
        held_deg = self.mode.heading_deg
        altitude_mm = round(-1000 * self.depth_m)
        self._wire.out.global_position_int_send(
            round(1000 * (self._sea.now_s - self._booted_s)) % 2**32,
            *e7((self._fix.lat, self._fix.lon)),
            alt=altitude_mm,
            relative_alt=altitude_mm,
            vx=round(velocity_cmps.imag),
            vy=round(velocity_cmps.real),
            vz=0,
            hdg=round(100 * (self._fix.heading if held_deg is None else held_deg)) % 36_000,
        )

    def _send_gps(self) -> None:
        lost = "no-fix" in self._sea.faults or self._firmware.dives
        fix_type = dialect.GPS_FIX_TYPE_NO_FIX if lost else dialect.GPS_FIX_TYPE_3D_FIX
        place = e7((self._fix.lat, self._fix.lon))
        sd_m = self._fix.sd  # 0 on the wire means that there is no figure
        radial_mm = 0 if sd_m is None else max(round(1000 * math.sqrt(2) * sd_m), 1)
        self._wire.out.gps_raw_int_send(
            0,
            fix_type,
            *place,
            0,
            80,
            120,
            0,
            0,
            0 if lost else 12,
            h_acc=radial_mm,
        )

    def _send_ekf(self) -> None:
        flags = dialect.EKF_CONST_POS_MODE if "no-fix" in self._sea.faults else EKF_HEALTHY
        self._wire.out.ekf_status_report_send(flags, *[0.0] * 5)

    def _send_status(self) -> None:
        gauge = USUAL_BATTERY if self._fix.battery is None else self._fix.battery
        percent = 5 if "low-battery" in self._sea.faults else round(100 * gauge)
        parameters = self.storage.parameters
        sensors = RADIO | GEOFENCE * bool(parameters["FENCE_ENABLE"] and parameters["FENCE_ACTION"])
        healthy = sensors & ~(RADIO * ("failsafe" in self._sea.faults))
        self._wire.out.sys_status_send(sensors, sensors, healthy, 0, 15_200, 300, percent, *[0] * 6)

    def _send_target(self) -> None:
        if self.mode.shown:
            self._wire.out.position_target_global_int_send(
                0, dialect.MAV_FRAME_GLOBAL, POSITION_ONLY, *e7(self.mode.shown), *[0.0] * 9
            )

    def _send_leg(self) -> None:
        if self.mode.shown:
            leg_m = self._sea.vehicle.offset_m(*self.mode.shown)
            bearing_deg = int(90 - math.degrees(cmath.phase(leg_m))) % 360
            distance_m = min(int(abs(leg_m)), 2**16 - 1)
            self._wire.out.nav_controller_output_send(0, 0, 0, bearing_deg, distance_m, 0, 0, 0)

    def _send_home(self) -> None:
        self._wire.out.home_position_send(*e7(self.storage.home), 0, 0, 0, 0, [1, 0, 0, 0], 0, 0, 0)
