"""How the effort is spent, which depends on the problem's size."""

from collections.abc import Sequence
from math import inf

import numpy as np
from numpy.random import Generator

from seahelm.core.arrays import Array
from seahelm.planning.orienteering.anneal import Annealer
from seahelm.planning.orienteering.effort import Budget, Effort
from seahelm.planning.orienteering.exact import best_routes
from seahelm.planning.orienteering.moves import mend
from seahelm.planning.orienteering.parts import Part
from seahelm.planning.orienteering.reach import reachable
from seahelm.planning.orienteering.sketch import Sketch
from seahelm.planning.orienteering.tours import Problem, Route, Tour, renumbered

FEW_PIECES = 10
MANY_PIECES = 500
MANY_TOURS = 10

FRESH_HEAT = 0.3
POLISH_HEAT = 0.08

# Shares of the effort: for all fresh starts, for each of them, and for a large problem's sketch.
EXPLORING = 0.7
ROUND = 0.06
SKETCHING = 0.25

ROUND_GROUPS = 12, 40
LARGE_GROUPS = 400
MOST_SKIPPED = 0.6


def solve(
    tours: Sequence[Tour],
    value: Array,
    mass_kg: Array,
    effort: Effort,
    seed: int,
    start_from: Sequence[Sequence[int]] | None = None,
) -> list[Route]:
    """Each tour's pieces in order: the most value, and then the least time.

    Every route with a piece is feasible when its legs and masses are added up in order.
    `start_from` need not be. A few pieces are solved exactly. The search ends early on a small
    problem, or once everything within reach is collected and the time has stopped falling.
    """
    budget, rng = Budget(effort), np.random.default_rng(seed)
    problem = Problem(tours, np.asarray(value, float), np.asarray(mass_kg, float))
    pieces = reachable(problem)
    if not problem.value[pieces].any():
        return [[] for _ in tours]
    if len(pieces) < len(value):
        problem = problem.only(pieces)
    start = renumbered([[] for _ in tours] if start_from is None else start_from, pieces)

    budget.limit(100 + len(pieces) ** 3)
    if len(pieces) <= FEW_PIECES:
        routes = mend(problem, best_routes(problem))
    elif len(pieces) <= MANY_PIECES and len(tours) <= MANY_TOURS:
        routes = _from_sketches(problem, start, budget, rng)
    else:
        routes = _in_parts(problem, start, budget, rng)
    return [pieces[route].tolist() for route in routes]


def _from_sketches(
    problem: Problem, start: list[Route], budget: Budget, rng: Generator
) -> list[Route]:
    count = len(problem.value)
    annealer = Annealer(problem, mend(problem, start), budget, rng)
    if any(start):
        annealer.run(annealer.best, POLISH_HEAT, budget.stage(2 * count, at_least=ROUND))

    while budget.spent() < EXPLORING and not problem.is_cleared(annealer.best):
        groups, skipped = int(rng.integers(*ROUND_GROUPS)), rng.uniform(0, MOST_SKIPPED)
        sketch = Sketch.draw(problem, groups, skipped, rng)
        coarse = Annealer(sketch.problem, sketch.first_routes(), budget, rng)
        coarse.run(coarse.best, FRESH_HEAT, budget.stage(5 * groups, at_most=ROUND))
        stage = budget.stage((count / 20) ** 2, at_least=ROUND)
        annealer.run(sketch.in_detail(coarse.best), FRESH_HEAT, stage)

    before = None
    while budget.spent() < 1 and annealer.best != before:
        before = annealer.best
        iterations = 10 * count if problem.is_cleared(before) else inf
        annealer.run(before, POLISH_HEAT, budget.stage(iterations))
    return annealer.best


def _in_parts(problem: Problem, start: list[Route], budget: Budget, rng: Generator) -> list[Route]:
    starts = [start] if any(start) else []
    if not all(start):
        sketch = Sketch.draw(problem, LARGE_GROUPS, MOST_SKIPPED, rng)
        coarse = _improve_parts(sketch.problem, sketch.first_routes(), SKETCHING, budget, rng)
        starts.append(sketch.in_detail(coarse))
    routes = max((mend(problem, each) for each in starts), key=problem.merit)
    return _improve_parts(problem, routes, 1, budget, rng)


def _improve_parts(
    problem: Problem, routes: list[Route], until: float, budget: Budget, rng: Generator
) -> list[Route]:
    stalled = 0
    while budget.spent() < until and stalled < len(problem.tours) + len(problem.value) / 50:
        part = Part.draw(problem, routes, rng)
        annealer = Annealer(part.problem, part.routes, budget, rng)
        annealer.run(part.routes, FRESH_HEAT, budget.stage(len(part.pieces)))
        spliced = part.spliced(routes, annealer.best)
        # The part's sums round differently from the whole's.
        if problem.is_feasible(spliced) and problem.merit(spliced) > problem.merit(routes):
            routes, stalled = spliced, 0
        elif problem.is_cleared(routes):
            stalled += 1
    return mend(problem, routes)
