"""Distances to the edge of the water, be it fence or land."""

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import Array, Points
from seahelm.core.shapes import contains, edges, lines, segments

_PAIRS_AT_ONCE = 12_000  # of a point and an edge; larger arrays miss the cache


class Shore:
    """The water's edge, indexed so that a query costs no more on a long coast than on a short."""

    def __init__(self, water: BaseGeometry, tolerance_m: float) -> None:
        self._water = water
        self.outline = shapely.simplify(water, tolerance_m)
        self._edge = shapely.MultiLineString(
            list(shapely.get_rings(shapely.get_parts(self.outline)))
        )
        shapely.prepare([self._water, self._edge])
        starts_m, ends_m = edges(self._edge)
        self._index = shapely.STRtree(segments(starts_m, ends_m))
        self._middles_m = (starts_m + ends_m) / 2
        self._half_lengths_m = np.abs(ends_m - starts_m) / 2
        self._directions = (ends_m - starts_m) / (2 * self._half_lengths_m)

    def contains(self, points_m: Points) -> Array:
        return contains(self._water, points_m)

    def contains_line(self, points_m: Points) -> bool:
        return bool(shapely.contains_properly(self._water, lines(points_m)))

    def is_beyond(self, shapes: BaseGeometry | Array, distance_m: float) -> Array:
        """Whether points, or lines of some length, keep more than a distance from the shore."""
        return ~shapely.dwithin(self._edge, shapes, distance_m)

    def clearance_m(self, points_m: Points, up_to_m: float) -> Array:
        """Each point's distance from the shore, capped at `up_to_m`, and negative out of water."""
        flat_m = np.ravel(points_m)
        if not flat_m.size:
            return np.zeros(points_m.shape)
        lowest_m = complex(flat_m.real.min(), flat_m.imag.min())
        half_span_m = (complex(flat_m.real.max(), flat_m.imag.max()) - lowest_m) / 2
        centre_m = lowest_m + half_span_m
        low_m, high_m = lowest_m - (1 + 1j) * up_to_m, centre_m + half_span_m + (1 + 1j) * up_to_m
        nearby = self._index.query(segments(low_m, high_m))  # by its bounding box
        distances_m = np.minimum(self._distances_m(flat_m, nearby, centre_m), up_to_m)
        return np.where(self.contains(flat_m), distances_m, -distances_m).reshape(points_m.shape)

    def _distances_m(self, points_m: Points, edge: Array, centre_m: complex) -> Array:
        """Every point against every edge. Centred, single precision is enough, and much faster."""
        offsets_m = points_m - centre_m
        homogeneous = np.array([offsets_m.real, offsets_m.imag, np.ones(len(points_m))], np.float32)
        directions = self._directions[edge]
        middles_m = (self._middles_m[edge] - centre_m) / directions
        along = [directions.real, directions.imag, -middles_m.real]
        across = [-directions.imag, directions.real, -middles_m.imag]
        to_edge_frames = np.array([along, across], np.float32).mT
        half_lengths_m = self._half_lengths_m[edge, None].astype(np.float32)

        squares_m2 = np.empty(len(points_m))
        batch = 1 + _PAIRS_AT_ONCE // (1 + len(edge))
        for first in range(0, len(points_m), batch):
            along_m, across_m = to_edge_frames @ homogeneous[:, first : first + batch]
            past_end_m = np.maximum(np.abs(along_m) - half_lengths_m, 0)
            to_each_m2 = past_end_m**2 + across_m**2
            squares_m2[first : first + batch] = to_each_m2.min(axis=0, initial=np.inf)
        return np.sqrt(squares_m2)
