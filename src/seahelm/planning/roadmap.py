"""Shortest ways inside a region, which bend only at the corners that jut into it."""

from functools import cached_property

import numpy as np
import shapely
from scipy.sparse import coo_array
from scipy.sparse.csgraph import dijkstra
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import Array, Mask, Points

NUDGE_M = 0.02
"""Ways clear the region's edge by this much, which rounding cannot undo."""

_TANGENT_SLACK = 1e-3


class Roadmap:
    """A visibility graph, built when a way first has to bend."""

    def __init__(self, region: BaseGeometry) -> None:
        self.region = region
        self.parts = shapely.get_parts([] if region.is_empty else region)
        self.edge = shapely.MultiLineString(list(shapely.get_rings(self.parts)))
        shapely.prepare([self.region, self.edge, *self.parts])
        self._tips_m, self._arriving, self._leaving = _jutting_corners(self.parts)
        self.corners_m = self._tips_m + NUDGE_M * _unit(self._arriving - self._leaving)

    def contains(self, points_m: Points) -> Mask:
        return shapely.contains_xy(self.region, np.real(points_m), np.imag(points_m))

    def in_sight(self, from_m: Points, to_m: Points) -> Mask:
        from_m, to_m = np.broadcast_arrays(from_m, to_m)
        clear = np.array(self.contains(from_m) & np.isfinite(to_m))
        clear[clear] = ~shapely.intersects(self.edge, segments(from_m[clear], to_m[clear]))
        return clear[()]

    def way(self, from_m: complex, to_m: complex) -> Points | None:
        if self.in_sight(from_m, to_m):
            return np.array([from_m, to_m], complex)
        bends_m = self.bends(*self.to_corners_m(np.array([from_m, to_m], complex)))
        return None if bends_m is None else np.array([from_m, *bends_m, to_m])

    def bends(self, onto_m: Array, off_m: Array) -> Points | None:
        """The best chain of corners, given how far it is onto each and off each."""
        firsts, lasts = np.flatnonzero(np.isfinite(onto_m)), np.flatnonzero(np.isfinite(off_m))
        between_m, previous = self.graph
        total_m = onto_m[firsts, None] + between_m[np.ix_(firsts, lasts)] + off_m[lasts]
        if not np.isfinite(total_m).any():
            return None
        row, column = np.unravel_index(total_m.argmin(), total_m.shape)
        chain = [lasts[column]]
        while chain[-1] != firsts[row]:
            chain.append(previous[firsts[row], chain[-1]])
        return self.corners_m[chain[::-1]]

    def lengths_m(self, from_m: Points, to_m: Points) -> Array:
        """`[from, to]`: the length of each shortest way, and inf where there is none."""
        lengths_m = np.abs(to_m - from_m[:, None])
        if self.all_in_sight(np.concatenate([from_m, to_m])):
            return lengths_m
        hidden = ~self.in_sight(from_m[:, None], to_m)
        lengths_m[hidden] = np.inf
        rows, columns = np.flatnonzero(hidden.any(1)), np.flatnonzero(hidden.any(0))
        off_m = self.to_corners_m(to_m[columns])
        lasts = np.flatnonzero(np.isfinite(off_m).any(0))
        between_m, off_m = self.graph[0][:, lasts], off_m[:, lasts]
        for row, onto_m in zip(rows, self.to_corners_m(from_m[rows]), strict=True):
            firsts = np.isfinite(onto_m)
            to_lasts_m = (onto_m[firsts, None] + between_m[firsts]).min(0, initial=np.inf)
            round_m = (to_lasts_m + off_m).min(1, initial=np.inf)
            lengths_m[row, columns] = np.minimum(lengths_m[row, columns], round_m)
        return lengths_m

    def lengths_from_m(self, from_m: complex, to_m: Points) -> Array:
        """The same from one place. Each point tries its most promising corners first."""
        seen = self.in_sight(from_m, to_m)
        lengths_m = np.where(seen, np.abs(to_m - from_m), np.inf)
        hidden = np.flatnonzero(~seen & self.contains(to_m))
        if not len(hidden):
            return lengths_m
        onto_m = self.to_corners_m(np.array([from_m]))[0]
        firsts = np.isfinite(onto_m)
        to_corners_m = (onto_m[firsts, None] + self.graph[0][firsts]).min(0, initial=np.inf)
        round_m = to_corners_m + np.abs(self.corners_m - to_m[hidden, None])
        round_m[~self._grazes(to_m[hidden])] = np.inf
        ranked = round_m.argsort(axis=1)
        round_m, first = np.take_along_axis(round_m, ranked, axis=1), 0
        while first < len(self.corners_m) and len(hidden):
            batch = slice(first, 2 * first + 2)
            tried_m = round_m[:, batch]
            seen = self.in_sight(to_m[hidden, None], self.corners_m[ranked[:, batch]])
            lengths_m[hidden] = np.where(seen, tried_m, np.inf).min(1)
            going = ~seen.any(1) & np.isfinite(tried_m[:, -1])
            hidden, ranked, round_m, first = (
                hidden[going],
                ranked[going],
                round_m[going],
                batch.stop,
            )
        return lengths_m

    def all_in_sight(self, points_m: Points) -> bool:
        """Whether the points' convex hull lies in the region."""
        if len(points_m) < 2 or not self.contains(points_m).all():
            return False
        hull = shapely.convex_hull(shapely.linestrings(points_m.real, points_m.imag))
        return not shapely.intersects(self.edge, hull)

    def to_corners_m(self, points_m: Points) -> Array:
        """`[point, corner]`: the distance, or inf if no shortest way would go straight there."""
        point, corner = np.nonzero(self._grazes(points_m))
        seen = self.in_sight(points_m[point], self.corners_m[corner])
        point, corner = point[seen], corner[seen]
        distances_m = np.full((len(points_m), len(self.corners_m)), np.inf)
        distances_m[point, corner] = np.abs(self.corners_m[corner] - points_m[point])
        return distances_m

    @cached_property
    def graph(self) -> tuple[Array, Array]:
        """`[from corner, to corner]`: the shortest way's length, and its last corner but one."""
        grazes = self._grazes(self._tips_m)
        one, other = np.nonzero(np.triu(grazes & grazes.T, 1))
        seen = self.in_sight(self.corners_m[one], self.corners_m[other])
        one, other = one[seen], other[seen]
        lengths_m = np.abs(self.corners_m[one] - self.corners_m[other])
        links = coo_array((lengths_m, (one, other)), shape=grazes.shape).tocsr()
        between_m, previous = dijkstra(links, directed=False, return_predecessors=True)
        return between_m, previous

    def _grazes(self, points_m: Points) -> Mask:
        """`[point, corner]`: whether the line between them leaves the corner to one side."""
        back = np.conj(self._tips_m - points_m[:, None])
        sides = (back * self._arriving).imag * (back * self._leaving).imag
        return sides <= (_TANGENT_SLACK * np.abs(back) + NUDGE_M) ** 2


