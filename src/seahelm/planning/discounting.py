"""Collecting sooner rather than later.

The static problem does not care whether a patch is cleared on the way out or on the way back. At
sea it matters, for every hour makes a piece harder to find. So a trip's segments are reordered for
the most value, discounted by the time at which each piece is met.
"""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from seahelm.core.arrays import Array
from seahelm.planning.estimates import stop_s
from seahelm.planning.forecast import DebrisForecast
from seahelm.planning.passage import straight_s
from seahelm.planning.repair import Repairer
from seahelm.planning.timing import Timing

_SEGMENTS = 14  # a trip is cut at its longest legs
_PASSES = 4
_TRIALS = 2
_MARGINAL_SHARE = 0.4  # what a trip's least valuable seconds earn, against its average


def discounted_total(forecast: DebrisForecast, timing: Timing) -> float:
    return float(forecast.discounted_value(np.array(timing.order, int), timing.arrive_s[:-1]).sum())


def reordered(repairer: Repairer, timing: Timing) -> Timing:
    """Orders are ranked by an estimate, and only the best few are timed exactly."""
    if len(timing.order) < 2 or not timing.feasible:
        return timing
    forecast = repairer.forecast
    value_ps = _MARGINAL_SHARE * discounted_total(forecast, timing) / timing.duration_s

    def objective(trip: Timing) -> float:
        return (
            discounted_total(forecast, trip) - value_ps * trip.duration_s
            if trip.feasible
            else -np.inf
        )

    for _ in range(_PASSES):
        orders = np.array(list(_reorderings(timing)))
        met_s, in_s = _estimate(forecast, timing, orders)
        objectives = forecast.discounted_value(orders, met_s).sum(axis=1) - value_ps * in_s
        promising = [
            row for row in np.argsort(-objectives)[:_TRIALS] if objectives[row] > objectives[0]
        ]
        trials = (repairer.trim(timing.spec, orders[row].tolist()) for row in promising)
        better = next((trial for trial in trials if objective(trial) > objective(timing)), None)
        if better is None or len(better.order) < 2:
            break
        timing = better
    return timing


def _reorderings(timing: Timing) -> Iterator[tuple[int, ...]]:
    """The order itself; then with a run of segments reversed, or one or two brought forward."""
    order, legs_s = timing.order, (timing.arrive_s - timing.leave_s)[1:-1]
    cuts = [0, *sorted((np.argsort(-legs_s)[: _SEGMENTS - 1] + 1).tolist()), len(order)]
    yield order
    for first, last in combinations(cuts, 2):
        yield order[:first] + order[first:last][::-1] + order[last:]
    for index, first in enumerate(cuts[:-1]):
        for last in cuts[index + 1 : index + 3]:
            for to in cuts[:index]:
                moved, rest = order[first:last], order[to:first] + order[last:]
                yield order[:to] + moved + rest
                yield order[:to] + moved[::-1] + rest


def _estimate(forecast: DebrisForecast, timing: Timing, orders: Array) -> tuple[Array, Array]:
    """`[order, piece]` when each is met, and `[order]` when the boat is in. Land is left out."""
    spec, tracks, speed_mps = timing.spec, forecast.tracks, forecast.speed_mps
    met_s, clock_s = np.empty(orders.shape), np.full(len(orders), spec.depart_s)
    here_m = np.full(len(orders), spec.start_m)
    for place, pieces in enumerate(orders.T):  # the boat rides the same water as the debris
        met_s[:, place] = clock_s + np.abs(tracks.at(pieces, clock_s) - here_m) / speed_mps
        clock_s = met_s[:, place] + stop_s(forecast)
        here_m = tracks.at(pieces, clock_s)
    current = forecast.problem.sea.current
    return met_s, clock_s + straight_s(current, here_m, spec.end_m, clock_s, speed_mps)
