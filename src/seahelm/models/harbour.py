"""A patrol's water as tables of fixed shape, for code that runs under both NumPy and JAX.

`planning.harbour_tables` makes them from a chart. Places are `[east_north, point]`.
"""

import math
from typing import NamedTuple

from seahelm.core.arrays import Array, Mask, Scalar, Vector, clamp, namespace
from seahelm.core.plane import dot, length

WATER, LAND, BEYOND = range(3)
"""What a cell holds. Litter that drifts beyond the fence is lost."""

SHORE_SOURCES, WATER_SOURCES = 128, 256


class Harbour(NamedTuple):
    """Cells, which are a square number and run east and then north, and a graph of nodes.

    By cell: the nearest point of a `wall_m` and its `normal` towards the water; `exit_pm`, the
    direction of the nearest open edge over its distance; the nearest `station_m` that a boat may
    go to, unless the whole cell is `roomy`; whether it is `in_view` from there; and its `node`.
    By pair of nodes: the shortest `way_m`, and its last `bend`, which is the first node itself
    where they are in sight. Litter may come from `sources_m`, of which those on the edge are first.
    Those that are `on_wall` may be drains.
    """

    corner_m: Vector
    cell_m: Vector
    surface: Array
    wall_m: Vector
    normal: Vector
    exit_pm: Vector
    station_m: Vector
    roomy: Mask
    in_view: Mask
    node: Array
    nodes_m: Vector
    way_m: Array
    bend: Array
    sources_m: Vector
    source_spacing_m: Array
    on_wall: Mask

    def cell(self, points_m: Vector) -> Array:
        side = math.isqrt(self.surface.shape[-1])
        east, north = (
            clamp((points_m[axis] - self.corner_m[axis]) / self.cell_m[axis], 0, side - 1)
            for axis in range(2)
        )
        return north.astype("int32") * side + east.astype("int32")

    def clearance_m(self, points_m: Vector) -> Scalar:
        cell = self.cell(points_m)
        return dot(points_m - self.wall_m[:, cell], self.normal[:, cell])

    def moved(self, points_m: Vector, step_m: Vector) -> tuple[Vector, Mask]:
        """Floating things after a step, which slide along a wall, and which are still within."""
        xp, normal = namespace(points_m), self.normal[:, self.cell(points_m)]
        room_m = xp.maximum(self.clearance_m(points_m), 0)
        after_m = points_m + step_m + normal * xp.maximum(-dot(step_m, normal) - room_m, 0)
        surface = self.surface[self.cell(after_m)]
        after_m = xp.where(surface == LAND, points_m, after_m)
        # In a corner, a slide along one wall may have crossed the other.
        back_m = self.normal[:, self.cell(after_m)] * xp.minimum(self.clearance_m(after_m), 0)
        return after_m - back_m, surface != BEYOND

    def stations_m(self, points_m: Vector) -> Vector:
        """From where a boat would look at each point."""
        cell = self.cell(points_m)
        return namespace(points_m).where(self.roomy[cell], points_m, self.station_m[:, cell])

    def way(self, from_m: Vector, to_m: Vector) -> tuple[Scalar, Vector]:
        """The length of the way round the land, and where its last straight leg begins."""
        xp = namespace(to_m)
        first, last = self.node[self.cell(from_m)], self.node[self.cell(to_m)]
        bend, direct_m = self.bend[first, last], length(to_m - from_m)
        way_m = xp.where(bend == first, direct_m, xp.maximum(self.way_m[first, last], direct_m))
        return way_m, xp.where(bend == first, from_m, self.nodes_m[:, bend])
