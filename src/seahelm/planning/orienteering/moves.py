"""Changes to routes that PyVRP's local search does not make, in exact arithmetic."""

from collections.abc import Sequence

import numpy as np

from seahelm.core.arrays import TINY, Array
from seahelm.planning.orienteering.tours import Instance, Route, Tour, visited

LONGEST_CUT = 40
"""Pieces in a row that `trim` weighs as one, since leaving a patch saves time only as a whole."""
LONGEST_TWO_OPT = 500
"""The work grows with the cube of this. Longer routes get 2-opt a part at a time."""
ROUNDING = 1e-9
"""Estimates get this share of slack, and the exact check decides."""


def repair(instance: Instance, routes: Sequence[Route]) -> list[Route]:
    """Feasible routes, close to these, with no room for another piece."""
    tours = instance.tours
    repaired = [trim(instance, tour, route) for tour, route in zip(tours, routes, strict=True)]
    free = instance.value > 0
    free[visited(repaired)] = False
    growing = list(range(len(tours)))
    while growing:
        growing = [each for each in growing if extend(instance, tours[each], repaired[each], free)]
    return repaired


def trim(instance: Instance, tour: Tour, route: Route) -> Route:
    """Drops what is worth least for the time or room that it takes, until the route is feasible."""
    route = list(route)
    while not instance.allows(tour, route):
        del route[_cheapest_cut(instance, tour, route)]
    return route


def two_opt(tour: Tour, route: Route) -> Route:
    """Reverses segments while that saves time (2-opt). The limits are not checked."""
    if not 2 <= len(route) <= LONGEST_TWO_OPT:
        return route
    stops, end = np.array(route), len(route) + 1
    legs_s = np.zeros((end + 1, end + 1))
    legs_s[0, 1:-1], legs_s[1:-1, -1] = tour.outward_s[stops], tour.homeward_s[stops]
    legs_s[1:-1, 1:-1] = tour.between_s[np.ix_(stops, stops)]
    legs_s = _finite(legs_s)
    while True:
        ahead_s = np.diagonal(legs_s, 1)
        turned_s = np.append(0, (np.diagonal(legs_s, -1) - ahead_s)[1:-1].cumsum())
        change_s = legs_s[:-2, 1:-1] + legs_s[1:-1, 2:]  # [first, last] of the segment
        change_s += turned_s - ahead_s[1:] - (turned_s + ahead_s[:-1])[:, None]
        first, last = divmod(int(np.triu(change_s, 1).argmin()), len(stops))
        if first >= last or change_s[first, last] >= -ROUNDING * ahead_s.sum():
            return list(stops.tolist())
        stops[first : last + 1] = stops[first : last + 1][::-1]
        segment = slice(first + 1, last + 2)
        legs_s[segment] = legs_s[segment][::-1]
        legs_s[:, segment] = legs_s[:, segment][:, ::-1]


def log_rate(value: Array, time_s: Array) -> Array:
    """The logarithm of value for time, which no scale of either overflows."""
    return np.log(np.maximum(value, np.finfo(float).tiny)) - np.log(np.maximum(time_s, TINY))


def _cheapest_cut(instance: Instance, tour: Tour, route: Route) -> slice:
    stops, legs_s = np.array(route), tour.legs_s(route)
    total_s = legs_s.cumsum()[-1]
    if total_s == np.inf:
        blocked = min(int(legs_s.argmax()), len(route) - 1)
        return slice(blocked, blocked + 1)
    first = np.arange(len(route))[:, None]
    after = np.minimum(first + np.arange(1, LONGEST_CUT + 1), len(route))

    def within(amounts: Array) -> Array:
        """[first piece, length] The sum over each cut."""
        sums = np.append(0, amounts.cumsum())
        return sums[after] - sums[first]

    if (excess := total_s - tour.limit_s) > 0:
        before, beyond = stops[first - 1], stops[after % len(route)]
        bridge_s = np.where(first > 0, tour.between_s[before, beyond], tour.outward_s[beyond])
        home_s = np.where(first > 0, tour.homeward_s[before], 0)
        saved = within(legs_s) + legs_s[after] - np.where(after < len(route), bridge_s, home_s)
    elif (excess := instance.mass_kg[stops].cumsum()[-1] - tour.room_kg) > 0:
        saved = within(instance.mass_kg[stops])
    else:
        return _cut_for_lateness(instance, tour, route)
    # Cuts that hardly help are passed over, so that a long route takes few.
    share = np.clip(saved, 0, excess) / excess
    helps = (share > 0) & (share >= min(share.max(), 1 / LONGEST_CUT))
    loss = np.where(helps, within(instance.value[stops]) / np.maximum(share, TINY), np.inf)
    start, length = divmod(int(loss.argmin()), LONGEST_CUT)
    return slice(start, start + length + 1)


