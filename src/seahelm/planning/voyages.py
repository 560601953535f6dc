"""One boat's trips, one after another."""

from collections.abc import Callable, Sequence
from typing import TypeAlias

from seahelm.planning.fitting import Fitter
from seahelm.planning.frozen import Slot
from seahelm.planning.problem import Boat, Problem
from seahelm.planning.timing import Outing, Timing

Voyage: TypeAlias = tuple[Timing, ...]
Fit: TypeAlias = Callable[[int, Outing, Sequence[int]], Timing]
"""Makes a trip from the number of a slot, the outing as it turns out, and the slot's order."""


def voyage(fitter: Fitter, boat: Boat, orders: Sequence[Sequence[int]], fit: Fit) -> Voyage:
    """The trips that keep what they can of the orders, and end at the finish.

    A boat at sea gets its way in whatever the battery and the current. One at home may stay there.
    """
    problem = fitter.outlook.problem
    trips: list[Timing] = []
    used: list[int] = []
    last = max((slot for slot, order in enumerate(orders) if order), default=0)
    for slot in range(last):
        needed = slot == 0 and _spent(problem, boat)
        if orders[slot] or needed:
            trip = fit(slot, _outing(problem, boat, trips, 0j), orders[slot])
            if trip.faults and needed:  # there is no telling when the boat will be in
                last = 0
                break
            if trip.order or needed:
                trips.append(trip)
                used.append(slot)
    ending = _ending(fitter, boat, trips, last, orders[last], fit)
    while trips and not ending[0].order:
        # The last trip has nothing to do, so the one before it must reach the finish.
        order = trips.pop().order
        ending = _ending(fitter, boat, trips, used.pop(), order, fit)
    first = ending[0]
    if not first.order:
        stays = not boat.position_m and not first.feasible
        if stays or boat.position_m == problem.finish_m or "off limits" in first.faults.values():
            return ()
    return (*trips, *ending)


def slots(problem: Problem, boat: Boat, trips: Voyage) -> list[Slot]:
    """Every trip that a boat may make. Those that are not planned yet are taken to be long."""
    settings = problem.settings
    if problem.finish_m and trips and not trips[-1].order:
        trips = trips[:-1]  # the bare way to the finish can always wait for the last slot
    outing = _outing(problem, boat, [], 0j)
    found = []
    for wave in range(boat.trips):
        timing = trips[wave] if wave < len(trips) else None
        end_m = problem.finish_m if wave == boat.trips - 1 else 0j
        found.append(Slot(timing.outing if timing else outing._replace(end_m=end_m), wave, timing))
        depart_s = outing.depart_s + (timing.duration_s if timing else outing.battery_s)
        depart_s += settings.recharge_time
        outing = Outing(0j, depart_s, settings.trip_s, settings.capacity_kg, 0j)
    return found


def _ending(
    fitter: Fitter, boat: Boat, trips: list[Timing], slot: int, order: Sequence[int], fit: Fit
) -> list[Timing]:
    """The last trip with pieces: straight to the finish, or home and then on to it."""
    problem = fitter.outlook.problem
    outing = _outing(problem, boat, trips, problem.finish_m)
    direct = fit(slot, outing, order)
    if not problem.finish_m or len(trips) + 1 >= boat.trips:
        return [direct]
    if direct.feasible and set(order) <= set(direct.order):
        return [direct]
    home = fit(slot, outing._replace(end_m=0j), order)
    onward = fitter.time(_outing(problem, boat, [*trips, home], problem.finish_m), [])
    if home.order:
        better = not direct.feasible or fitter.value([home]) > fitter.value([direct])
    else:
        better = not (trips or direct.feasible or home.faults) and _spent(problem, boat)
        better &= home.duration_s < direct.duration_s
    return [home, onward] if better and onward.feasible else [direct]


def _outing(problem: Problem, boat: Boat, trips: Sequence[Timing], end_m: complex) -> Outing:
    if not trips:
        battery_s, room_kg = max(boat.battery_s, 0), max(boat.room_kg, 0)
        return Outing(complex(boat.position_m), boat.free_s, battery_s, room_kg, end_m)
    settings = problem.settings
    depart_s = trips[-1].outing.depart_s + trips[-1].duration_s + settings.recharge_time
    return Outing(0j, depart_s, settings.trip_s, settings.capacity_kg, end_m)


def _spent(problem: Problem, boat: Boat) -> bool:
    """Whether a boat has to use up its first trip before it is at home, charged and empty."""
    settings = problem.settings
    fresh = boat.battery_s >= settings.trip_s and boat.room_kg >= settings.capacity_kg
    return bool(boat.position_m) or not fresh
