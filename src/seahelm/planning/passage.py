"""How long a boat takes to get somewhere through moving water."""

import numpy as np

from seahelm.core.arrays import Array, Points
from seahelm.models.sea import Flow

SAMPLE_M = 100.0
"""The current is looked up this often along a path, or at `_MAX_SAMPLES` places on a long one."""

_MAX_SAMPLES = 250
_MAX_PASSES = 30
_SETTLED_SHARE = 3e-4


def ground_speed_mps(course: Points, current_mps: Points, speed_mps: Array) -> Array:
    """The speed made good along a unit course, crabbing; 0 where the boat cannot hold it."""
    set_mps = current_mps * np.conj(course)
    spare = speed_mps**2 - set_mps.imag**2
    made_good_mps = set_mps.real + np.sqrt(np.abs(spare))
    return np.where((spare >= 0) & (made_good_mps > 0), made_good_mps, 0.0)


def passage_s(current: Flow, path_m: Points, depart_s: float, speed_mps: float) -> float:
    """The time to follow a path over the ground; inf if the current is unknown or forbids it.

    All samples are looked up at once, at times that each pass improves.
    """
    if not np.diff(path_m).any():
        return 0.0
    middles_m, steps_m = _samples_m(path_m)
    step_m = np.abs(steps_m)
    steps_s = step_m / speed_mps
    for _ in range(_MAX_PASSES):
        current_mps = current.at(middles_m, depart_s + steps_s.cumsum() - steps_s / 2)
        made_good_mps = ground_speed_mps(steps_m / step_m, current_mps, speed_mps)
        # A sample that fails may only have been looked up too late or too early.
        held = made_good_mps > 0
        stand_in_mps = made_good_mps[held][-1] if held.any() else speed_mps
        before_s, steps_s = steps_s, step_m / np.where(held, made_good_mps, stand_in_mps)
        if np.abs(steps_s - before_s).sum() <= _SETTLED_SHARE * steps_s.sum():
            break
    return float(steps_s.sum()) if held.all() else np.inf


def _samples_m(path_m: Points) -> tuple[Points, Points]:
    """The middle of each step along a path, and the step."""
    legs_m = np.diff(path_m)
    lengths_m = np.abs(legs_m)
    even_m = lengths_m.sum() / _MAX_SAMPLES
    counts = np.ceil(lengths_m / max(SAMPLE_M, even_m)).astype(int)
    steps_m = np.repeat(legs_m / np.maximum(counts, 1), counts)
    middles_m = path_m[0] + steps_m.cumsum() - steps_m / 2
    if len(steps_m) <= 2 * _MAX_SAMPLES:
        return middles_m, steps_m
    # Days of winding trail: evenly spaced legs stand for the rest.
    chosen = np.searchsorted(abs(steps_m).cumsum(), even_m * (np.arange(_MAX_SAMPLES) + 0.5))
    return middles_m[chosen], even_m * steps_m[chosen] / abs(steps_m[chosen])


def intercept_s(
    offset_m: Points, closing_mps: Points, speed_mps: Array, length_m: Array | None = None
) -> Array:
    """The time to meet a target at `offset_m`, in closed form; inf if it can outrun the boat.

    `closing_mps` is the current less the target's velocity, so the time T solves
    |offset - closing T| = speed T. For a way that bends, `length_m` stands in for |offset|.
    """
    length_m = np.abs(offset_m) if length_m is None else length_m
    helped = (offset_m * np.conj(closing_mps)).real
    spare = speed_mps**2 - np.abs(closing_mps) ** 2
    with np.errstate(invalid="ignore", divide="ignore"):
        time_s = (np.sqrt(helped**2 + spare * length_m**2) - helped) / spare
    return np.where((spare > 0) & ~np.isnan(time_s), time_s, np.inf)


def straight_s(
    current: Flow, from_m: Points, to_m: complex, depart_s: Array, speed_mps: float
) -> Array:
    """A quick estimate for many straight legs, from the current half way along each."""
    offset_m = to_m - from_m
    halfway_s = depart_s + np.abs(offset_m) / speed_mps / 2
    return intercept_s(offset_m, current.at(from_m + offset_m / 2, halfway_s), speed_mps)
