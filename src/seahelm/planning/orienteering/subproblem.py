"""A part of a large problem: segments of a few routes, and the free pieces near them."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from seahelm.core.arrays import Array
from seahelm.planning.orienteering.moves import log_rate
from seahelm.planning.orienteering.tours import Instance, Route, Tour, renumbered, visited

TOURS = 3
SEGMENT = 100
"""The most pieces that a part takes from one route."""
FREE = 100


class Subproblem(NamedTuple):
    """Each segment is a tour of the part, from the piece before it to the piece after."""

    instance: Instance
    routes: list[Route]
    pieces: Array
    segments: dict[int, slice]

    @classmethod
    def draw(cls, whole: Instance, routes: list[Route], rng: Generator) -> "Subproblem":
        """The part round a piece chosen at random."""
        centre = int(rng.integers(len(whole.value)))
        segments = _segments_near(whole, routes, centre, rng)
        inside = [routes[number][segment] for number, segment in segments.items()]
        free = np.setdiff1d(np.arange(len(whole.value)), visited(routes))
        held = np.array(visited(inside), int)
        near_s = whole.tours[0].between_s[np.ix_(np.append(held, centre), free)].min(axis=0)
        scores = rng.normal(log_rate(whole.value[free], near_s))
        pieces = np.append(held, free[np.argsort(scores)[-FREE:]])
        tours = [
            _as_tour(whole, whole.tours[number], routes[number], segment)
            for number, segment in segments.items()
        ]
        instance = whole._replace(tours=tours).only(pieces)
        return cls(instance, renumbered(inside, pieces), pieces, segments)

    def spliced(self, routes: list[Route], better: list[Route]) -> list[Route]:
        """The whole's routes, with the part's own replaced."""
        routes = [list(route) for route in routes]
        for (number, segment), route in zip(self.segments.items(), better, strict=True):
            routes[number][segment] = self.pieces[route].tolist()
        return routes


def _segments_near(
    whole: Instance, routes: list[Route], centre: int, rng: Generator
) -> dict[int, slice]:
    """Of the routes that pass close, and of any one other, so that empty tours get their turn."""
    away_s = [
        np.append(np.where(np.equal(route, centre), 0, tour.between_s[centre, route]), np.inf)
        for tour, route in zip(whole.tours, routes, strict=True)
    ]
    order = np.argsort([each.min() * rng.uniform(0.2, 1) for each in away_s])
    rng.shuffle(order[TOURS - 1 :])
    segments = {}
    for number in order[:TOURS].tolist():
        first = max(0, min(away_s[number].argmin() - SEGMENT // 2, len(routes[number]) - SEGMENT))
        segments[number] = slice(first, first + SEGMENT)
    return segments


def _as_tour(whole: Instance, tour: Tour, route: Route, segment: slice) -> Tour:
    before, after = route[: segment.start], route[segment.stop :]
    if not before and not after:
        return tour
    clock_s = tour.clock_s(route)
    start_s = clock_s[len(before) - 1] if before else 0.0
    spare_s = tour.limit_s - clock_s[-1]
    if tour.latest_s is not None:
        spare_s = np.min(tour.latest_s[after] - clock_s[segment.stop : -1], initial=spare_s)
    return tour._replace(
        outward_s=tour.between_s[before[-1]] if before else tour.outward_s,
        homeward_s=tour.between_s[:, after[0]] if after else tour.homeward_s,
        direct_s=tour.legs_s(before + after)[len(before)],
        limit_s=clock_s[-1 - len(after)] - start_s + spare_s,
        room_kg=tour.room_kg - whole.mass_kg[before + after].sum(),
        latest_s=None if tour.latest_s is None else tour.latest_s - start_s,
    )
