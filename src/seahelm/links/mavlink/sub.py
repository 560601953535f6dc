"""Delivers commands to a Sub, as a velocity with a yaw.

Each position target would stop the Sub and start its leg afresh, and carries no yaw. A velocity
expires after 3 s, so it is renewed each second. It is sent sooner only if it has changed, since
any may erase a "go to here" that has not been reported yet.
"""

import cmath
import math

from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Nav, Reply, Waypoint
from seahelm.links.mavlink.target_watch import TargetWatch
from seahelm.links.mavlink.wire import POSITION_ONLY, VELOCITY_AND_YAW, Place, Wire, dialect

TURN_RADPS = math.radians(45)
"""Within the 60 degrees a second at which Sub yaws, so that its heading is its course."""
RESEND_S = 1.0
STEP_SHARE = 0.25
REPEATS = 3
"""Sub shows its target only to a metre or two, which cannot confirm one that is close by."""
AT_REST_MPS = 0.2
ARRIVED_M = 1.0
MOST_BOOST, BOOST_S = 1.25, 20.0
"""Against its drag, Sub makes about a tenth less than the velocity asked, so more is asked."""


class SubSender:
    """One spell of control, at the depth that it began with.

    A hold is a stop and then, if the fix is `trusted`, a position target where it came to rest.
    """

    def __init__(self, wire: Wire, watch: TargetWatch, speed_mps: float) -> None:
        self._wire, self._watch, self._speed_mps = wire, watch, speed_mps
        self._waypoint: Place | None = None
        self._anchor: Place | None = None
        self._stopping = False
        self._repeats_left, self._boost = 0, 1.0
        self._course_rad: float | None = None
        self._depth_m: float | None = None
        self._due_s = self._steered_s = self._renew_s = -math.inf
        self._sent_mps = 0j

    @property
    def settled(self) -> bool:
        return not (self._stopping or self._repeats_left)

    def trouble(self, now_s: float) -> None:
        return None

    def obey(self, reply: Reply, now_s: float) -> None:
        self._speed_mps = reply.ground_speed or self._speed_mps
        if isinstance(reply.command, Waypoint):
            self._waypoint, self._anchor = (reply.command.lat, reply.command.lon), None
            self._stopping, self._repeats_left = False, 0
        elif reply.command:
            self._stop()

    def send_what_is_due(self, fix: Nav, trusted: bool, now_s: float) -> None:
        if self._depth_m is None and (trusted or self._waypoint):
            self._depth_m = fix.depth or 0.0
        if self._anchor and not self._waypoint and not trusted:
            self._stop()
        if self._waypoint and not self._anchor:
            if fix.time > self._steered_s and self._watch.is_current(now_s):
                self._steer(self._waypoint, fix)
        elif self._stopping and now_s >= self._due_s:
            self._brake(fix, trusted, now_s)
        if self._anchor and self._repeats_left and now_s >= self._due_s:
            self._repeats_left, self._due_s = self._repeats_left - 1, now_s + RESEND_S
            self._watch.note_sent(self._anchor)
            self._wire.set_target(self._anchor, POSITION_ONLY, self._depth_m or 0.0)

    def _steer(self, waypoint: Place, fix: Nav) -> None:
        to_go_m = complex(LocalFrame(fix.lat, fix.lon).to_point(*waypoint))
        if abs(to_go_m) < ARRIVED_M:
            self._anchor_at(waypoint)
            return
        course_rad = _yaw_rad(fix) if self._course_rad is None else self._course_rad
        elapsed_s = min(fix.time - self._steered_s, RESEND_S)
        most_rad = TURN_RADPS * elapsed_s
        turn_rad = math.remainder(cmath.phase(to_go_m) - course_rad, math.tau)
        self._course_rad = course_rad + min(max(turn_rad, -most_rad), most_rad)
        self._steered_s = fix.time
        # Any faster, and it might circle the waypoint.
        speed_mps = min(self._speed_mps, TURN_RADPS * abs(to_go_m) / 2)
        shortfall = 1 - (fix.speed or 0.0) / speed_mps
        self._boost = min(max(self._boost + shortfall * elapsed_s / BOOST_S, 1.0), MOST_BOOST)
        velocity_mps = cmath.rect(self._boost * speed_mps, self._course_rad)
        if fix.time >= self._renew_s or abs(velocity_mps - self._sent_mps) > STEP_SHARE * speed_mps:
            self._sent_mps, self._renew_s = velocity_mps, fix.time + RESEND_S
            self._send_velocity(abs(velocity_mps), self._course_rad)

    def _brake(self, fix: Nav, trusted: bool, now_s: float) -> None:
        braked = not self._repeats_left
        if trusted and (braked or (fix.speed or 0.0) < AT_REST_MPS):
            self._anchor_at((fix.lat, fix.lon))
        elif braked:
            self._stopping = False
        else:
            self._repeats_left, self._due_s = self._repeats_left - 1, now_s + RESEND_S
            self._send_velocity(0.0, _yaw_rad(fix))

    def _stop(self) -> None:
        self._waypoint = self._anchor = self._course_rad = None
        self._sent_mps = 0j
        self._stopping, self._repeats_left, self._due_s = True, REPEATS, -math.inf

    def _anchor_at(self, place: Place) -> None:
        self._anchor, self._course_rad, self._sent_mps = place, None, 0j
        self._stopping, self._repeats_left, self._due_s = False, REPEATS, -math.inf

    def _send_velocity(self, speed_mps: float, course_rad: float) -> None:
        velocity_mps = cmath.rect(speed_mps, course_rad)
        self._wire.out.set_position_target_local_ned_send(
            0,
            *self._wire.peer,
            dialect.MAV_FRAME_LOCAL_NED,
            VELOCITY_AND_YAW,
            *(0, 0, 0, velocity_mps.imag, velocity_mps.real, 0, 0, 0, 0),
            yaw=(math.pi / 2 - course_rad) % math.tau,
            yaw_rate=0,
        )


def _yaw_rad(fix: Nav) -> float:
    return math.radians(90 - fix.heading)
