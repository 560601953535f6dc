"""An ArduPilot Rover behind MAVROS. It acknowledges no target, but echoes the one that it has."""

from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable
from typing import Any, Protocol

from seahelm.bridges.interface import ControlLostError, NavEvent, Place

POSITION_ONLY = 3580
"""It masks the altitude too, so a Sub or a Copter ignores it and is not sent to the surface."""
VELOCITY_AND_TURN_RATE = 1479
DO_CHANGE_SPEED, GROUND_SPEED = 178, 1
SET_MESSAGE_INTERVAL, ECHO_MESSAGE, ECHO_INTERVAL_US = 511, 87, 250_000
STATE_CRITICAL = 5

STATE_LOST_S = 4.5
RESEND_S = 1.0
UNTAKEN_S = 8.0
STOPS = 2
"""Messages can be lost, and the bridge may be about to end."""
SAME_TARGET_M = 1.0
LOITER_M, LOITER_S = 5.0, 8.0
"""A boat that stops echoes a place within so many metres, and seconds' run, of its fix."""
SPEED_STEP_MPS = 0.1


class Mavros(Protocol):
    def send_target(self, place: Place, type_mask: int) -> None: ...

    def send_command(self, command: int, *parameters: float) -> None:
        """Does not wait. The outcome goes to `Rover.hear_result`."""


class Rover:
    """Steers only while the operator has it armed and in GUIDED, and never changes its mode."""

    def __init__(
        self, mavros: Mavros, speed_mps: float, clock: Callable[[], float] = time.monotonic
    ) -> None:
        self._mavros, self._cruise_mps, self._clock = mavros, speed_mps, clock
        self._state: Any = None
        self._state_s = self._due_s = -math.inf
        self._refusal: str | None = None
        self._echo: Place | None = None
        self._new_echo: Place | None = None
        self._goal: Place | None = None
        self._lately: deque[Place] = deque(maxlen=8)
        self._taken, self._waiting_since_s = True, math.inf
        self._speed_mps, self._speed_set = speed_mps, False

    def hear_state(self, state: Any) -> None:
        """A `mavros_msgs/State`. A takeover counts even if the next one has undone it."""
        self._state, self._state_s = state, self._clock()
        self._refusal = self._refusal or _why_not_steer(state)

    def hear_echo(self, echo: Place) -> None:
        # Along a wall the target moves at every fix, and the echo may be one behind.
        ours = any(_near(echo, sent, SAME_TARGET_M) for sent in self._lately)
        if self._goal is None:
            self._taken = not ours
        elif ours or _near(echo, self._goal, LOITER_M):
            self._waiting_since_s = math.inf
            self._taken |= _near(echo, self._goal, SAME_TARGET_M)
        if not ours and self._echo and not _near(echo, self._echo, SAME_TARGET_M):
            self._new_echo = echo
        self._echo = echo

    def hear_result(self, command: int, accepted: bool) -> None:
        if command == DO_CHANGE_SPEED:
            self._speed_set = accepted

    def engage(self, here: NavEvent) -> None:
        self._refusal = self._state and _why_not_steer(self._state)
        self._goal = self._new_echo = None
        self._taken, self._waiting_since_s, self._speed_set = True, math.inf, False
        self.supervise(here)
        self._mavros.send_command(SET_MESSAGE_INTERVAL, ECHO_MESSAGE, ECHO_INTERVAL_US)

    def supervise(self, here: NavEvent) -> None:
        now_s = self._clock()
        if now_s - self._state_s > STATE_LOST_S:
            raise ControlLostError("MAVROS does not report the autopilot's state")
        if self._refusal:
            raise ControlLostError(self._refusal)
        echo, self._new_echo = self._new_echo, None
        if echo and not _near(echo, here.place, LOITER_M + LOITER_S * self._speed_mps):
            raise ControlLostError("somebody else has given the autopilot a target")
        if now_s - self._waiting_since_s > UNTAKEN_S:
            self.hold(here)
            raise ControlLostError("the autopilot does not take targets; it must be a Rover")
        if now_s >= self._due_s and self._goal:
            self._send_what_is_owed(self._goal)
        elif now_s >= self._due_s and not self._taken:
            self.hold(here)

    def go_to(self, here: NavEvent, goal: Place, ground_speed_mps: float | None = None) -> None:
        speed_mps = ground_speed_mps or self._cruise_mps
        if self._goal is None or abs(speed_mps - self._speed_mps) > SPEED_STEP_MPS:
            self._speed_mps, self._speed_set = speed_mps, False
        self._goal, self._taken = goal, False
        self._waiting_since_s = min(self._waiting_since_s, self._clock())
        self._lately.append(goal)
        self._send_what_is_owed(goal)

    def hold(self, here: NavEvent) -> None:
        """A stop. Left alone for 3 s after one, a boat keeps station where it has come to rest.

        A target where it is now would be overrun, and the loop back has not been screened.
        """
        self._goal, self._taken, self._waiting_since_s = None, True, math.inf
        self._due_s = self._clock() + RESEND_S
        for _ in range(STOPS):
            self._mavros.send_target(here.place, VELOCITY_AND_TURN_RATE)

    def _send_what_is_owed(self, goal: Place) -> None:
        self._due_s = self._clock() + RESEND_S
        if not self._taken:
            self._mavros.send_target(goal, POSITION_ONLY)
        # After the target, for Rover refuses a speed while it keeps station.
        if not self._speed_set:
            self._mavros.send_command(DO_CHANGE_SPEED, GROUND_SPEED, self._speed_mps, -1)


def _why_not_steer(state: Any) -> str | None:
    if not state.connected:
        return "MAVROS has lost the autopilot"
    if not state.armed:
        return "the vehicle is disarmed"
    if state.system_status >= STATE_CRITICAL:
        return "the autopilot is in a failsafe"
    return None if state.mode == "GUIDED" else f"the vehicle is in {state.mode}, not GUIDED"


def _near(one: Place, other: Place, within_m: float) -> bool:
    return abs(one.offset_m(other)) <= within_m
