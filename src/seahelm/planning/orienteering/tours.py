"""The problem, and the exact arithmetic by which routes are judged."""

from collections import defaultdict
from collections.abc import Sequence
from math import fsum, inf
from typing import NamedTuple, TypeAlias

import numpy as np

from seahelm.core.arrays import Array

Route: TypeAlias = list[int]
"""Pieces, in the order that they are collected."""


class Tour(NamedTuple):
    """One trip of one boat. A leg includes its pick-up, and is infinite if it cannot be sailed."""

    outward_s: Array
    """[piece] From this tour's start to each piece."""
    between_s: Array
    """[from, to] Tours that share one array are cheaper to solve."""
    homeward_s: Array
    """[piece] From each piece to this tour's end."""
    direct_s: float
    """From start to end with no piece."""
    limit_s: float
    """The most that the legs may add up to."""
    room_kg: float
    latest_s: Array | None = None
    """[piece] The time from this tour's start after which each is gone."""

    def legs_s(self, route: Route) -> Array:
        """The leg to each piece, and last, the one to the tour's end."""
        if not route:
            return np.array([self.direct_s], float)
        stops = np.array(route)
        inner_s = self.between_s[stops[:-1], stops[1:]]
        ends_s = self.outward_s[stops[:1]], self.homeward_s[stops[-1:]]
        return np.concatenate([ends_s[0], inner_s, ends_s[1]], dtype=float)

    def clock_s(self, route: Route) -> Array:
        """When each leg ends."""
        return self.legs_s(route).cumsum()


class Instance(NamedTuple):
    tours: Sequence[Tour]
    value: Array
    mass_kg: Array

    def allows(self, tour: Tour, route: Route) -> bool:
        if not route:
            return True
        clock_s = tour.clock_s(route)
        return bool(
            clock_s[-1] <= tour.limit_s
            and clock_s[-1] < inf
            and self.mass_kg[route].cumsum()[-1] <= tour.room_kg
            and (tour.latest_s is None or (clock_s[:-1] <= tour.latest_s[route]).all())
        )

    def is_feasible(self, routes: Sequence[Route]) -> bool:
        return all(map(self.allows, self.tours, routes))

    def objective(self, routes: Sequence[Route]) -> tuple[float, float]:
        """Greater is better: value, then time saved."""
        value = fsum(self.value[visited(routes)].tolist())
        return value, -sum(
            tour.clock_s(route)[-1] - idle_s(tour)
            for tour, route in zip(self.tours, routes, strict=True)
            if route
        )

    def is_cleared(self, routes: Sequence[Route]) -> bool:
        """Is nothing of value left?"""
        return bool(np.count_nonzero(self.value[visited(routes)]) == np.count_nonzero(self.value))

    def fleets(self) -> list[list[int]]:
        """The tours' numbers, with those that are interchangeable together."""
        fleets = defaultdict(list)
        for number, tour in enumerate(self.tours):
            ends = tour.outward_s.tobytes(), tour.homeward_s.tobytes(), tour.direct_s
            shared = id(tour.between_s), id(tour.latest_s)
            fleets[ends, shared, tour.limit_s, tour.room_kg].append(number)
        return list(fleets.values())

    def only(self, pieces: Array) -> "Instance":
        """The problem of these pieces, numbered afresh. Arrays that were shared still are."""
        cuts: dict[int, Array] = {id(None): None}

        def cut(array: Array) -> Array:
            if id(array) not in cuts:
                cuts[id(array)] = array[np.ix_(*[pieces] * array.ndim)]
            return cuts[id(array)]

        tours = [
            tour._replace(
                outward_s=cut(tour.outward_s),
                between_s=cut(tour.between_s),
                homeward_s=cut(tour.homeward_s),
                latest_s=cut(tour.latest_s),
            )
            for tour in self.tours
        ]
        return Instance(tours, self.value[pieces], self.mass_kg[pieces])


def visited(routes: Sequence[Route]) -> Route:
    return [piece for route in routes for piece in route]


def renumbered(routes: Sequence[Sequence[int]], pieces: Array) -> list[Route]:
    """Routes as `Problem.only(pieces)` numbers them, less any other pieces and any repeats."""
    place = {piece: place for place, piece in enumerate(pieces.tolist())}
    return [[place.pop(piece) for piece in route if piece in place] for route in routes]


def idle_s(tour: Tour) -> float:
    """What a tour takes anyway, so that only time beyond it counts against a route."""
    return tour.direct_s if tour.direct_s <= tour.limit_s and tour.direct_s < inf else 0.0
