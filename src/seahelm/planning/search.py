"""Routes that meet drifting debris, and bring the boats home within battery and bin.

Debris and boat drift with the same water, so the times between pieces change slowly. Each round
freezes those times as they are expected to be, solves the static problem, times its routes exactly,
and drops or inserts pieces until they fit. Only exactly timed routes are ever returned.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache, partial
from math import ceil, inf
from statistics import median
from time import perf_counter

import numpy as np

from seahelm.core.arrays import Array, Mask
from seahelm.planning.estimates import reach
from seahelm.planning.fitting import Fitter
from seahelm.planning.frozen import Frozen, Slot, freeze
from seahelm.planning.haste import hastened, present_worth
from seahelm.planning.marks import marks
from seahelm.planning.orienteering import Effort, Tour, solve
from seahelm.planning.outlook import Outlook
from seahelm.planning.problem import Plan, Problem
from seahelm.planning.reasons import why_declined, why_left
from seahelm.planning.timing import Outing, Timing
from seahelm.planning.voyages import Voyage, slots, voyage

_MAX_ROUNDS = 5
_ITERATIONS_A_ROUND = 400
_LAST_ROUND_SHARE = 0.3  # of another round's effort, since it only settles what those have found
_MAX_ENTRIES = 8e6  # in the solver's matrices, which bounds the memory
_ENTRIES_A_SECOND = 6e5
_MOST_OUTINGS = 24
_SETBACK_SHARE = 0.03  # a round that loses no more than this is still where the next starts


def plan(
    problem: Problem, effort: Effort, start_from: Sequence[Sequence[Sequence[int]]] | None = None
) -> Plan:
    """The most valuable routes that the effort finds.

    `start_from` holds each boat's trips' pieces. What is still feasible of it is never lost, unless
    to a better plan. A first plan is always made, however few the seconds.
    """
    if effort.seconds == effort.iterations == inf:
        raise ValueError("the effort needs a limit of seconds or of iterations")
    began = perf_counter()
    search = _Search(problem, min(_MAX_ENTRIES, max(effort.seconds, 0.5) * _ENTRIES_A_SECOND))
    best = latest = search.adopt(start_from or [])
    # Writing the plan out takes about as long as drifting the debris has.
    until = began + effort.seconds - (perf_counter() - began)
    rounds = _MAX_ROUNDS
    if effort.iterations < inf:
        fewest = 1 if start_from else 2
        rounds = min(max(ceil(effort.iterations / _ITERATIONS_A_ROUND), fewest), _MAX_ROUNDS)
    iterations, overhead_s, seed = effort.iterations, 0.0, problem.settings.seed
    while rounds:
        started = perf_counter()
        fleet_slots, frozen = search.freeze(latest)
        if not len(frozen.pieces):
            break
        # Until a round has been timed, fitting is taken to cost about what freezing does.
        overhead_s = overhead_s or 2 * (perf_counter() - started) + 0.01 * len(fleet_slots)
        left_s = until - perf_counter()
        rounds = 1 if frozen.exact else int(max(min(rounds, left_s / (3 * overhead_s)), 1))
        share = 1 / max(rounds - 1 + _LAST_ROUND_SHARE, 1)
        allowed = Effort(
            max(left_s - rounds * overhead_s, 0) * share, float(np.ceil(iterations * share))
        )
        solving = perf_counter()
        routes = search.solve(fleet_slots, frozen, allowed, seed)
        solved_s = min(perf_counter() - solving, allowed.seconds)

        latest = search.hasten(search.fit(routes, frozen))
        best = max(best, latest, key=search.merit)
        if rounds <= 2 or search.merit(latest)[0] < (1 - _SETBACK_SHARE) * search.merit(best)[0]:
            latest = best
        iterations *= 1 - share if rounds > 1 else 1
        overhead_s = 1.3 * (perf_counter() - started - solved_s)
        rounds = rounds - 1 if until - perf_counter() > overhead_s else 0
        seed = (seed + 1) % 2**32
    return search.finish(best)


class _Search:
    def __init__(self, problem: Problem, max_entries: float) -> None:
        self._problem, self._max_entries = problem, max_entries
        self._outlook = Outlook(problem)
        self._fitter = Fitter(self._outlook)
        self._reach = lru_cache(1_024)(partial(reach, self._outlook))

    def merit(self, fleet: Sequence[Voyage]) -> tuple[float, int, float]:
        """Greater is better: value, then pieces that have none, then time saved."""
        trips = [trip for each in fleet for trip in each]
        pieces = sum(len(trip.order) for trip in trips)
        value = self._fitter.value(trips)
        if self._problem.time_discount_s < inf:
            value = sum(present_worth(self._outlook, trip) for trip in trips)
        return value, pieces, -sum(trip.duration_s for trip in trips)

    def adopt(self, start_from: Sequence[Sequence[Sequence[int]]]) -> list[Voyage]:
        """Pieces that have closed, or that come up twice, are passed over."""
        free = set(np.flatnonzero(self._outlook.closes_s >= self._outlook.from_s).tolist())
        fleet = []
        for number, boat in enumerate(self._problem.boats):
            orders: list[list[int]] = [[] for _ in range(boat.trips)]
            given = start_from[number] if number < len(start_from) else []
            for order, pieces in zip(orders, given, strict=False):
                order += [int(piece) for piece in dict.fromkeys(pieces) if piece in free]
                free -= set(order)
            fleet.append(voyage(self._fitter, boat, orders, self._keep))
        return fleet

    def freeze(self, fleet: Sequence[Voyage]) -> tuple[list[Slot], Frozen]:
        fleet_slots = self._slots(fleet)
        failed = self._fitter.failed
        return fleet_slots, freeze(
            self._outlook, fleet_slots, self._reach, failed, self._max_entries
        )

    def solve(
        self, fleet_slots: list[Slot], frozen: Frozen, effort: Effort, seed: int
    ) -> list[list[int]]:
        pieces, debris = frozen.pieces, self._problem.debris
        start_from: list[list[int]] = [
            np.searchsorted(pieces, slot.timing.order).tolist() if slot.timing else []
            for slot in fleet_slots
        ]
        routes = solve(
            frozen.tours,
            frozen.value,
            debris.mass_kg[pieces],
            effort,
            seed,
            start_from if any(start_from) else None,
        )
        return [pieces[route].tolist() for route in routes]

    def fit(self, routes: list[list[int]], frozen: Frozen) -> list[Voyage]:
        free = np.ones(len(self._problem.debris.ids), bool)
        free[[piece for route in routes for piece in route]] = False
        fleet, first = [], 0
        for boat in self._problem.boats:
            own = slice(first, first + boat.trips)
            fit = partial(self._trim_and_fill, frozen.tours[own], frozen.pieces, free.copy())
            fleet.append(voyage(self._fitter, boat, routes[own], fit))
            free[[piece for order in routes[own] for piece in order]] = True
            free[[piece for trip in fleet[-1] for piece in trip.order]] = False
            first = own.stop
        return fleet

    def hasten(self, fleet: list[Voyage]) -> list[Voyage]:
        if self._problem.time_discount_s == inf:
            return fleet
        return self.adopt([[hastened(self._fitter, trip).order for trip in each] for each in fleet])

    def finish(self, fleet: Sequence[Voyage]) -> Plan:
        problem, outlook = self._problem, self._outlook
        made = [
            len(trips)
            for boat, trips in zip(problem.boats, fleet, strict=True)
            for _ in range(boat.trips)
        ]
        real_slots = [
            slot for slot, count in zip(self._slots(fleet), made, strict=True) if slot.wave <= count
        ]
        left = why_left(self._fitter, real_slots, self._reach)
        declined = None
        at_home = [boat for boat in problem.boats if not boat.position_m]
        if at_home and not any(
            trip.order or not trip.outing.start_m for trips in fleet for trip in trips
        ):
            outing = slots(problem, at_home[0], ())[0].outing
            direct = self._fitter.time(outing._replace(end_m=problem.finish_m), [])
            declined = why_declined(outlook, direct, left, self._reach(outing))
        routes = tuple(tuple(marks(outlook, trip) for trip in trips) for trips in fleet)
        return Plan(routes, left, declined)

    def _trim_and_fill(
        self,
        tours: list[Tour],
        pieces: Array,
        free: Mask,
        slot: int,
        outing: Outing,
        order: Sequence[int],
    ) -> Timing:
        """What it takes from `free` is offered to none of the boat's other trips."""
        timing = self._fitter.fill(self._fitter.trim(outing, order), tours[slot], pieces, free)
        free[list(timing.order)] = False
        return timing

    def _keep(self, slot: int, outing: Outing, order: Sequence[int]) -> Timing:
        return self._fitter.keep(outing, order)

    def _slots(self, fleet: Sequence[Voyage]) -> list[Slot]:
        """A wave's trips share one departure, and so their estimates, if many or in still water."""
        found = [
            slot
            for boat, trips in zip(self._problem.boats, fleet, strict=True)
            for slot in slots(self._problem, boat, trips)
        ]
        if not self._outlook.still and len({slot.outing for slot in found}) <= _MOST_OUTINGS:
            return found
        departs_s = defaultdict(list)
        for slot in found:
            departs_s[slot.wave].append(
                self._outlook.from_s if self._outlook.still else slot.outing.depart_s
            )
        return [
            slot._replace(outing=slot.outing._replace(depart_s=median(departs_s[slot.wave])))
            if slot.wave or self._outlook.still
            else slot
            for slot in found
        ]
