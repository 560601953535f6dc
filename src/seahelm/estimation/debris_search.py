"""Looking for a piece that is not where it was expected.

Where a piece may be is a cloud of equally likely places round its estimate. A lookout that reports
nothing rules out those within its sight, and the next look is where most of the rest can be seen.
"""

import numpy as np

from seahelm.core.arrays import Array
from seahelm.estimation.debris_tracks import PLACES, DebrisTracks

HOPELESS = 0.04
"""A piece is given up once the best look has less than this chance of finding it."""

_GOLDEN_ANGLE_RAD = np.pi * (3 - np.sqrt(5))
# A sunflower whose radii are the quantiles of a unit normal's.
_SAMPLES = np.sqrt(-2 * np.log1p(-(np.arange(PLACES) + 0.5) / PLACES)) * np.exp(
    1j * _GOLDEN_ANGLE_RAD * np.arange(PLACES)
)
_OUTLIER_WEIGHT = 0.05 * PLACES  # for a piece that has sunk, or strayed far
_NEIGHBOUR_WEIGHT = 0.6
_SURE_SIGHT = 0.9
_AHEAD_S = 1_800.0


def swept(tracks: DebrisTracks, from_m: complex, clock_s: float, sight_m: float) -> DebrisTracks:
    offsets_m, covariance = tracks.at(slice(None), clock_s) - from_m, tracks.covariance
    near = np.flatnonzero(np.abs(offsets_m) < sight_m + abs(_SAMPLES[-1]) * covariance.axes_m()[0])
    if not near.size:
        return tracks
    unswept = tracks.unswept.copy()
    places_m = offsets_m[near, None] + covariance.spread(near, _SAMPLES)
    unswept[near] &= np.abs(places_m) > _SURE_SIGHT * sight_m
    return tracks._replace(unswept=unswept)


def next_look(
    tracks: DebrisTracks, piece: int, from_m: complex, clock_s: float, sight_m: float
) -> DebrisTracks:
    """With the piece's `look_m` where the chance is best for the distance, and that `chance`."""
    covariance = tracks.covariance
    places_m = covariance.spread(piece, _SAMPLES)
    # Where a whole patch may have moved, each neighbour that was not seen tells against a place.
    shared = 2 * tracks.shared_sd_m**2 / covariance.square_m2
    log_likelihoods = np.log1p(
        -_NEIGHBOUR_WEIGHT * tracks.correlation(piece) * shared * shared[piece]
    )
    weights = np.exp(log_likelihoods @ ~tracks.unswept) * tracks.unswept[piece]
    in_sight = (np.abs(places_m - places_m[:, None]) < _SURE_SIGHT * sight_m) @ weights
    way_m = np.abs(tracks.at(piece, clock_s) + places_m - from_m)
    best = np.argmax(tracks.unswept[piece] * in_sight / (way_m + sight_m))
    look_m, chance = tracks.look_m.copy(), tracks.chance.copy()
    look_m[piece], chance[piece] = (
        places_m[best],
        in_sight[best] / (weights.sum() + _OUTLIER_WEIGHT),
    )
    return tracks._replace(look_m=look_m, chance=chance)


def worth(tracks: DebrisTracks, sight_m: float) -> Array:
    """What a pilot may expect of each piece. Half of those that the first look misses are found."""
    if not sight_m:
        return tracks.value
    dispersion = tracks.dispersion.aged(tracks.clock_s - tracks.seen_s, _AHEAD_S)
    within = -np.expm1(-((sight_m / np.array(dispersion.axes_m())) ** 2) / 2)
    missed = 1 - np.sqrt(within.prod(axis=0))
    return tracks.value * np.minimum(tracks.chance, 1 - missed / 2)
