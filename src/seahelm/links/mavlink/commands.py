"""Delivers a command to the autopilot, again and again until it shows that it has taken it."""

import math
from collections import deque

import numpy as np

from seahelm.core.geodesy import LocalFrame, apart_m
from seahelm.core.messages import Command, Hold, Nav, Waypoint
from seahelm.core.plane import unit
from seahelm.links.mavlink.wire import (
    DEGREES_E7,
    POSITION_ONLY,
    VELOCITY_AND_TURN_RATE,
    Message,
    Wire,
    dialect,
)

RESEND_S = 1.0
UNTAKEN_S = 3.0
SPEED_REFRESH_S = 10.0
"""Leaving GUIDED resets the speed, and between two heartbeats that goes unseen."""
SPEED_STEP_MPS = 0.1
"""A smaller change of speed waits for the refresh."""
STOPS = 3
AT_REST_MPS = 0.2
ECHO_TOLERANCE_M = 1.0
LOITER_TOLERANCE_M = 5.0
"""On arrival the echo shows where the vehicle came to rest, not where it was sent."""


class CommandSender:
    """One spell of control: a takeover ends it, and with it all that was outstanding.

    A hold is a stop, and then a target where the vehicle has come to rest. A target where it was
    when the hold came would be overrun, and the loop back to it has not been screened.
    """

    def __init__(self, wire: Wire, autopilot: tuple[int, int], speed_mps: float) -> None:
        self._wire, self._autopilot, self._speed_mps = wire, autopilot, speed_mps
        self._target: Waypoint | None = None
        self._lately: deque[Waypoint] = deque(maxlen=8)
        self._cruising = self._stopping = self._taken = self._speed_refused = False
        self._stops_left = 0
        self._depth_m: float | None = None
        self._due_s = self._speed_due_s = -math.inf
        self._waiting_since_s = math.inf

    @property
    def settled(self) -> bool:
        return not self._stopping and (self._target is None or self._taken)

    def trouble(self, now_s: float) -> str | None:
        if now_s - self._waiting_since_s > UNTAKEN_S:
            return "the autopilot has not taken its target"
        return "the autopilot refuses the speed" if self._speed_refused else None

    def give(self, command: Command, now_s: float) -> None:
        self._cruising, self._stopping = isinstance(command, Waypoint), isinstance(command, Hold)
        if isinstance(command, Waypoint):
            self._aim(command, now_s)
        else:
            self._target, self._stops_left = None, STOPS
            self._due_s, self._waiting_since_s = now_s, math.inf

    def set_speed(self, ground_speed_mps: float, now_s: float) -> None:
        if abs(ground_speed_mps - self._speed_mps) > SPEED_STEP_MPS:
            self._speed_due_s = now_s
        self._speed_mps = ground_speed_mps

    def note_echo(self, echo: Message) -> None:
        """Rover, and a recent Sub, repeat the target in POSITION_TARGET_GLOBAL_INT."""
        self._confirm(Waypoint(echo.lat_int / DEGREES_E7, echo.lon_int / DEGREES_E7), 0.0)

    def note_leg(self, leg: Message, fix: Nav) -> None:
        """An older Sub gives only whole degrees and metres, in NAV_CONTROLLER_OUTPUT."""
        offset_m = leg.wp_dist * unit(np.radians(90.0 - leg.target_bearing))
        lat, lon = LocalFrame(fix.lat, fix.lon).to_geodetic(offset_m)
        self._confirm(Waypoint(float(lat), float(lon)), 1.0 + 0.02 * leg.wp_dist)

    def note_acknowledgement(self, acknowledgement: Message, now_s: float) -> None:
        if acknowledgement.command == dialect.MAV_CMD_DO_CHANGE_SPEED:
            self._speed_refused = acknowledgement.result != dialect.MAV_RESULT_ACCEPTED
            if not self._speed_refused:
                self._speed_due_s = now_s + SPEED_REFRESH_S

    def send_what_is_due(self, fix: Nav, trusted: bool, now_s: float) -> None:
        """Without a `trusted` fix a hold is only a stop, and the autopilot does the rest."""
        here = Waypoint(fix.lat, fix.lon)
        if self._depth_m is None and (trusted or self._cruising):
            self._depth_m = fix.depth or 0.0
        if self._target and not self._cruising and not trusted:
            self.give(Hold(), now_s)
        braked = self._stopping and not self._stops_left and now_s >= self._due_s
        if self._stopping and trusted and (braked or (fix.speed or 0.0) < AT_REST_MPS):
            self._stopping = False
            self._aim(here, now_s)
        elif braked:
            self._stopping = False
        if now_s >= self._due_s and not self.settled:
            self._due_s = now_s + RESEND_S
            if self._target:
                self._send_target(self._target, POSITION_ONLY)
            else:
                self._stops_left -= 1
                self._send_target(here, VELOCITY_AND_TURN_RATE)
        # After the target, for Rover refuses a speed while it keeps station.
        if self._cruising and now_s >= self._speed_due_s:
            self._speed_due_s = now_s + RESEND_S
            self._wire.command(
                self._autopilot,
                dialect.MAV_CMD_DO_CHANGE_SPEED,
                dialect.SPEED_TYPE_GROUNDSPEED,
                self._speed_mps,
                -1,
            )

    def _aim(self, target: Waypoint, now_s: float) -> None:
        self._target, self._taken, self._due_s = target, False, now_s
        self._waiting_since_s = min(self._waiting_since_s, now_s)
        self._lately.append(target)

    def _confirm(self, shown: Waypoint, vagueness_m: float) -> None:
        tolerance_m = vagueness_m + (ECHO_TOLERANCE_M if self._cruising else LOITER_TOLERANCE_M)
        if self._target and _apart_m(shown, self._target) <= tolerance_m:
            self._taken, self._waiting_since_s = True, math.inf
        # Along a wall the target moves at every fix, and the echo is always one behind.
        elif self._cruising and any(_apart_m(shown, sent) <= tolerance_m for sent in self._lately):
            self._waiting_since_s = math.inf

    def _send_target(self, place: Waypoint, mask: int) -> None:
        lat, lon = round(place.lat * DEGREES_E7), round(place.lon * DEGREES_E7)
        frame, altitude_m = dialect.MAV_FRAME_GLOBAL_RELATIVE_ALT_INT, -(self._depth_m or 0.0)
        self._wire.out.set_position_target_global_int_send(
            0, *self._autopilot, frame, mask, lat, lon, altitude_m, *[0.0] * 8
        )


def _apart_m(one: Waypoint, other: Waypoint) -> float:
    return apart_m((one.lat, one.lon), (other.lat, other.lon))
