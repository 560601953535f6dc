"""How long the battery will last beyond the way home, in the likely case and in the worst."""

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
FOULED_SHARE = 0.5
"""Of its speed, that a held vehicle is counted on to have left."""

_LONGEST_PAUSE_S = 30.0
_SETS_FOR_TREND = 15
_BRIEF_HOLD_S = 1_200.0
_UNFOULED_HOLD_S = 300.0
_FOULED_PASSAGES = 3.0  # the most time that is kept for weed


class Spares(NamedTuple):
    """Seconds of battery to spare after each of the waits; -inf if the way may be closed."""

    likely_s: Array
    worst_s: Array
    passage_s: float

    @property
    def least_s(self) -> Array:
        return np.minimum(self.likely_s, self.worst_s)


def spare_battery(own: Ownship, current: Nowcast, harbour_m: complex, steep: bool) -> Spares:
    """A vehicle that is about to run down past its home must be able to get back up to it."""
    spares = _spares_on(own, current, way_home_m(own, harbour_m), steep)
    stream_mps = current.now_mps
    running_down = (stream_mps / cmath.rect(1, own.navigation.pose.yaw_rad)).real > 0
    unchecked_s = WAITS_S[1] + own.navigation.interval_s
    if trend_is_unknown(own) or not (
        running_down and may_be_swept_past(own, abs(stream_mps), harbour_m, unchecked_s)
    ):
        return spares
    below_m = harbour_m + cmath.rect(own.berth_radius_m, cmath.phase(stream_mps))
    from_below = _spares_on(own, current, np.array([below_m, harbour_m]), steep)
    return spares._replace(worst_s=np.minimum(spares.worst_s, from_below.worst_s))


def may_be_swept_past(own: Ownship, stream_mps: float, harbour_m: complex, wait_s: float) -> bool:
    """If so, an easy way home from above could become a hard one from below, between two checks."""
    in_reach = (own.speed_mps + stream_mps) * wait_s > abs(harbour_m - own.position_m)
    return in_reach and stream_mps > STRONG_SHARE * own.speed_mps


def trend_is_unknown(own: Ownship) -> bool:
    """An autopilot that hides the current would never show it. Nor is a brief hold ended for it."""
    supervisor = own.vehicle.supervisor
    if supervisor.order == "hold" and own.clock_s - supervisor.ordered_s < _BRIEF_HOLD_S:
        return False
    return own.vehicle.tide.sets < _SETS_FOR_TREND and not own.settings.holds_ground_speed


def _spares_on(own: Ownship, current: Nowcast, path_m: Points, steep: bool) -> Spares:
    settings, battery, speed_mps = own.settings, own.vehicle.battery, own.speed_mps
    turning_s = math.pi * settings.turn_radius / speed_mps
    likely_s = turning_s + passage_s(current, path_m, own.clock_s, speed_mps)
    # From the next check, so that a tide that is about to close the way is seen in time.
    latest_s = own.clock_s + WAITS_S[-1] + _LONGEST_PAUSE_S + turning_s
    foul_s = passage_s(current, path_m, latest_s, max(speed_mps - FOUL_CURRENT_MPS, speed_mps / 2))
    can_stem = abs(current.at(own.position_m, latest_s)) <= STRONGEST_SHARE * speed_mps
    if not (can_stem and math.isfinite(likely_s + foul_s)):
        closed_s = np.full_like(WAITS_S, -np.inf)
        return Spares(closed_s, closed_s, float(likely_s))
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
    return Spares(likely_spare_s - WAITS_S, spare_s - WAITS_S, float(likely_s))


def _lost_if_fouled_s(own: Ownship, current: Nowcast, path_m: Points, likely_s: float) -> float:
    """Weed cannot be felt in a hold, so any but a short one ends as if there were some.

    The time kept for that is capped, or every hold in a stream would end at once.
    """
    fouled_s = passage_s(current, path_m, own.clock_s, FOULED_SHARE * own.speed_mps)
    return min(max(fouled_s - likely_s, 0), _FOULED_PASSAGES * likely_s)
