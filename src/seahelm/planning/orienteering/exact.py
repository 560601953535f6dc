"""The best routes through a few pieces, by dynamic programming. A set of pieces is a bit mask."""

import numpy as np

from seahelm.core.arrays import Array
from seahelm.planning.orienteering.tours import Instance, Route, Tour, idle_s


def best_routes(instance: Instance) -> list[Route]:
    count = len(instance.value)
    # Every way to give each piece to this tour, to those before it, or to none.
    own = earlier = np.zeros(1, int)
    for bit in 1 << np.arange(count):
        own, earlier = np.r_[own, own + bit, own], np.r_[earlier, earlier, earlier + bit]

    fleet_s = np.append(0, np.full(2**count - 1, np.inf))  # [set] for the tours so far
    steps = []
    for tour in instance.tours:
        clock_s = _earliest_s(tour, count)
        alone_s = (clock_s + tour.homeward_s).min(axis=1)
        alone_s[(alone_s > tour.limit_s) | (_sums(instance.mass_kg) > tour.room_kg)] = np.inf
        alone_s = np.append(0, alone_s[1:] - idle_s(tour))
        steps.append((tour, clock_s, alone_s, fleet_s))
        splits_s, fleet_s = alone_s[own] + fleet_s[earlier], np.full(2**count, np.inf)
        np.minimum.at(fleet_s, own + earlier, splits_s)

    left = np.lexsort([fleet_s, -_sums(instance.value), fleet_s == np.inf])[0]
    routes = []
    for tour, clock_s, alone_s, fleet_s in reversed(steps):
        shares = own[own + earlier == left]
        share = shares[(alone_s[shares] + fleet_s[left - shares]).argmin()]
        routes.append(_order(tour, clock_s, share))
        left -= share
    return routes[::-1]


def _earliest_s(tour: Tour, count: int) -> Array:
    """[set, last piece] How soon each set can be aboard (Held and Karp)."""
    sets, bits = np.arange(2**count), 1 << np.arange(count)
    clock_s = np.full((len(sets), count), np.inf)
    clock_s[bits, np.arange(count)] = tour.outward_s
    for size in range(1, count + 1):
        layer = sets[np.bitwise_count(sets) == size]
        if tour.latest_s is not None:
            clock_s[layer] = np.where(clock_s[layer] > tour.latest_s, np.inf, clock_s[layer])
        next_s = (clock_s[layer, :, None] + tour.between_s).min(axis=1)
        row, piece = np.nonzero(layer[:, None] & bits == 0)
        clock_s[layer[row] + bits[piece], piece] = next_s[row, piece]
    return clock_s


def _order(tour: Tour, clock_s: Array, pieces: int) -> Route:
    route: Route = []
    while pieces:
        onward_s = tour.between_s[:, route[0]] if route else tour.homeward_s
        route.insert(0, int((clock_s[pieces] + onward_s).argmin()))
        pieces -= 1 << route[0]
    return route


def _sums(amounts: Array) -> Array:
    """[set] The total over each."""
    sums = np.zeros(1)
    for amount in amounts:
        sums = np.append(sums, sums + amount)
    return sums
