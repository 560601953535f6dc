"""When a vehicle must turn home. No plan or pilot has a say in it.

It turns as soon as any of these holds:

- in the current as it is expected, it would arrive with only the reserve;
- in the worst current that is plausible, it would arrive with only `LAST_DROP`;
- the stream is about to run too hard for it to hold its course.
"""

import cmath
import math
from bisect import bisect

import numpy as np

from seahelm.core.arrays import Array, Points
from seahelm.estimation.current.tide import PERIOD_S
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.way_home import way_home_m
from seahelm.models.sea import Uniform
from seahelm.planning.forecast import STRONGEST_SHARE
from seahelm.planning.passage import passage_s

FOUL_CURRENT_MPS = 0.1
"""The current against the vehicle may always be this much stronger than is believed."""
LAST_DROP = 0.03
WAITS_S = np.array([10.0, 30.0, 60.0, 120.0])
"""The next check comes after the longest of these that the worst case allows."""

_WORST_SDS = 2.0
_WORST_SHARE = 1 / 3  # of the speed: a tide's error cannot stay foul for long, so this caps it
_CLOSE_SHARE = 0.15
_LONGEST_PAUSE_S = 30.0
_SHARES_OF_TIME = np.linspace(0, 1, 41) ** 2


def check_way_home(own: Ownship, harbour_m: complex) -> Ownship:
    """The vehicle with its spare battery worked out afresh, and turned home if it has none."""
    settings, vehicle = own.settings, own.vehicle
    battery, homing = vehicle.battery, vehicle.homing
    if own.clock_s < homing.check_s or battery.share is None:
        return own
    path_m, current = way_home_m(own, harbour_m), own.current()
    speed_share = min(own.fleet.correction.speed_share(own.number), own.speed_share)
    speed_mps = settings.speed * speed_share
    turning_s = math.pi * settings.turn_radius / settings.speed
    likely_s = turning_s + passage_s(current, path_m, own.clock_s, speed_mps)
    # From the next check, so that a tide that is about to close the way is seen in time.
    latest_s = own.clock_s + WAITS_S[-1] + _LONGEST_PAUSE_S + turning_s
    slowest_mps = max(speed_mps - FOUL_CURRENT_MPS, speed_mps / 2)
    is_open = abs(current.at(own.position_m, latest_s)) <= STRONGEST_SHARE * settings.speed
    foul_s = passage_s(current, path_m, latest_s, slowest_mps)
    is_open &= math.isfinite(likely_s + foul_s)
    # Each wait may take it further out, and running down a stream costs many times as long to undo.
    further_m = (speed_mps + abs(current.now_mps)) * WAITS_S
    spares_s = last_spares_s = np.full(len(WAITS_S), -np.inf)
    if is_open:
        further_s = further_m / max(speed_mps - abs(current.now_mps), speed_mps / 10)
        worst_s = foul_s + further_s
        if not _forecast_is_borne_out(own):
            worst_s = _worst_passages_s(own, path_m, further_m, latest_s, 4 * likely_s + PERIOD_S)
        last_spares_s = battery.lasts_s(LAST_DROP) - WAITS_S - turning_s - worst_s
        likely_spares_s = battery.lasts_s(settings.reserve) - WAITS_S - likely_s - further_s
        spares_s = np.minimum(likely_spares_s, last_spares_s)
    reason = homing.reason
    if reason is None and spares_s[0] < 0:
        reason = "the battery just covers the way home"
        if vehicle.slow_sets:
            reason = "it is making too little way"
        elif not is_open:
            reason = "the current on the way home is too strong, or unknown"
        elif likely_spares_s[0] >= 0:
            reason += ", should the current grow"
    wait_s = WAITS_S[(last_spares_s if reason else spares_s) >= 0].max(initial=WAITS_S[0])
    if reason and vehicle.supervisor.order != "hold":
        wait_s = WAITS_S[-1]
    homing = homing._replace(
        spare_s=float(spares_s[0]),
        check_s=own.clock_s + wait_s,
        reason=reason,
        urgent=bool(last_spares_s[0] < 0),
    )
    return own.updated(homing=homing)


