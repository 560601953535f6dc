"""Which pieces a tour could collect, if it wanted no others."""

import numpy as np

from seahelm.core.arrays import Array
from seahelm.planning.orienteering.moves import ROUNDING
from seahelm.planning.orienteering.tours import Instance, Tour

ROWS_AT_ONCE = 128


def reachable(instance: Instance) -> Array:
    """The pieces that some tour may reach, even if only by way of others."""
    kinds = [instance.tours[fleet[0]] for fleet in instance.fleets()]
    found = np.zeros(len(instance.value), bool)
    for tour in kinds:
        found |= _fits(tour, tour.outward_s, tour.homeward_s, instance.mass_kg)
    for tour in kinds:
        if not found.all():
            outward_s = _soonest(tour.outward_s, tour.between_s, tour.limit_s)
            homeward_s = _soonest(tour.homeward_s, tour.between_s.T, tour.limit_s)
            found |= _fits(tour, outward_s, homeward_s, instance.mass_kg)
    return np.flatnonzero(found)


def _fits(tour: Tour, outward_s: Array, homeward_s: Array, mass_kg: Array) -> Array:
    total_s = (outward_s + homeward_s) * (1 - ROUNDING)
    fits = (total_s <= tour.limit_s) & (total_s < np.inf) & (mass_kg <= tour.room_kg)
    return fits if tour.latest_s is None else fits & (outward_s <= tour.latest_s)


def _soonest(direct_s: Array, between_s: Array, limit_s: float) -> Array:
    """Shortest paths up to the limit, by Bellman and Ford. Direct legs take one pass."""
    soonest_s, known_s = direct_s.astype(float), np.inf
    while len(rows := np.flatnonzero((soonest_s < known_s) & (soonest_s <= limit_s))):
        known_s = soonest_s.copy()
        for some in np.split(rows, range(ROWS_AT_ONCE, len(rows), ROWS_AT_ONCE)):
            soonest_s = np.minimum(soonest_s, (soonest_s[some, None] + between_s[some]).min(axis=0))
    return soonest_s
