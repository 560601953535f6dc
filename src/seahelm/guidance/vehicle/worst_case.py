"""The time to get home in the worst current that is plausible."""

import cmath
import math

import numpy as np

from seahelm.core.arrays import Array, Points
from seahelm.estimation.current.tide import PERIOD_S
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.models.sea import Uniform

FOUL_CURRENT_MPS = 0.1
"""The current against the vehicle may always be this much stronger than is believed."""

_WORST_SDS = 2.0
_WORST_SHARES = 1 / 3, 2 / 3  # of the stated speed: weed does not shrink the tide
_MOST_LEGS = 40
_SHARES_OF_TIME = np.linspace(0, 1, 41) ** 2


def worst_passages_s(
    own: Ownship, path_m: Points, further_m: Array, depart_s: float, likely_s: float, steep: bool
) -> Array:
    """The times to follow a path and go further, if need be stemming the tide for a while.

    A `steep` tide is allowed for too: one of half the period, such as shallow water raises.
    """
    marks_m = np.append(0, np.cumsum(abs(np.diff(path_m))))
    if marks_m[-1] == 0:
        return np.zeros_like(further_m)
    tide, speed_mps = own.vehicle.tide, own.speed_mps
    elapsed_s = min(4 * likely_s + PERIOD_S, own.vehicle.battery.endurance_s) * _SHARES_OF_TIME
    clock_s = depart_s + (elapsed_s[:-1] + elapsed_s[1:]) / 2
    homeward = cmath.rect(1, cmath.phase(path_m[-1] - path_m[0]))
    foul_mps = _errors_mps(own, homeward, clock_s, steep)
    # The tide's error may be against the vehicle, or may add to a stream that runs across its way.
    # Or the tide may come only once a day, and so go on rising for longer.
    tide_mps, least_mps = tide.stream_mps(clock_s), np.full_like(foul_mps, foul_mps[0])
    stronger_mps = tide_mps + foul_mps * np.exp(1j * np.angle(tide_mps))
    tides_mps = np.array([tide_mps, stronger_mps, tide.stream_mps(clock_s, 2 * PERIOD_S)])
    fouls_mps = np.array([foul_mps, 0 * foul_mps, least_mps])
    made_m, legs = speed_mps * elapsed_s, [*_legs(path_m, marks_m), (homeward, math.inf)]
    # A forecast that varies is looked up again, where the first pass put the vehicle.
    for _ in range(1 if isinstance(own.context.forecast, Uniform) else 2):
        points_m = np.interp((made_m[:-1] + made_m[1:]) / 2, marks_m, path_m)
        streams_mps = np.nan_to_num(own.context.forecast.at(points_m, clock_s)) + tides_mps
        made_m = _made_good_m(legs, speed_mps, streams_mps, fouls_mps, elapsed_s)
    made_m = np.maximum.accumulate(made_m)
    beyond_s = np.maximum(marks_m[-1] + further_m - made_m[-1], 0) / speed_mps
    return np.interp(marks_m[-1] + further_m, made_m, elapsed_s) + beyond_s


def _errors_mps(own: Ownship, homeward: complex, clock_s: Array, steep: bool) -> Array:
    """A tide's error cannot stay foul for long, so it is capped, though not below its size now."""
    tide = own.vehicle.tide
    errors_mps = np.maximum(_WORST_SDS * tide.set_sd_mps(clock_s, homeward), FOUL_CURRENT_MPS)
    least_mps, most_mps = (share * own.settings.speed for share in _WORST_SHARES)
    measured = tide.sets and not own.settings.holds_ground_speed
    cap_mps = min(max(errors_mps[0], least_mps), most_mps) if measured else least_mps
    errors_mps = np.minimum(errors_mps, cap_mps)
    if not steep:
        return errors_mps
    rise = np.sin(2 * math.tau / PERIOD_S * (clock_s - tide.clock_s)) / 2
    # A stream that is strong already is the more likely to belong to a great tide.
    sds = _WORST_SDS * (1 + abs(tide.stream_mps(tide.clock_s)) / own.settings.speed)
    steep_mps = sds * tide.quadrature_sd_mps * np.maximum(rise, 0)
    return np.maximum(errors_mps, np.hypot(errors_mps[0], steep_mps))


def _legs(path_m: Points, marks_m: Array) -> list[tuple[complex, float]]:
    """Each one's course, and how far along the path it ends. A few stand for a winding trail."""
    legs_m, ends_m = np.diff(path_m), marks_m[1:]
    if len(legs_m) > _MOST_LEGS:
        even_m = marks_m[-1] / _MOST_LEGS
        ends_m = even_m * np.arange(1, _MOST_LEGS + 1)
        legs_m = legs_m[marks_m[1:].searchsorted(ends_m - even_m / 2)]
    return list(zip(np.exp(1j * np.angle(legs_m)).tolist(), ends_m.tolist(), strict=True))


def _made_good_m(
    legs: list[tuple[complex, float]],
    speed_mps: float,
    streams_mps: Points,
    fouls_mps: Array,
    elapsed_s: Array,
) -> Array:
    """The distance along the legs at each time, in the worst of each step's streams."""
    made_m, leg = [0.0], 0
    steps = streams_mps.T.tolist(), fouls_mps.T.tolist(), np.diff(elapsed_s).tolist()
    for streams, fouls, left_s in zip(*steps, strict=True):
        reached_m = made_m[-1]
        while True:
            course, end_m = legs[leg]
            made_good_mps = min(
                _headway_mps(speed_mps, stream_mps / course) - foul_mps
                for stream_mps, foul_mps in zip(streams, fouls, strict=True)
            )
            if reached_m + made_good_mps * left_s <= end_m or made_good_mps <= 0:
                break
            left_s -= (end_m - reached_m) / made_good_mps
            reached_m, leg = end_m, leg + 1
        made_m.append(reached_m + made_good_mps * left_s)
    return np.array(made_m)


def _headway_mps(speed_mps: float, set_mps: complex) -> float:
    """Along the real axis. A vehicle that cannot hold its course loses what it is swept."""
    if abs(set_mps.imag) >= speed_mps:
        return speed_mps - abs(set_mps)
    return math.sqrt(speed_mps**2 - set_mps.imag**2) + set_mps.real
