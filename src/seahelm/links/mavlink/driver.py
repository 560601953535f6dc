"""Steers an ArduPilot Rover or Sub while its operator has it armed and in GUIDED.

It sends heartbeats, requests for streams, targets and a speed, and nothing else.
"""

from math import inf

from seahelm.core.messages import Control, Nav, Reply
from seahelm.core.settings import VehicleSettings
from seahelm.links.mavlink.commands import CommandSender
from seahelm.links.mavlink.emulated import EmulatedArduPilot
from seahelm.links.mavlink.port import mavlink_port
from seahelm.links.mavlink.telemetry import HEARTBEAT_LOST_S, Telemetry
from seahelm.links.mavlink.wire import Message, Wire, dialect
from seahelm.links.registry import DeviceKind

HEARTBEAT_S = 1.0
REQUEST_S = 5.0
FIX_GOOD_FOR_S = 1.5
STEADY_S = 5.0
"""A position is a place to hold once guidance has taken every fix for this long."""
USUAL_SYSTEM = 1
"""Ours until the vehicle is heard. A `udpout` peer says nothing until it is spoken to."""

STREAMS_HZ = {"GLOBAL_POSITION_INT": 4, "GPS_RAW_INT": 2, "EKF_STATUS_REPORT": 2, "SYS_STATUS": 1}
ROVER_STREAMS_HZ = STREAMS_HZ | {"POSITION_TARGET_GLOBAL_INT": 2}
SUB_STREAMS_HZ = ROVER_STREAMS_HZ | {"NAV_CONTROLLER_OUTPUT": 2}


class ArduPilot:
    def __init__(self, settings: VehicleSettings) -> None:
        self._speed_mps = settings.speed
        self._wire = Wire(USUAL_SYSTEM, dialect.MAV_COMP_ID_ONBOARD_COMPUTER)
        self._telemetry = Telemetry()
        self._control: Control | None = None
        self._sender: CommandSender | None = None
        self._fix: Nav | None = None
        self._now_s = self._heartbeat_due_s = self._requests_due_s = self._steady_since_s = -inf
        self._requested = False

    @property
    def trouble(self) -> str | None:
        telemetry, now_s = self._telemetry, self._now_s
        if not telemetry.fresh("HEARTBEAT", now_s, HEARTBEAT_LOST_S):
            return telemetry.why_not_steer(now_s)
        return telemetry.why_no_fix(now_s) or (
            self._sender.trouble(now_s) if self._sender else None
        )

    @property
    def settled(self) -> bool:
        return self._sender is None or self._sender.settled

    def reset(self, now_s: float) -> None:
        self._wire.forget_partial_input()
        self._heartbeat_due_s = self._requests_due_s = now_s
        self._requested = False

    def receive(self, data: bytes, now_s: float) -> list[Nav | Control]:
        self._now_s, moved = now_s, False
        events: list[Nav | Control] = []
        for message in self._wire.parse(data):
            if self._telemetry.note(message, now_s):
                moved |= message.get_type() == "GLOBAL_POSITION_INT"
                self._note(message, now_s)
                events += self._change_of_control(now_s)
        events += self._change_of_control(now_s)
        if moved and (fix := self._telemetry.fix(now_s)):
            if not self._fix_is_fresh(now_s):
                self._steady_since_s = now_s
            self._fix = fix
            events.append(fix)
        return events

    def obey(self, reply: Reply, now_s: float) -> None:
        if reply.error:
            self._steady_since_s = now_s
        if reply.ground_speed and self._sender:
            self._sender.set_speed(reply.ground_speed, now_s)
        if reply.command and self._sender:
            self._sender.give(reply.command, now_s)

    def transmit(self, now_s: float) -> bytes:
        autopilot = self._telemetry.source
        if autopilot:
            self._wire.out.srcSystem = autopilot[0]
        if now_s >= self._heartbeat_due_s:
            self._heartbeat_due_s = now_s + HEARTBEAT_S
            self._wire.out.heartbeat_send(
                dialect.MAV_TYPE_ONBOARD_CONTROLLER,
                dialect.MAV_AUTOPILOT_INVALID,
                base_mode=0,
                custom_mode=0,
                system_status=dialect.MAV_STATE_ACTIVE,
            )
        if autopilot and now_s >= self._requests_due_s:
            self._request_streams(autopilot, now_s)
        if self._sender and self._fix:
            trusted = self._fix_is_fresh(now_s) and now_s - self._steady_since_s >= STEADY_S
            self._sender.send_what_is_due(self._fix, trusted, now_s)
        return self._wire.take()

    def _fix_is_fresh(self, now_s: float) -> bool:
        return self._fix is not None and now_s - self._fix.time <= FIX_GOOD_FOR_S

    def _note(self, message: Message, now_s: float) -> None:
        if self._sender is None:
            return
        match message.get_type():
            case "POSITION_TARGET_GLOBAL_INT":
                self._sender.note_echo(message)
            case "NAV_CONTROLLER_OUTPUT" if self._fix and self._fix.depth is not None:
                self._sender.note_leg(message, self._fix)
            case "COMMAND_ACK":
                self._sender.note_acknowledgement(message, now_s)

    def _change_of_control(self, now_s: float) -> list[Control]:
        reason, autopilot = self._telemetry.why_not_steer(now_s), self._telemetry.source
        if self._control and self._control.reason == reason:
            return []
        self._control = Control(now_s, granted=reason is None, reason=reason)
        self._sender = None
        if autopilot and self._control.granted:
            self._sender = CommandSender(self._wire, autopilot, self._speed_mps)
        return [self._control]

    def _request_streams(self, autopilot: tuple[int, int], now_s: float) -> None:
        """At first, and again whenever one is missing, as after the autopilot reboots."""
        firmware = self._telemetry.firmware
        streams_hz = SUB_STREAMS_HZ if firmware and firmware.dives else ROVER_STREAMS_HZ
        missing = any(not self._telemetry.fresh(kind, now_s) for kind in STREAMS_HZ)
        if missing or not self._requested:
            for kind, rate_hz in streams_hz.items():
                number = getattr(dialect, f"MAVLINK_MSG_ID_{kind}")
                self._wire.command(
                    autopilot, dialect.MAV_CMD_SET_MESSAGE_INTERVAL, number, 1e6 / rate_hz
                )
        self._requests_due_s, self._requested = now_s + REQUEST_S, True


KIND = DeviceKind(ArduPilot, EmulatedArduPilot, 115_200, mavlink_port, holds_ground_speed=True)
