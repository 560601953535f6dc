"""Delivers commands to a Rover, again and again until it shows that it has taken them."""

import math
from collections import deque

from seahelm.core.geodesy import apart_m
from seahelm.core.messages import Nav, Reply, Waypoint
from seahelm.links.mavlink.target_watch import SAME_PLACE_M, TargetWatch
from seahelm.links.mavlink.wire import (
    POSITION_ONLY,
    VELOCITY_AND_TURN_RATE,
    Message,
    Place,
    Wire,
    dialect,
)

RESEND_S = 1.0
UNTAKEN_S = 3.0
SPEED_REFRESH_S = 10.0
"""Leaving GUIDED resets the speed, and the heartbeat that shows it may be lost."""
SPEED_STEP_MPS = 0.1
"""A smaller change of speed waits for the refresh."""
STOPS, STOP_SPACING_S = 3, 0.2
ARRIVED_M = 10.0
"""On arrival the echo shows where the vehicle came to rest, not where it was sent."""


class RoverSender:
    """One spell of control: a takeover ends it, and with it all that was outstanding.

    A hold is only a stop. When that expires, after 3 s, a boat keeps station by itself; if it is
    renewed, the boat drifts. Any target, even one at the boat, would make it gather way to steer.
    """

    def __init__(self, wire: Wire, watch: TargetWatch, speed_mps: float) -> None:
        self._wire, self._watch, self._speed_mps = wire, watch, speed_mps
        self._target: Place | None = None
        self._lately: deque[Place] = deque(maxlen=8)
        self._taken = self._drifting = self._speed_refused = False
        self._stops_left = 0
        self._due_s = self._speed_due_s = -math.inf
        self._waiting_since_s = math.inf

    @property
    def settled(self) -> bool:
        return self._taken if self._target else not self._stops_left

    @property
    def has_target(self) -> bool:
        return self._target is not None and self._taken

    def trouble(self, now_s: float) -> str | None:
        if now_s - self._waiting_since_s > UNTAKEN_S:
            return "the autopilot has not taken its target"
        return "the autopilot refuses the speed" if self._speed_refused else None

    def obey(self, reply: Reply, now_s: float) -> None:
        if speed_mps := reply.ground_speed:
            if abs(speed_mps - self._speed_mps) > SPEED_STEP_MPS:
                self._speed_due_s = now_s
            self._speed_mps = speed_mps
        if reply.boat or reply.command:
            self._drifting = reply.drift
        if isinstance(reply.command, Waypoint):
            self._aim((reply.command.lat, reply.command.lon), now_s)
        elif reply.command:
            self._stop(now_s)

    def note_shown(self, shown: Place, fix: Nav, now_s: float) -> None:
        here, ours = (fix.lat, fix.lon), any(_same(shown, sent) for sent in self._lately)
        if self._target is None:
            unheard = ours and not self._stops_left and now_s > self._due_s + RESEND_S
            if unheard and apart_m(here, shown) > ARRIVED_M:
                self._stop(now_s)
        elif _same(shown, self._target):
            self._taken, self._waiting_since_s = True, math.inf
        elif self._taken and apart_m(here, self._target) > ARRIVED_M:
            self._aim(self._target, now_s)  # it has left GUIDED and come back, unseen
            self._speed_due_s = now_s
        elif ours:  # along a wall the target moves at every fix, and the echo is one behind
            self._waiting_since_s = math.inf

    def note_acknowledgement(self, acknowledgement: Message, now_s: float) -> None:
        if acknowledgement.command == dialect.MAV_CMD_DO_CHANGE_SPEED and self._target:
            self._speed_refused = acknowledgement.result != dialect.MAV_RESULT_ACCEPTED
            if not self._speed_refused:
                self._speed_due_s = now_s + SPEED_REFRESH_S

    def send_what_is_due(self, fix: Nav, trusted: bool, now_s: float) -> None:
        if self._target is None:
            if now_s >= self._due_s and (self._stops_left or self._drifting):
                self._stops_left = max(self._stops_left - 1, 0)
                self._due_s = now_s + (STOP_SPACING_S if self._stops_left else RESEND_S)
                self._wire.set_target((fix.lat, fix.lon), VELOCITY_AND_TURN_RATE)
            return
        if not self._watch.is_current(now_s):
            return
        if not self._taken and now_s >= self._due_s:
            self._due_s = now_s + RESEND_S
            self._lately.append(self._target)
            self._watch.note_sent(self._target)
            self._wire.set_target(self._target, POSITION_ONLY)
        # After the target, for Rover refuses a speed while it keeps station.
        if now_s >= self._speed_due_s:
            self._speed_due_s = now_s + RESEND_S
            kind = dialect.SPEED_TYPE_GROUNDSPEED
            self._wire.command(dialect.MAV_CMD_DO_CHANGE_SPEED, kind, self._speed_mps, -1)

    def _aim(self, target: Place, now_s: float) -> None:
        self._target, self._taken, self._due_s = target, False, now_s
        self._waiting_since_s = min(self._waiting_since_s, now_s)

    def _stop(self, now_s: float) -> None:
        self._target, self._stops_left, self._speed_refused = None, STOPS, False
        self._due_s, self._waiting_since_s = now_s, math.inf


def _same(one: Place, other: Place) -> bool:
    return apart_m(one, other) <= SAME_PLACE_M