def _forecast_is_borne_out(own: Ownship) -> bool:
    """A tide that a forecast lacks would show at any hour, as an error or as a trend."""
    tide = own.vehicle.tide
    error_mps = abs(tide.stream_mps(np.float64(own.clock_s)))
    agrees = error_mps < _CLOSE_SHARE * own.settings.speed and not any(tide.significant_mps)
    return bool(agrees) and not isinstance(own.context.forecast, Uniform)


def _worst_passages_s(
    own: Ownship, path_m: Points, further_m: Array, depart_s: float, longest_s: float
) -> Array:
    """The times to follow a path and go further, if need be stemming the tide for a while."""
    marks_m = np.append(0, np.cumsum(abs(np.diff(path_m))))
    if marks_m[-1] == 0:
        return np.zeros_like(further_m)
    tide, speed_mps = own.vehicle.tide, own.settings.speed * own.speed_share
    elapsed_s = min(longest_s, own.vehicle.battery.endurance_s) * _SHARES_OF_TIME
    clock_s = depart_s + (elapsed_s[:-1] + elapsed_s[1:]) / 2
    homeward = cmath.rect(1, cmath.phase(path_m[-1] - path_m[0]))
    foul_mps = np.maximum(_WORST_SDS * tide.set_sd_mps(clock_s, homeward), FOUL_CURRENT_MPS)
    foul_mps = np.minimum(foul_mps, _WORST_SHARE * speed_mps)
    # The tide's error may be against the vehicle, or may add to a stream that runs across its way.
    # Or the tide may come only once a day, and so go on rising for longer.
    tide_mps, least_mps = tide.stream_mps(clock_s), np.full_like(foul_mps, foul_mps[0])
    stronger_mps = tide_mps + foul_mps * np.exp(1j * np.angle(tide_mps))
    tides_mps = np.array([tide_mps, stronger_mps, tide.diurnal_stream_mps(clock_s)])
    fouls_mps = np.array([foul_mps, 0 * foul_mps, least_mps])
    made_m = speed_mps * elapsed_s
    # A forecast that varies is looked up again, where the first pass put the vehicle.
    for _ in range(1 if isinstance(own.context.forecast, Uniform) else 2):
        points_m = np.interp((made_m[:-1] + made_m[1:]) / 2, marks_m, path_m)
        streams_mps = np.nan_to_num(own.context.forecast.at(points_m, clock_s)) + tides_mps
        made_m = _made_good_m(path_m, speed_mps, streams_mps, fouls_mps, np.diff(elapsed_s))
    made_m = np.maximum.accumulate(made_m)
    beyond_s = np.maximum(marks_m[-1] + further_m - made_m[-1], 0) / speed_mps
    return np.interp(marks_m[-1] + further_m, made_m, elapsed_s) + beyond_s


def _made_good_m(
    path_m: Points, speed_mps: float, streams_mps: Points, fouls_mps: Array, steps_s: Array
) -> Array:
    """The distance along a path after each step of time, in the worst of each step's streams."""
    legs_m = np.diff(path_m)
    corners_m, courses = np.cumsum(abs(legs_m[:-1])).tolist(), np.exp(1j * np.angle(legs_m))
    made_m = [0.0]
    for streams, fouls, step_s in zip(streams_mps.T, fouls_mps.T, steps_s, strict=True):
        sets_mps = (streams / courses[bisect(corners_m, made_m[-1])]).tolist()
        made_good_mps = min(
            math.sqrt(max(speed_mps**2 - set_mps.imag**2, 0)) + set_mps.real - foul_mps
            for set_mps, foul_mps in zip(sets_mps, fouls.tolist(), strict=True)
        )
        made_m.append(made_m[-1] + made_good_mps * step_s)
    return np.array(made_m)
