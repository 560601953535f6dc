"""When a vehicle must turn home. No plan or pilot has a say in it.

It turns as soon as any of these holds:

- in the current as it is expected, it would arrive with only the reserve;
- in the worst current that is plausible, it would arrive with only `LAST_DROP`;
- the stream is about to run too hard for it to hold its course;
- it has been held for some minutes, and would arrive with only `LAST_DROP` if it had been fouled;
- it is being dragged from a hold, by a stream that a fouled vehicle could not stem.

The turn is for good, unless it rests on what a few more minutes will settle: whether the current
is growing, or whether the vehicle has been slowed.
"""

import cmath
import math
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Points
from seahelm.estimation.current.nowcast import Nowcast
from seahelm.guidance.vehicle.crabbing import STRONG_SHARE
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.way_home import way_home_m
from seahelm.guidance.vehicle.worst_case import FOUL_CURRENT_MPS, worst_passages_s
from seahelm.planning.forecast import STRONGEST_SHARE
from seahelm.planning.passage import passage_s

LAST_DROP = 0.08
"""Half is for a gauge that reads high, and half for a vehicle that is slower than it seems."""
WAITS_S = np.array([10.0, 30.0, 60.0, 120.0])
"""The next check comes after the longest of these that the worst case allows."""

_LONGEST_PAUSE_S = 30.0
_SETS_FOR_TREND, _SETS_FOR_SPEED = 15, 3
_SLACK_SHARE = 0.25  # of the speed
_BRIEF_HOLD_S = 1_200.0
_UNFOULED_HOLD_S = 300.0
_FOULED_SHARE, _FOULED_PASSAGES = 0.5, 3.0  # of the speed, and the most time that is kept for that
_MAY_BE_SLOWED = "until it knows whether it has been slowed"


class _Spares(NamedTuple):
    """Seconds of battery to spare after each of the waits; -inf if the way may be closed."""

    likely_s: Array
    worst_s: Array
    passage_s: float

    @property
    def least_s(self) -> Array:
        return np.minimum(self.likely_s, self.worst_s)


def check_way_home(own: Ownship, harbour_m: complex) -> Ownship:
    """The vehicle with its spare battery worked out afresh, and turned home if it has none."""
    vehicle, homing = own.vehicle, own.vehicle.homing
    is_out, dragged = own.has_left(harbour_m), _is_dragged_from_hold(own)
    come_back = bool(homing.precaution) and not is_out
    if not (own.clock_s >= homing.check_s or come_back or dragged) or vehicle.battery.share is None:
        return own
    held, current = vehicle.supervisor.order == "hold", own.current()
    steep = _trend_is_unknown(own) and is_out
    spares = _spares(own, current, harbour_m, steep)
    reason, precaution, least_s = homing.reason, None, spares.least_s
    # A precaution is kept up until there is room for the longest wait, or it would come and go.
    wait, fouled = -1 if homing.precaution else 0, _if_fouled(own) if is_out else None
    # Beside home no precaution is taken, so there it must not stand in for a turn.
    if reason is None and not held and least_s[wait] < 0 and is_out:
        if 0 < vehicle.slow_sets < _SETS_FOR_SPEED:
            precaution = "it seems to be making too little way"
        elif steep and spares.likely_s[0] >= 0:
            precaution = "until it knows whether the current is growing"
        elif fouled and spares.likely_s[0] >= 0:
            precaution = _MAY_BE_SLOWED
    # One that has come back slowed would gain little by setting out again, and may be swept past.
    must_turn = least_s[0] < 0 or dragged or (come_back and vehicle.slow_sets)
    if reason is None and precaution is None and must_turn:
        reason = "it cannot keep station" if dragged else _reason(own, spares)
    if fouled and not (reason or precaution or held):
        least_s = np.minimum(least_s, _spares(fouled, fouled.current(), harbour_m, steep).least_s)
        precaution = _MAY_BE_SLOWED if least_s[wait] < 0 else None
    wait_s = WAITS_S[(spares.worst_s if reason else least_s) >= 0].max(initial=WAITS_S[0])
    if reason and not held:
        wait_s = WAITS_S[-1]
    elif precaution:
        wait_s = WAITS_S[1]
    elif _may_be_swept_past(own, abs(current.now_mps), harbour_m, wait_s):
        wait_s = min(wait_s, WAITS_S[1])
    # Weed cannot be felt in a hold, and in a stream it would take more than the last drop.
    in_a_stream = abs(current.now_mps) > _SLACK_SHARE * own.speed_mps
    homing = homing._replace(
        spare_s=float(spares.least_s[0]),
        check_s=own.clock_s + wait_s,
        reason=reason,
        precaution=precaution,
        urgent=dragged or bool((spares.least_s if in_a_stream else spares.worst_s)[0] < 0),
        arrives_s=own.clock_s + spares.passage_s,
    )
    return own.updated(homing=homing)


def is_unsettled(own: Ownship) -> bool:
    """Whether each set may change the way home so much that it should be timed at once."""
    return _trend_is_unknown(own) or _if_fouled(own) is not None


