"""Steers an ArduPilot Rover or Sub while its operator has it armed and in GUIDED.

It never arms the vehicle, changes its mode or sets a parameter.
"""

import cmath
from math import inf, radians

import numpy as np

from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Control, Fence, Nav, Reply, VehicleEvent
from seahelm.core.settings import VehicleSettings
from seahelm.links.devices import Finding
from seahelm.links.mavlink.advice import ROVER_PARAMETERS, SUB_PARAMETERS, advice
from seahelm.links.mavlink.emulated.autopilot import EmulatedArduPilot
from seahelm.links.mavlink.fence import FenceReader
from seahelm.links.mavlink.ground_station import GroundStation, NoticeReader
from seahelm.links.mavlink.parameters import Parameters
from seahelm.links.mavlink.port import mavlink_port
from seahelm.links.mavlink.refusals import FENCE_UNREAD, REPLACED, why_not_steer
from seahelm.links.mavlink.rover import RoverSender
from seahelm.links.mavlink.sub import SubSender
from seahelm.links.mavlink.target_watch import TargetWatch
from seahelm.links.mavlink.telemetry import Telemetry
from seahelm.links.mavlink.wire import Message, Place, Wire, dialect, place_of
from seahelm.links.registry import DeviceKind

HEARTBEAT_S = 1.0
REQUEST_S = 5.0
FIX_GOOD_FOR_S = 1.5
STEADY_S = 5.0
"""A position is a place to hold once guidance has taken every fix for this long."""
USUAL_SYSTEM = 1
"""Ours until the vehicle is heard. A `udpout` peer says nothing until it is spoken to."""
GO_TO_ACCEPTED = dialect.MAV_CMD_DO_REPOSITION, dialect.MAV_RESULT_ACCEPTED

STREAMS_HZ = {"GLOBAL_POSITION_INT": 4, "GPS_RAW_INT": 2, "EKF_STATUS_REPORT": 2, "SYS_STATUS": 1}
ROVER_STREAMS_HZ = STREAMS_HZ | {"POSITION_TARGET_GLOBAL_INT": 4}
SUB_STREAMS_HZ = STREAMS_HZ | {"NAV_CONTROLLER_OUTPUT": 4}


