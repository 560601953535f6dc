"""COLA2's captain, which runs one manoeuvre at a time and starts one only while idle.

Being idle is no invitation: an operator's cancel and a safety abort leave it idle too. So a
manoeuvre of ours that ends short of its waypoint counts as a takeover.
"""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from typing import Protocol

from seahelm.bridges.relay import ControlLostError, NavEvent

IDLE, GOTO, MISSION, KEEP_POSITION, SAFETY_KEEP_POSITION = range(5)
ABORT = 2
"""The lowest of the safety supervisor's error levels at which it acts."""

GLOBAL_REFERENCE, DEPTH_MODE = 1, 0
GOTO_TIMEOUT_S = 1800.0
TOLERANCE_M = 1.0
ARRIVAL_DRIFT_M = 2.0
"""How far the vehicle may go between arriving and the captain's next status, 2 s later."""
STATUS_TRANSIT_S = 0.5
"""A status that comes this soon after a call of ours may have been written before it."""
METRES_PER_DEGREE = 111_200.0

_CANCEL = {GOTO: "disable_goto", KEEP_POSITION: "disable_keep_position"}
_DOING = {
    IDLE: "is idle",
    GOTO: "is on a goto",
    MISSION: "is on a mission",
    KEEP_POSITION: "keeps position",
    SAFETY_KEEP_POSITION: "keeps position for safety",
}


class Services(Protocol):
    def __call__(self, service: str, **request: float) -> str | None:
        """Calls one of the captain's services. Returns why it failed, or None."""


class Captain:
    """`hear_status` and `hear_error_level` may be called from any thread."""

    def __init__(
        self,
        call: Services,
        speed_mps: float,
        depth_m: float | None,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._call, self._clock = call, clock
        self._speed_mps, self._stated_depth_m = speed_mps, depth_m
        self._status: tuple[int | None, float] = (None, -math.inf)
        self._error_level = 0
        self._ours, self._called_s = IDLE, -math.inf
        self._goal = (0.0, 0.0)
        self._depth_m = 0.0

    def hear_status(self, state: int) -> None:
        self._status = (state, self._clock())

    def hear_error_level(self, error_level: int) -> None:
        self._error_level = error_level

    def engage(self, here: NavEvent) -> None:
        """Takes a vehicle that is idle or keeps position, and keeps the depth that it has."""
        state, _ = self._status
        if state not in (IDLE, KEEP_POSITION):
            raise ControlLostError(_describe(state))
        self._ours = state
        self._depth_m = (
            max(here.depth, 0.0) if self._stated_depth_m is None else self._stated_depth_m
        )
        self.supervise(here)

    def supervise(self, here: NavEvent) -> None:
        if self._error_level >= ABORT:
            # The supervisor cancels only once, which may have been between two gotos of ours.
            if self._ours == GOTO:
                self._call("disable_goto")
            raise ControlLostError("the safety supervisor has stepped in")
        state, heard_s = self._status
        fresh = heard_s > self._called_s + STATUS_TRANSIT_S
        if state == self._ours or (state in (IDLE, GOTO, KEEP_POSITION) and not fresh):
            return
        if state != IDLE or not self._arrived(here):
            raise ControlLostError(_describe(state))
        self._ours = IDLE
        self.hold(here)

    def go_to(self, here: NavEvent, lat: float, lon: float) -> None:
        self._cancel(here)
        refusal = self._start(
            GOTO,
            "enable_goto",
            reference=GLOBAL_REFERENCE,
            final_x=lat,
            final_y=lon,
            heave_mode=DEPTH_MODE,
            final_depth=self._depth_m,
            no_altitude_goes_up=True,
            surge_velocity=self._speed_mps,
            tolerance_xy=TOLERANCE_M,
            timeout=GOTO_TIMEOUT_S,
        )
        if refusal:
            # We have just cancelled what kept the vehicle from drifting.
            self.hold(here)
            raise ControlLostError(f"the captain refused a goto: {refusal}")
        self._goal = (lat, lon)

    def hold(self, here: NavEvent) -> None:
        if self._ours == KEEP_POSITION:
            return
        self._cancel(here)
        if refusal := self._start(KEEP_POSITION, "enable_keep_position_non_holonomic"):
            raise ControlLostError(f"the captain refused to keep position: {refusal}")

    def _cancel(self, here: NavEvent) -> None:
        if self._ours != IDLE:
            refusal = self._call(_CANCEL[self._ours])
            if refusal and not self._arrived(here):
                raise ControlLostError(f"the captain no longer runs our manoeuvre: {refusal}")
            self._ours = IDLE

    def _start(self, state: int, service: str, **request: float) -> str | None:
        refusal = self._call(service, **request)
        self._ours, self._called_s = IDLE if refusal else state, self._clock()
        return refusal

    def _arrived(self, here: NavEvent) -> bool:
        lat, lon = self._goal
        east_deg = math.remainder(lon - here.lon, 360) * math.cos(math.radians(lat))
        distance_m = METRES_PER_DEGREE * math.hypot(lat - here.lat, east_deg)
        return self._ours == GOTO and distance_m < TOLERANCE_M + ARRIVAL_DRIFT_M


def _describe(state: int | None) -> str:
    if state is None:
        return "the captain has not been heard"
    return f"the captain {_DOING.get(state, f'is in state {state}')}, which is not our doing"
