"""The lengths of many ways at once, from a table of those between all of a roadmap's corners."""

from functools import lru_cache

import numpy as np
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra

from seahelm.core.arrays import Array, Points
from seahelm.planning.roadmap import Roadmap, length_m
from seahelm.planning.waterway import Waterway


def lengths_m(waterway: Waterway, from_m: Points, to_m: Points) -> Array:
    """`[from, to]`: the lengths of ways between points that keep the margin; inf if none."""
    roadmap = waterway.roadmap
    found_m = np.abs(to_m - from_m[:, None])
    if roadmap.all_in_sight(np.concatenate([from_m, to_m])):
        return found_m
    hidden = ~roadmap.in_sight(from_m[:, None], to_m)
    found_m[hidden] = np.inf
    rows, columns = np.flatnonzero(hidden.any(1)), np.flatnonzero(hidden.any(0))
    off_m = roadmap.to_corners_m(to_m[columns])
    lasts = np.flatnonzero(np.isfinite(off_m).any(0))
    between_m, off_m = _between_corners_m(roadmap)[:, lasts], off_m[:, lasts]
    for row, onto_m in zip(rows, roadmap.to_corners_m(from_m[rows]), strict=True):
        round_m = (_onward_m(onto_m, between_m) + off_m).min(1, initial=np.inf)
        found_m[row, columns] = np.minimum(found_m[row, columns], round_m)
    return found_m


def lengths_from_m(waterway: Waterway, from_m: complex, to_m: Points) -> Array:
    """The same from one place, which may be inside the margin."""
    found_m = np.full(len(to_m), np.inf)
    for out_m in waterway.ways_out(complex(from_m)).values():
        onward_m = _lengths_from_m(waterway.roadmap, out_m[-1], to_m)
        found_m = np.minimum(found_m, length_m(out_m) + onward_m)
    return found_m


def _lengths_from_m(roadmap: Roadmap, from_m: complex, to_m: Points) -> Array:
    """Sight lines are dear, so each point tries its most promising corners first."""
    seen = roadmap.in_sight(from_m, to_m)
    found_m = np.where(seen, np.abs(to_m - from_m), np.inf)
    hidden = np.flatnonzero(~seen & roadmap.contains(to_m))
    if not len(hidden):
        return found_m
    to_corners_m = _onward_m(roadmap.from_point_m(from_m), _between_corners_m(roadmap))
    round_m = to_corners_m + np.abs(roadmap.corners_m - to_m[hidden, None])
    round_m[~roadmap.grazes(to_m[hidden, None])] = np.inf
    ranked, rows, first = round_m.argsort(axis=1), np.arange(len(hidden)), 0
    while first < len(roadmap.corners_m) and len(rows):
        corners = ranked[rows, first : 2 * first + 2]
        tried_m = round_m[rows[:, None], corners]
        seen = roadmap.in_sight(to_m[hidden[rows], None], roadmap.corners_m[corners])
        found_m[hidden[rows]] = np.where(seen, tried_m, np.inf).min(1)
        rows, first = rows[~seen.any(1) & np.isfinite(tried_m[:, -1])], 2 * first + 2
    return found_m


def _onward_m(onto_m: Array, between_m: Array) -> Array:
    firsts = np.isfinite(onto_m)
    return (onto_m[firsts, None] + between_m[firsts]).min(0, initial=np.inf)


@lru_cache(2)
def _between_corners_m(roadmap: Roadmap) -> Array:
    corners_m, grazes = roadmap.corners_m, roadmap.grazes(roadmap.tips_m[:, None])
    one, other = np.nonzero(np.triu(grazes & grazes.T, 1))
    seen = roadmap.in_sight(corners_m[one], corners_m[other])
    one, other = one[seen], other[seen]
    links_m = coo_array((np.abs(corners_m[one] - corners_m[other]), (one, other)), grazes.shape)
    return dijkstra(links_m.tocsr(), directed=False)