def _cut_for_lateness(instance: Instance, tour: Tour, route: Route) -> slice:
    """The first piece that is met too late, or else something that delays it."""
    assert tour.latest_s is not None
    late = int((tour.clock_s(route)[:-1] > tour.latest_s[route]).argmax())
    cuts = [slice(late, late + 1)]
    if late:
        piece = route[late]
        approach = tour._replace(homeward_s=tour.between_s[:, piece], limit_s=tour.latest_s[piece])
        cuts.append(_cheapest_cut(instance, approach, route[:late]))
    return min(cuts, key=lambda cut: float(instance.value[route[cut]].sum()))


def extend(instance: Instance, tour: Tour, route: Route, free: Array) -> bool:
    """Puts at most one free piece into each leg, the best value for time first. Did any fit?"""
    spare_kg = tour.room_kg * (1 + ROUNDING) - instance.mass_kg[route].sum()
    pieces = np.flatnonzero(free & (instance.mass_kg <= spare_kg))
    added_s, left_s = _detours_s(tour, route, pieces)
    legs, least_s = added_s.argmin(axis=0), added_s.min(axis=0)
    fits = np.flatnonzero(least_s < np.inf)
    scores = log_rate(instance.value[pieces[fits]], least_s[fits])

    split = np.zeros(len(added_s), bool)
    for rank, each in enumerate(fits[np.argsort(-scores, kind="stable")]):
        if rank > len(split) // 2 and split.any():
            break  # Better ones may have lost their leg, and get a new one next time.
        piece, leg = int(pieces[each]), legs[each]
        if split[leg] or least_s[each] > left_s or instance.mass_kg[piece] > spare_kg:
            continue
        at = leg + split[:leg].sum()
        if instance.allows(tour, [*route[:at], piece, *route[at:]]):
            route.insert(at, piece)
            split[leg], free[piece] = True, False
            left_s -= least_s[each]
            spare_kg -= instance.mass_kg[piece]
    return bool(split.any())


def _detours_s(tour: Tour, route: Route, pieces: Array) -> tuple[Array, float]:
    """[leg, piece] What each adds to each leg, infinite if that is too much; and the time left."""
    legs_s = tour.legs_s(route) if route else np.zeros(1)
    clock_s = legs_s.cumsum()
    into_s = np.vstack([tour.outward_s[pieces], tour.between_s[np.ix_(route, pieces)]])
    added_s = np.vstack([tour.between_s[np.ix_(pieces, route)].T, tour.homeward_s[pieces]])
    added_s = added_s + into_s - legs_s[:, None]
    spare_s = np.full(len(legs_s), tour.limit_s - clock_s[-1])
    if tour.latest_s is not None:
        spare_s[:-1] = np.minimum(spare_s[:-1], tour.latest_s[route] - clock_s[:-1])
        spare_s = np.minimum.accumulate(spare_s[::-1])[::-1]
        added_s[np.append(0, clock_s[:-1])[:, None] + into_s > tour.latest_s[pieces]] = np.inf
    spare_s += ROUNDING * clock_s[-1]
    added_s[added_s > spare_s[:, None]] = np.inf
    return added_s, spare_s[-1]


def _finite(legs_s: Array) -> Array:
    """A leg that cannot be sailed becomes longer than any route without one."""
    sailable = legs_s < np.inf
    return np.where(sailable, legs_s, len(legs_s) * legs_s[sailable].max() + 1)
