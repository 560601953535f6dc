"""COLA2's captain, which runs one manoeuvre at a time and starts one only while idle.

Being idle is no invitation: an operator's cancel and a safety abort leave it idle too. So a
manoeuvre of ours that ends counts as a takeover, unless it arrived or navigation had a gap.
"""

from __future__ import annotations

import cmath
import math
import time
from collections.abc import Callable
from typing import Protocol

from seahelm.bridges.interface import ControlLostError, NavEvent, Place

IDLE, GOTO, MISSION, KEEP_POSITION, SAFETY_KEEP_POSITION, EXTERNAL_MISSION, SECTION = range(7)
ABORT = 2
"""The lowest of the safety supervisor's error levels at which it acts."""

GLOBAL_REFERENCE, DEPTH_MODE = 1, 0
SECTION_TIMEOUT_S = 1800.0
ASTERN_M = 15.0
"""The speed ramps up over a section's first 5 m, so each starts well behind the vehicle."""
TOLERANCE_M = 1.0
ARRIVAL_DRIFT_M = 2.0
"""How far the vehicle may go between arriving and the captain's next status, 2 s later."""
STATUS_TRANSIT_S = 0.5
"""A status that comes this soon after a call of ours may have been written before it."""
GAP_S = 1.5
"""The pilot gives up any manoeuvre once navigation is 2 s old."""
GAP_TOLD_S = 5.0
"""By this long after a gap, the captain has said what came of it."""

_RENEW_S = {IDLE: 0.0, SECTION: 25.0, KEEP_POSITION: 3000.0}
"""The captain may cut a section's time-out to 30 s, and keeps position for only an hour."""
_CANCEL = {SECTION: "disable_section", KEEP_POSITION: "disable_keep_position"}
_DOING = {
    IDLE: "is idle",
    GOTO: "is on a goto",
    MISSION: "is on a mission",
    KEEP_POSITION: "keeps position",
    SAFETY_KEEP_POSITION: "keeps position for safety",
    EXTERNAL_MISSION: "is on an external mission",
    SECTION: "is on a section",
}


class Services(Protocol):
    def __call__(self, service: str, **request: float) -> str | None:
        """Calls one of the captain's services. Returns why it failed, or None."""


class Captain:
    """The `hear` methods may be called from any thread."""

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
        self._stamp_s = self._navigated_s = self._gap_ended_s = -math.inf
        self._ours, self._called_s, self._renew_s = IDLE, -math.inf, math.inf
        self._goal: Place | None = None
        self._depth_m = 0.0

    def hear_status(self, state: int) -> None:
        self._status = (state, self._clock())

    def hear_error_level(self, error_level: int) -> None:
        self._error_level = error_level

    def hear_navigation(self, fix: NavEvent) -> None:
        """Every message, so as to see the gaps that the pilot sees."""
        if fix.valid and fix.time != self._stamp_s:
            if self._in_gap():
                self._gap_ended_s = self._clock()
            self._stamp_s, self._navigated_s = fix.time, self._clock()

    def engage(self, here: NavEvent) -> None:
        """Takes a vehicle that is idle or keeps position, and keeps the depth that it has."""
        state, _ = self._status
        if state not in (IDLE, KEEP_POSITION):
            raise ControlLostError(_describe(state))
        # Nobody knows how much of its hour is left.
        self._ours, self._goal, self._renew_s = state, None, -math.inf
        self._depth_m = (
            max(here.depth, 0.0) if self._stated_depth_m is None else self._stated_depth_m
        )
        self.supervise(here)

    def supervise(self, here: NavEvent) -> None:
        if self._error_level >= ABORT:
            # The supervisor cancels only once, which may have been between two sections of ours.
            if self._ours == SECTION:
                self._call("disable_section")
            raise ControlLostError("the safety supervisor has stepped in")
        state, heard_s = self._status
        outdated = heard_s <= self._called_s + STATUS_TRANSIT_S
        if state != self._ours and not (outdated and state in (IDLE, SECTION, KEEP_POSITION)):
            if state != IDLE or not self._may_have_ended(here):
                raise ControlLostError(_describe(state))
            self._goal = None if self._arrived(here) else self._goal
            self._ours, self._renew_s = IDLE, -math.inf
        if self._clock() >= self._renew_s and not self._in_gap():
            self._start_afresh(here)

    def go_to(self, here: NavEvent, goal: Place, ground_speed_mps: float | None = None) -> None:
        self._cancel(here)
        self._goal = goal
        self._start_afresh(here)

    def hold(self, here: NavEvent) -> None:
        if self._ours != KEEP_POSITION:
            self._cancel(here)
            self._goal = None
            self._start_afresh(here)

    def _start_afresh(self, here: NavEvent) -> None:
        """What is refused during a gap in navigation is tried again after it."""
        self._cancel(here)
        if self._goal is None:
            refusal = self._start(KEEP_POSITION, "enable_keep_position_non_holonomic")
            if refusal and not self._in_gap():
                raise ControlLostError(f"the captain refused to keep position: {refusal}")
        elif (refusal := self._start_section(here.place, self._goal)) and not self._in_gap():
            # We have just cancelled what kept the vehicle from drifting.
            self.hold(here)
            raise ControlLostError(f"the captain refused a section: {refusal}")

    def _start_section(self, place: Place, goal: Place) -> str | None:
        start = place.moved(cmath.rect(-ASTERN_M, cmath.phase(place.offset_m(goal))))
        return self._start(
            SECTION,
            "enable_section",
            reference=GLOBAL_REFERENCE,
            initial_x=start.lat,
            initial_y=start.lon,
            initial_depth=self._depth_m,
            final_x=goal.lat,
            final_y=goal.lon,
            final_depth=self._depth_m,
            heave_mode=DEPTH_MODE,
            no_altitude_goes_up=True,
            surge_velocity=self._speed_mps,
            tolerance_xy=TOLERANCE_M,
            timeout=SECTION_TIMEOUT_S,
        )

    def _start(self, state: int, service: str, **request: float) -> str | None:
        refusal = self._call(service, **request)
        self._ours, self._called_s = IDLE if refusal else state, self._clock()
        self._renew_s = self._called_s + _RENEW_S[self._ours]
        return refusal

    def _cancel(self, here: NavEvent) -> None:
        if self._ours != IDLE:
            refusal = self._call(_CANCEL[self._ours])
            if refusal and not self._may_have_ended(here):
                raise ControlLostError(f"the captain no longer runs our manoeuvre: {refusal}")
            self._ours = IDLE

    def _may_have_ended(self, here: NavEvent) -> bool:
        """Whether our manoeuvre had a reason of its own to end."""
        after_gap = self._gap_ended_s > max(self._called_s, self._clock() - GAP_TOLD_S)
        return after_gap or self._in_gap() or self._arrived(here)

    def _in_gap(self) -> bool:
        return self._clock() - self._navigated_s > GAP_S

    def _arrived(self, here: NavEvent) -> bool:
        if self._ours != SECTION or self._goal is None:
            return False
        return abs(here.place.offset_m(self._goal)) < TOLERANCE_M + ARRIVAL_DRIFT_M


def _describe(state: int | None) -> str:
    if state is None:
        return "the captain has not been heard"
    return f"the captain {_DOING.get(state, f'is in state {state}')}, which is not our doing"