def segments(from_m: Points, to_m: Points) -> Array:
    ends_m = np.stack(np.broadcast_arrays(from_m, to_m), -1).astype(complex)
    return shapely.linestrings(ends_m[..., None].view(float))


def vertices(geometry: BaseGeometry | Array) -> Points:
    return shapely.get_coordinates(geometry) @ np.array([1, 1j])


def nearest(region: BaseGeometry, points_m: Points) -> Points:
    """For points outside a region, the nearest place that is just inside it."""
    places = shapely.points(np.real(points_m), np.imag(points_m))
    edge_m = vertices(shapely.shortest_line(region, places))[::2].reshape(np.shape(points_m))
    return edge_m + NUDGE_M * _unit(edge_m - points_m)


def length_m(path_m: Points) -> float:
    return float(np.abs(np.diff(path_m)).sum())


def _unit(offsets_m: Points) -> Points:
    return np.exp(1j * np.angle(offsets_m))


def _jutting_corners(parts: Array) -> Points:
    """Rows: each corner, and the directions of the edges that arrive at it and leave it."""
    found = [np.empty((3, 0), complex)]
    for ring in shapely.get_rings(shapely.orient_polygons(shapely.remove_repeated_points(parts))):
        ring_m = vertices(ring)
        leaving = _unit(np.diff(ring_m))
        arriving = np.roll(leaving, 1)
        turns_away = (leaving / arriving).imag < -1e-9  # the region lies to port
        found.append(np.array([ring_m[:-1], arriving, leaving])[:, turns_away])
    return np.concatenate(found, axis=1)