def _if_fouled(own: Ownship) -> Ownship | None:
    """On one heading, weed can pass for a change in the stream. Turning home tells them apart."""
    if own.settings.holds_ground_speed:
        return None
    tide = own.vehicle.tide.if_fouled(own.settings.speed)
    return own.updated(tide=tide) if tide else None


def _is_dragged_from_hold(own: Ownship) -> bool:
    """In a weaker stream, the time that a hold keeps for weed covers it."""
    held = own.vehicle.supervisor.order == "hold"
    return held and own.dragged_m > 0 and abs(own.current().now_mps) > _FOULED_SHARE * own.speed_mps


def _may_be_swept_past(own: Ownship, stream_mps: float, harbour_m: complex, wait_s: float) -> bool:
    """If so, an easy way home from above could become a hard one from below, between two checks."""
    in_reach = (own.speed_mps + stream_mps) * wait_s > abs(harbour_m - own.position_m)
    return in_reach and stream_mps > STRONG_SHARE * own.speed_mps


def _trend_is_unknown(own: Ownship) -> bool:
    """An autopilot that hides the current would never show it. Nor is a brief hold ended for it."""
    supervisor = own.vehicle.supervisor
    if supervisor.order == "hold" and own.clock_s - supervisor.ordered_s < _BRIEF_HOLD_S:
        return False
    return own.vehicle.tide.sets < _SETS_FOR_TREND and not own.settings.holds_ground_speed


def _spares(own: Ownship, current: Nowcast, harbour_m: complex, steep: bool) -> _Spares:
    """A vehicle that is about to run down past its home must be able to get back up to it."""
    spares, stream_mps = (
        _spares_on(own, current, way_home_m(own, harbour_m), steep),
        current.now_mps,
    )
    running_down = (stream_mps / cmath.rect(1, own.navigation.pose.yaw_rad)).real > 0
    unchecked_s = WAITS_S[1] + own.navigation.interval_s
    if _trend_is_unknown(own) or not (
        running_down and _may_be_swept_past(own, abs(stream_mps), harbour_m, unchecked_s)
    ):
        return spares
    below_m = harbour_m + cmath.rect(own.berth_radius_m, cmath.phase(stream_mps))
    from_below = _spares_on(own, current, np.array([below_m, harbour_m]), steep)
    return spares._replace(worst_s=np.minimum(spares.worst_s, from_below.worst_s))


def _spares_on(own: Ownship, current: Nowcast, path_m: Points, steep: bool) -> _Spares:
    settings, battery, speed_mps = own.settings, own.vehicle.battery, own.speed_mps
    turning_s = math.pi * settings.turn_radius / speed_mps
    likely_s = turning_s + passage_s(current, path_m, own.clock_s, speed_mps)
    # From the next check, so that a tide that is about to close the way is seen in time.
    latest_s = own.clock_s + WAITS_S[-1] + _LONGEST_PAUSE_S + turning_s
    foul_s = passage_s(current, path_m, latest_s, max(speed_mps - FOUL_CURRENT_MPS, speed_mps / 2))
    can_stem = abs(current.at(own.position_m, latest_s)) <= STRONGEST_SHARE * speed_mps
    if not (can_stem and math.isfinite(likely_s + foul_s)):
        closed_s = np.full_like(WAITS_S, -np.inf)
        return _Spares(closed_s, closed_s, float(likely_s))
    # Each wait may take it further out, and running down a stream costs many times as long to undo.
    further_m = (speed_mps + abs(current.now_mps)) * WAITS_S
    further_s = further_m / max(speed_mps - abs(current.now_mps), speed_mps / 10)
    worst_s = foul_s + further_s
    if not own.forecast_is_borne_out:
        worst_s = worst_passages_s(own, path_m, further_m, latest_s, likely_s, steep)
    spare_s = battery.lasts_s(LAST_DROP) - turning_s - worst_s
    if (supervisor := own.vehicle.supervisor).order == "hold":
        unfouled_s = supervisor.ordered_s + _UNFOULED_HOLD_S - own.clock_s
        fouled_s = spare_s - _lost_if_fouled_s(own, current, path_m, likely_s)
        spare_s = np.clip(unfouled_s, fouled_s, spare_s)
    likely_spare_s = battery.lasts_s(settings.reserve) - likely_s - further_s
    return _Spares(likely_spare_s - WAITS_S, spare_s - WAITS_S, float(likely_s))


def _lost_if_fouled_s(own: Ownship, current: Nowcast, path_m: Points, likely_s: float) -> float:
    """Weed cannot be felt in a hold, so any but a short one ends as if there were some.

    The time kept for that is capped, or every hold in a stream would end at once.
    """
    fouled_s = passage_s(current, path_m, own.clock_s, _FOULED_SHARE * own.speed_mps)
    return min(max(fouled_s - likely_s, 0), _FOULED_PASSAGES * likely_s)


def _reason(own: Ownship, spares: _Spares) -> str:
    if own.vehicle.slow_sets:
        return "it is making too little way"
    if spares.likely_s[0] == -np.inf:
        return "the current on the way home is too strong, or unknown"
    if spares.likely_s[0] < 0:
        return "the battery just covers the way home"
    fouled = " or the vehicle be fouled" if own.vehicle.supervisor.order == "hold" else ""
    return f"the battery just covers the way home, should the current grow{fouled}"
