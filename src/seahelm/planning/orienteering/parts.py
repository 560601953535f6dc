"""A part of a large problem: stretches of a few routes, and the free pieces near them."""

from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from seahelm.core.arrays import Array
from seahelm.planning.orienteering.moves import log_rate
from seahelm.planning.orienteering.tours import Problem, Route, Tour, renumbered, visited

TOURS = 3
STRETCH = 100
"""The most pieces that a part takes from one route."""
FREE = 100


class Part(NamedTuple):
    """Each stretch is a tour of the part, from the piece before it to the piece after."""

    problem: Problem
    routes: list[Route]
    pieces: Array
    stretches: dict[int, slice]

    @classmethod
    def draw(cls, whole: Problem, routes: list[Route], rng: Generator) -> "Part":
        """The part round a piece chosen at random."""
        centre = int(rng.integers(len(whole.value)))
        stretches = _stretches_near(whole, routes, centre, rng)
        inside = [routes[number][stretch] for number, stretch in stretches.items()]
        free = np.setdiff1d(np.arange(len(whole.value)), visited(routes))
        held = np.array(visited(inside), int)
        near_s = whole.tours[0].between_s[np.ix_(np.append(held, centre), free)].min(axis=0)
        tempting = rng.normal(log_rate(whole.value[free], near_s))
        pieces = np.append(held, free[np.argsort(tempting)[-FREE:]])
        tours = [
            _as_tour(whole, whole.tours[number], routes[number], stretch)
            for number, stretch in stretches.items()
        ]
        problem = whole._replace(tours=tours).only(pieces)
        return cls(problem, renumbered(inside, pieces), pieces, stretches)

    def spliced(self, routes: list[Route], better: list[Route]) -> list[Route]:
        """The whole's routes, with the part's own replaced."""
        routes = [list(route) for route in routes]
        for (number, stretch), route in zip(self.stretches.items(), better, strict=True):
            routes[number][stretch] = self.pieces[route].tolist()
        return routes


def _stretches_near(
    whole: Problem, routes: list[Route], centre: int, rng: Generator
) -> dict[int, slice]:
    """Of the routes that pass close, and of any one other, so that empty tours get their turn."""
    away_s = [
        np.append(np.where(np.equal(route, centre), 0, tour.between_s[centre, route]), np.inf)
        for tour, route in zip(whole.tours, routes, strict=True)
    ]
    order = np.argsort([each.min() * rng.uniform(0.2, 1) for each in away_s])
    rng.shuffle(order[TOURS - 1 :])
    stretches = {}
    for number in order[:TOURS].tolist():
        first = max(0, min(away_s[number].argmin() - STRETCH // 2, len(routes[number]) - STRETCH))
        stretches[number] = slice(first, first + STRETCH)
    return stretches


def _as_tour(whole: Problem, tour: Tour, route: Route, stretch: slice) -> Tour:
    before, after = route[: stretch.start], route[stretch.stop :]
    if not before and not after:
        return tour
    clock_s = tour.clock_s(route)
    start_s = clock_s[len(before) - 1] if before else 0.0
    spare_s = tour.limit_s - clock_s[-1]
    if tour.latest_s is not None:
        spare_s = np.min(tour.latest_s[after] - clock_s[stretch.stop : -1], initial=spare_s)
    return tour._replace(
        outward_s=tour.between_s[before[-1]] if before else tour.outward_s,
        homeward_s=tour.between_s[:, after[0]] if after else tour.homeward_s,
        direct_s=tour.legs_s(before + after)[len(before)],
        limit_s=clock_s[-1 - len(after)] - start_s + spare_s,
        room_kg=tour.room_kg - whole.mass_kg[before + after].sum(),
        latest_s=None if tour.latest_s is None else tour.latest_s - start_s,
    )
