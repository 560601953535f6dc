"""The shortest way back into the water, from outside the fence, in a zone or on charted land."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache
from typing import TypeAlias

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import Array, Points, clamp
from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.core.shapes import contains, edges, places, segments
from seahelm.core.water import open_water, project
from seahelm.planning.roadmap import NUDGE_M, Roadmap, length_m, nearest, shrunk

CUT_OFF_M = 100.0
"""A way out into water that is cramped, or cut off from home, counts as this much longer."""

_ROOM = 2.0  # clearances: water with less on some side is cramped
_SHORTEST_EXIT_M, _MOST_EXITS = 10.0, 2_000  # the edge is cut up, since its room varies along it

LegCost: TypeAlias = Callable[[Points], Array]
"""What a first leg of each offset costs, in metres."""


class WayBack:
    """Ways into `water` that keep the first of `clearances_m` that they can from any obstacle.

    They never cross land, nor leave the fence. They cross another zone only as a last resort.
    """

    def __init__(
        self, chart: Chart, frame: LocalFrame, water: BaseGeometry, clearances_m: Sequence[float]
    ) -> None:
        self._chart, self._frame, self._water = chart, frame, water
        self._clearances_m = clearances_m
        self.fence = open_water(Chart(chart.fence), frame)
        self.afloat = open_water(Chart(land=chart.land), frame)
        self._zones = np.array([project([zone], frame) for zone in chart.keep_out], object)
        self._passable = lru_cache(8)(self._find_passable)
        self._exits = lru_cache(8)(self._find_exits)

    def path(self, from_m: complex, cost_m: LegCost = np.abs) -> tuple[Points, BaseGeometry] | None:
        """The way to just inside the water and the region that it may cross, if there is one."""
        if self._water.is_empty:
            return None
        start_m = from_m if contains(self.afloat, from_m) else complex(nearest(self.afloat, from_m))
        for passable, exits in self._ways_to_try(start_m):
            region = exits.roadmap.region
            joined_m = start_m if contains(region, start_m) else complex(nearest(region, start_m))
            if joined_m != start_m and not passable.covers(segments(start_m, joined_m)):
                continue
            if (way_m := exits.way(joined_m, cost_m)) is not None:
                return np.array([*dict.fromkeys([from_m, start_m, *way_m])]), passable
        return None

    def through_zones(self, from_m: complex) -> BaseGeometry:
        """The region that a way may cross as a last resort."""
        return self._passable(bool(contains(self.fence, from_m)), ())

    def _ways_to_try(self, start_m: complex) -> Iterator[tuple[BaseGeometry, "_Exits"]]:
        fenced = bool(contains(self.fence, start_m))
        others = np.flatnonzero(~shapely.intersects(self._zones, places(start_m)))
        for avoided in dict.fromkeys([tuple(others.tolist()), ()]):
            passable = self._passable(fenced, avoided)
            for clearance_m in self._clearances_m:
                exits = self._exits(passable, clearance_m)
                if shapely.dwithin(exits.roadmap.region, places(start_m), 2 * clearance_m + 1):
                    yield passable, exits

    def _find_passable(self, fenced: bool, avoided: tuple[int, ...]) -> BaseGeometry:
        chart, zones = self._chart, [self._chart.keep_out[zone] for zone in avoided]
        return open_water(Chart(chart.fence if fenced else [], chart.land, zones), self._frame)

    def _find_exits(self, passable: BaseGeometry, clearance_m: float) -> "_Exits":
        return _Exits(Roadmap.inside(passable, clearance_m), self._water, _ROOM * clearance_m)


class _Exits:
    """The pieces of the water's edge that lie within a roadmap, and so can be sailed across."""

    def __init__(self, roadmap: Roadmap, water: BaseGeometry, room_m: float) -> None:
        self.roadmap, self._water = roadmap, water
        bodies = shapely.get_parts(water)
        self._edge = water.boundary.intersection(roadmap.region)
        piece_m = max(_SHORTEST_EXIT_M, self._edge.length / _MOST_EXITS)
        self._starts_m, ends_m = edges(self._edge.segmentize(piece_m))
        self._spans_m = ends_m - self._starts_m
        home = bodies[shapely.distance(bodies, places(0j)).argmin()]
        roomy = shrunk(home, room_m)
        shapely.prepare([roomy, self._edge])
        to_port_m = 1j * NUDGE_M * self._spans_m / np.abs(self._spans_m)
        middles_m = self._starts_m + self._spans_m / 2
        self._inward_m = np.where(contains(water, middles_m + to_port_m), to_port_m, -to_port_m)
        is_roomy = shapely.dwithin(roomy, places(middles_m), 1.1 * room_m + NUDGE_M)
        is_home = contains(home, middles_m + self._inward_m)
        self._penalties_m = CUT_OFF_M * ~(is_home & is_roomy)
        self._from_corner = cache(lambda corner: self._straight(roadmap.corners_m[corner], np.abs))

    def way(self, from_m: complex, cost_m: LegCost) -> Points | None:
        if contains(self._water, from_m):
            return np.array([from_m])
        if not len(self._starts_m):
            return None
        best_m, gate_m, is_cheapest = self._straight(from_m, cost_m)
        way_m = np.array([from_m, gate_m])
        if not is_cheapest:
            corners_m = self.roadmap.corners_m
            seen = np.isfinite(self.roadmap.from_point_m(from_m))
            onto_m = np.where(seen, cost_m(corners_m - from_m), np.inf)
            bends_m = self.roadmap.bends(onto_m, self._off_corner_m, self._least_left_m)
            if bends_m is not None:
                off_m, gate_m, _ = self._straight(bends_m[-1], np.abs)
                if (round_m := cost_m(bends_m[0] - from_m) + length_m(bends_m) + off_m) < best_m:
                    best_m, way_m = round_m, np.array([from_m, *bends_m, gate_m])
        return way_m if best_m < np.inf else None

    @cached_property
    def _least_left_m(self) -> Array:
        return shapely.distance(self._edge, places(self.roadmap.corners_m))

    def _off_corner_m(self, corner: int) -> float:
        return self._from_corner(corner)[0]

    def _straight(self, from_m: complex, cost_m: LegCost) -> tuple[float, complex, bool]:
        """The cost and the end of the best straight way out, and whether none is better."""
        end = NUDGE_M / np.abs(self._spans_m)  # an edge's very end may be on the roadmap's own
        along = clamp(((from_m - self._starts_m) / self._spans_m).real, end, 1 - end)
        gates_m = self._starts_m + along * self._spans_m + self._inward_m
        costs_m = cost_m(gates_m - from_m) + self._penalties_m
        is_cheapest = bool(self.roadmap.in_sight(from_m, gates_m[costs_m.argmin()]))
        if not is_cheapest:
            costs_m[~self.roadmap.in_sight(from_m, gates_m)] = np.inf
        return float(costs_m.min()), complex(gates_m[costs_m.argmin()]), is_cheapest