class ArduPilot:
    def __init__(self, settings: VehicleSettings) -> None:
        self._speed_mps = settings.speed
        self._wire = Wire(USUAL_SYSTEM, dialect.MAV_COMP_ID_ONBOARD_COMPUTER)
        self._telemetry, self._parameters = Telemetry(), Parameters()
        self._fence, self._watch = FenceReader(self._telemetry, self._parameters), TargetWatch()
        self._station, self._notices = GroundStation(), NoticeReader()
        self._control: Control | None = None
        self._sender: RoverSender | SubSender | None = None
        self._fix: Nav | None = None
        self._now_s = self._heartbeat_due_s = self._requests_due_s = self._steady_since_s = -inf
        self._requested = False

    @property
    def trouble(self) -> str | None:
        telemetry, now_s = self._telemetry, self._now_s
        if not telemetry.heartbeat(now_s):
            return why_not_steer(telemetry, self._parameters.values, now_s)
        if self._watch.replaced:
            return REPLACED
        return telemetry.why_no_fix(now_s) or (
            self._sender.trouble(now_s) if self._sender else None
        )

    @property
    def settled(self) -> bool:
        told = self._station.settled or not self._telemetry.heartbeat(self._now_s)
        return told and (self._sender is None or self._sender.settled)

    def inspect(self) -> list[Finding] | None:
        if not (self._requested and self._parameters.settled) or self._fence.is_unread(self._now_s):
            return None
        return advice(self._parameters.values, self._telemetry.dives, self._speed_mps)

    def reset(self, now_s: float) -> None:
        self._wire.forget_partial_input()
        self._heartbeat_due_s = self._requests_due_s = now_s
        self._requested = False

    def receive(self, data: bytes, now_s: float) -> list[VehicleEvent]:
        self._now_s, moved = now_s, False
        events: list[VehicleEvent] = [*self._notices.overdue(now_s)]
        for message in self._wire.parse(data):
            if self._telemetry.note(message, now_s):
                moved |= message.get_type() == "GLOBAL_POSITION_INT"
                events += self._note(message, now_s)
        if self._fence.update(now_s) and self._fence.limits:
            events.append(Fence(now_s, self._fence.limits))
        if fix := self._telemetry.fix(now_s) if moved else None:
            if not self._fix_is_fresh(now_s):
                self._steady_since_s = now_s
            self._fix = fix
            echoes = isinstance(self._sender, RoverSender) and self._sender.has_target
            self._watch.note_fix(echoes, now_s)
        return [*events, *self._change_of_control(now_s), *filter(None, [fix])]

    def obey(self, reply: Reply, now_s: float) -> None:
        if reply.error:
            self._steady_since_s = now_s
        self._station.note(reply, now_s)
        if self._sender:
            self._sender.obey(reply, now_s)

    def transmit(self, now_s: float) -> bytes:
        wire = self._wire
        if autopilot := self._telemetry.source:
            wire.peer, wire.out.srcSystem = autopilot, autopilot[0]
        if now_s >= self._heartbeat_due_s:
            self._heartbeat_due_s = now_s + HEARTBEAT_S
            wire.out.heartbeat_send(
                dialect.MAV_TYPE_ONBOARD_CONTROLLER,
                dialect.MAV_AUTOPILOT_INVALID,
                base_mode=0,
                custom_mode=0,
                system_status=dialect.MAV_STATE_ACTIVE,
            )
        if self._sender and self._fix and not self._watch.in_doubt(now_s):
            trusted = self._fix_is_fresh(now_s) and now_s - self._steady_since_s >= STEADY_S
            self._sender.send_what_is_due(self._fix, trusted, now_s)
        if self._telemetry.heartbeat(now_s):
            if now_s >= self._requests_due_s:
                self._request_streams(now_s)
            for part in self._fence, self._parameters, self._station:
                part.send_what_is_due(wire, now_s)
        return wire.take()

    def _fix_is_fresh(self, now_s: float) -> bool:
        return self._fix is not None and now_s - self._fix.time <= FIX_GOOD_FOR_S

    def _note(self, message: Message, now_s: float) -> list[VehicleEvent]:
        fix, dives = self._fix if self._fix_is_fresh(now_s) else None, self._telemetry.dives
        match message.get_type():
            case "HEARTBEAT":  # each change of mode sends one, and none may be missed
                self._watch.note_mode(self._telemetry.guided, now_s)
                return [*self._change_of_control(now_s)]
            case "STATUSTEXT":
                return [*self._notices.note(message, now_s)]
            case "PARAM_VALUE":
                self._parameters.note(message)
            case "MISSION_COUNT" | "MISSION_ITEM_INT":
                self._fence.note(message)
            case "POSITION_TARGET_GLOBAL_INT" if fix and not dives:
                self._note_echo(place_of(message.lat_int, message.lon_int), fix, now_s)
            case "POSITION_TARGET_GLOBAL_INT" if self._telemetry.is_lost(now_s) and not dives:
                self._watch.note_shown_when_lost(place_of(message.lat_int, message.lon_int))
            case "NAV_CONTROLLER_OUTPUT" if fix and dives:
                self._watch.note_shown(*_end_of_leg(message, fix), fix, now_s)
            case "COMMAND_ACK" if (message.command, message.result) == GO_TO_ACCEPTED:
                self._watch.note_go_to()
            case "COMMAND_ACK" if isinstance(self._sender, RoverSender):
                self._sender.note_acknowledgement(message, now_s)
        return []

    def _note_echo(self, shown: Place, fix: Nav, now_s: float) -> None:
        if not self._parameters.values.get("OA_TYPE"):  # else it may be the autopilot's own detour
            self._watch.note_shown(shown, 0.0, fix, now_s)
        if isinstance(self._sender, RoverSender) and not self._watch.in_doubt(now_s):
            self._sender.note_shown(shown, fix, now_s)

    def _change_of_control(self, now_s: float) -> list[Control]:
        reason = why_not_steer(self._telemetry, self._parameters.values, now_s)
        reason = reason or (REPLACED if self._watch.replaced else None)
        reason = reason or (FENCE_UNREAD if self._fence.is_unread(now_s) else None)
        if self._control and self._control.reason == reason:
            return []
        self._control = Control(now_s, granted=reason is None, reason=reason)
        sender = SubSender if self._telemetry.dives else RoverSender
        self._sender = None if reason else sender(self._wire, self._watch, self._speed_mps)
        return [self._control]

    def _request_streams(self, now_s: float) -> None:
        """At first, and again whenever one is missing, as after the autopilot reboots."""
        dives = self._telemetry.dives
        missing = any(not self._telemetry.fresh(kind, now_s) for kind in STREAMS_HZ)
        if missing or not self._requested:
            for kind, rate_hz in (SUB_STREAMS_HZ if dives else ROVER_STREAMS_HZ).items():
                number = getattr(dialect, f"MAVLINK_MSG_ID_{kind}")
                self._wire.command(dialect.MAV_CMD_SET_MESSAGE_INTERVAL, number, 1e6 / rate_hz)
            self._parameters.ask(SUB_PARAMETERS if dives else ROVER_PARAMETERS)
            self._fence.reread()
        self._requests_due_s, self._requested = now_s + REQUEST_S, True


def _end_of_leg(leg: Message, fix: Nav) -> tuple[Place, float]:
    """Sub's target, and how far out that may be, for it rounds metres and degrees down."""
    offset_m = cmath.rect(leg.wp_dist + 0.5, radians(89.5 - leg.target_bearing))
    lat, lon = LocalFrame(fix.lat, fix.lon).from_point(np.complex128(offset_m))
    return (float(lat), float(lon)), 0.5 + 0.3 * (fix.speed or 0.0) + 0.015 * leg.wp_dist


KIND = DeviceKind(ArduPilot, EmulatedArduPilot, 115_200, mavlink_port, holds_ground_speed=True)
