"""A timed trip as waypoints."""

from collections.abc import Iterator

import numpy as np

from seahelm.planning.forecast import DebrisForecast
from seahelm.planning.problem import TimedWaypoint, Trip
from seahelm.planning.timing import Timing

_FULLEST = 0.9985  # of the speed, which leaves some for the current between its samples


def timed_waypoints(forecast: DebrisForecast, timing: Timing) -> Trip:
    steps, spec = timing.steps, timing.spec
    kept = np.array(list(_kept_steps(forecast, timing)))
    places_m, times_s = steps.ends_m[1, kept].tolist(), timing.step_clock_s[1, kept].tolist()
    met = dict(zip(steps.last.tolist(), timing.order, strict=False))

    # An autopilot draws its line from where it met a piece, not from where it has since drifted.
    next_m = steps.ends_m[1, kept[np.searchsorted(kept, steps.first[1:])]]
    cuts_in = ~forecast.problem.waterway.in_sight(steps.ends_m[1, steps.last[:-1]], next_m)
    released = {
        int(step) - 1: TimedWaypoint(
            complex(steps.ends_m[0, step]), float(timing.step_clock_s[0, step])
        )
        for step in steps.first[1:][cuts_in]
        if steps.ends_m[0, step] != steps.ends_m[1, step - 1]
    }

    trip = [TimedWaypoint(spec.start_m, spec.depart_s)]
    for step, place_m, clock_s in zip(kept.tolist(), places_m, times_s, strict=True):
        trip.append(TimedWaypoint(place_m, clock_s, met.get(step)))
        if step in released:
            trip.append(released[step])
    return tuple(trip)


def _kept_steps(forecast: DebrisForecast, timing: Timing) -> Iterator[int]:
    """The steps that end at a waypoint. One ground velocity must serve between them."""
    (from_m, to_m), (from_s, to_s) = timing.steps.ends_m.tolist(), timing.step_clock_s.tolist()
    before_mps, after_mps = timing.motion.current_mps.tolist()

    def split(first: int, last: int) -> Iterator[int]:
        if first < last:
            ground_mps = (to_m[last] - from_m[first]) / (to_s[last] - from_s[first])
            currents_mps = [before_mps[first], *after_mps[first : last + 1]]
            if max(abs(ground_mps - each) for each in currents_mps) > forecast.speed_mps * _FULLEST:
                middle = (first + last) // 2
                yield from split(first, middle)
                yield from split(middle + 1, last)
                return
        yield last

    firsts = np.flatnonzero(timing.steps.bend).tolist()
    for first, following in zip(firsts, [*firsts[1:], len(to_m)], strict=True):
        yield from split(first, following - 1)
