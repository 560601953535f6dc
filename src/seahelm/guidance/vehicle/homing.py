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

import numpy as np

from seahelm.core.arrays import Array
from seahelm.estimation.current.nowcast import Nowcast
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.spare_battery import (
    FOULED_SHARE,
    WAITS_S,
    Spares,
    may_be_swept_past,
    spare_battery,
    trend_is_unknown,
)
from seahelm.guidance.vehicle.state import Homing

_SETS_FOR_SPEED = 3
_SLACK_SHARE = 0.25  # of the speed
_MAY_BE_SLOWED = "until it knows whether it has been slowed"


def check_way_home(own: Ownship, harbour_m: complex) -> Ownship:
    """The vehicle with its spare battery worked out afresh, and turned home if it has none."""
    homing, is_out = own.vehicle.homing, own.has_left(harbour_m)
    come_back, dragged = bool(homing.precaution) and not is_out, _is_dragged_from_hold(own)
    is_due = own.clock_s >= homing.check_s or come_back or dragged
    if not is_due or own.vehicle.battery.share is None:
        return own
    current, steep = own.current(), trend_is_unknown(own) and is_out
    spares = spare_battery(own, current, harbour_m, steep)
    # Beside home no precaution is taken, so there it must not stand in for a turn.
    at_work = is_out and not homing.reason and own.vehicle.supervisor.order != "hold"
    fouled, least_s = _if_fouled(own) if at_work else None, spares.least_s
    # A precaution is kept up until there is room for the longest wait, or it would come and go.
    wait, reason, precaution = -1 if homing.precaution else 0, homing.reason, None
    if at_work and least_s[wait] < 0:
        precaution = _precaution(own, spares, steep, may_be_fouled=bool(fouled))
    if not (reason or precaution):
        reason = "it cannot keep station" if dragged else _reason(own, spares, come_back)
    if fouled and not (reason or precaution):
        if_fouled = spare_battery(fouled, fouled.current(), harbour_m, steep)
        least_s = np.minimum(least_s, if_fouled.least_s)
        precaution = _MAY_BE_SLOWED if least_s[wait] < 0 else None
    # Weed cannot be felt in a hold, and in a stream it would take more than the last drop.
    in_a_stream = abs(current.now_mps) > _SLACK_SHARE * own.speed_mps
    homing = homing._replace(
        spare_s=float(spares.least_s[0]),
        reason=reason,
        precaution=precaution,
        urgent=dragged or bool((spares.least_s if in_a_stream else spares.worst_s)[0] < 0),
        arrives_s=own.clock_s + spares.passage_s,
    )
    wait_s = _wait_s(own, homing, spares.worst_s if reason else least_s, current, harbour_m)
    return own.updated(homing=homing._replace(check_s=own.clock_s + wait_s))


def is_unsettled(own: Ownship) -> bool:
    """Whether each set may change the way home so much that it should be timed at once."""
    return trend_is_unknown(own) or _if_fouled(own) is not None


def _if_fouled(own: Ownship) -> Ownship | None:
    """On one heading, weed can pass for a change in the stream. Turning home tells them apart."""
    if own.settings.holds_ground_speed:
        return None
    tide = own.vehicle.tide.if_fouled(own.settings.speed)
    return own.updated(tide=tide) if tide else None


def _is_dragged_from_hold(own: Ownship) -> bool:
    """In a weaker stream, the time that a hold keeps for weed covers it."""
    held = own.vehicle.supervisor.order == "hold"
    return held and own.dragged_m > 0 and abs(own.current().now_mps) > FOULED_SHARE * own.speed_mps


def _precaution(own: Ownship, spares: Spares, steep: bool, may_be_fouled: bool) -> str | None:
    """The doubt that leaves it short of battery, if that is one that will soon be settled."""
    if 0 < own.vehicle.slow_sets < _SETS_FOR_SPEED:
        return "it seems to be making too little way"
    if spares.likely_s[0] < 0:
        return None
    if steep:
        return "until it knows whether the current is growing"
    return _MAY_BE_SLOWED if may_be_fouled else None


def _reason(own: Ownship, spares: Spares, come_back: bool) -> str | None:
    """Why it must turn for good, if it must."""
    is_short = spares.least_s[0] < 0
    # One that has come back slowed would gain little by setting out again, and may be swept past.
    if own.vehicle.slow_sets and (is_short or come_back):
        return "it is making too little way"
    if not is_short:
        return None
    if spares.likely_s[0] == -np.inf:
        return "the current on the way home is too strong, or unknown"
    if spares.likely_s[0] < 0:
        return "the battery just covers the way home"
    fouled = " or the vehicle be fouled" if own.vehicle.supervisor.order == "hold" else ""
    return f"the battery just covers the way home, should the current grow{fouled}"


def _wait_s(
    own: Ownship, homing: Homing, spares_s: Array, current: Nowcast, harbour_m: complex
) -> float:
    """Until the next check."""
    if homing.precaution:
        return float(WAITS_S[1])
    if homing.reason and own.vehicle.supervisor.order != "hold":
        return float(WAITS_S[-1])
    wait_s = WAITS_S[spares_s >= 0].max(initial=WAITS_S[0])
    swept_past = may_be_swept_past(own, abs(current.now_mps), harbour_m, wait_s)
    return float(min(wait_s, WAITS_S[1]) if swept_past else wait_s)
