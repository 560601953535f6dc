"""The water that routes may use."""

from collections.abc import Iterator, Sequence
from copy import copy
from functools import cache, cached_property, lru_cache

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import Array, Mask, Points
from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.core.settings import Margins, VehicleSettings
from seahelm.core.shapes import contains, places, segments, vertices
from seahelm.models.stranding import refloated, touches
from seahelm.planning.clear_water import ClearWater, without_narrows
from seahelm.planning.roadmap import NUDGE_M, Roadmap, length_m, nearest
from seahelm.planning.way_back import WayBack

NOWHERE = shapely.Polygon()

_NARROWS_SHARES = (0.5, 0.25, 0.1, 0.0)  # of the margin: a way out keeps the most that it can


class Waterway:
    """The water within `radius_m` of home, and ways through it that keep a margin from its edge.

    `land` is all of the chart's land, since debris may strand before it comes within the radius.
    `margin_m` is the widest margin that the chart has a use for. Ways also go round any water
    that is `avoided`, but a boat that finds itself in that may cross it to get out. They pass a gap
    that leaves less than `narrowest_m` between the margins only if there is no way round.

    Only an end that is inside the margin is led through it, by the shortest way out. That way may
    pass narrows to reach the open sea, and so may one from the basin in which such a home lies.
    A start that is cut off from home may pass narrows too, if they leave half the margins.
    An end that is out of the water altogether is first led back into it.
    """

    def __init__(
        self,
        chart: Chart,
        frame: LocalFrame,
        margins: Margins,
        radius_m: float,
        least_margins: Margins | None = None,
        narrowest_m: float = 0.0,
    ) -> None:
        self.radius_m, self._chart, self._frame = radius_m, chart, frame
        self._clear = ClearWater(chart, frame, 1.01 * radius_m + 2 * max(margins))
        self.water, self.land = self._clear.water, self._clear.land
        self._margins, self._least_margins = margins, least_margins or margins
        self.margin_m, self._narrowest_m = self._clear.widest_m(margins), narrowest_m
        self._avoid(NOWHERE)

    @classmethod
    def of(
        cls, settings: VehicleSettings, chart: Chart, frame: LocalFrame, radius_m: float
    ) -> "Waterway":
        margins, least_margins = settings.margins(), settings.least_margins()
        return cls(chart, frame, margins, radius_m, least_margins, settings.narrowest_m())

    def avoiding(self, area: BaseGeometry) -> "Waterway":
        other = copy(self)
        other._avoid(area)
        return other

    def _avoid(self, area: BaseGeometry) -> None:
        """All that is remembered of ways depends on it."""
        self.avoided = area
        self.ways_out = lru_cache(256)(self._find_ways_out)
        self._exits = cache(self._find_exits)
        for name in ("roadmap", "inshore", "_home_basin"):
            vars(self).pop(name, None)

    @cached_property
    def roadmap(self) -> Roadmap:
        """Of the clear water, which keeps the whole margins."""
        return without_narrows(self._clear.roadmap(self._margins, self.avoided), self._narrowest_m)

    @cached_property
    def inshore(self) -> Roadmap:
        """Of the water that a boat may enter to pick a piece up."""
        return self._clear.roadmap(self._least_margins, self.avoided)

    def chart_narrows(self) -> None:
        """Do now what would otherwise delay the first way out of a narrow channel."""
        for share in _NARROWS_SHARES:
            self._narrower(share)
        self.ways_out(0j)
        self.inshore.contains(0j)

    def stations_m(self, points_m: Points, reach_m: float) -> Points:
        """The place in the clear water from which each piece is fetched; NaN if there is none.

        That is the piece's own place, or else the nearest, if no land lies between the two and a
        boat may come within `reach_m` of the piece.
        """
        stations_m = np.array(points_m, complex)
        outside = ~self.contains(stations_m)
        pieces_m, each = np.unique(stations_m[outside], return_inverse=True)
        found_m = np.full(len(pieces_m), np.nan, complex)
        if (near := shapely.dwithin(self.inshore.region, places(pieces_m), reach_m)).any():
            gates_m = self.roadmap.gates_m(pieces_m[near], reach_m + 2 * self.margin_m)
            ways_m = np.array([refloated(self.land, pieces_m[near]), gates_m])
            is_open = np.isfinite(gates_m)
            is_open[is_open] = ~touches(self.land, ways_m[:, is_open])
            found_m[near] = np.where(is_open, gates_m, np.nan)
        stations_m[outside] = found_m[each]
        return stations_m

    def contains(self, points_m: Points) -> Mask:
        """Whether points keep the margin from the fence, the land and the keep-out zones."""
        return self.roadmap.contains(points_m)

    def near_land(self, points_m: Points) -> Mask:
        """Whether it is land that keeps points from the clear water, or nearly so."""
        return shapely.dwithin(self.land, places(points_m), 2 * self._margins.land_m + 5)

    def in_sight(self, from_m: Points, to_m: Points) -> Mask:
        """Whether straight legs keep the margin throughout. The ends broadcast together."""
        return self.roadmap.in_sight(from_m, to_m)

    def path(self, from_m: complex, to_m: complex) -> Points | None:
        """The shortest way that keeps the margin, both ends included, or None if there is none."""
        from_m, to_m = complex(from_m), complex(to_m)
        if self.in_sight(from_m, to_m):
            return np.array([from_m, to_m])
        if not np.isfinite(from_m + to_m):
            return None
        if not shapely.dwithin(self.water, places(to_m), self.margin_m + NUDGE_M):
            return None
        outs, ins = self.ways_out(from_m), self.ways_out(to_m)
        if not outs.keys() & ins.keys() and contains(self.water, from_m):
            outs = self._ways_to_home_water(from_m)
        shared = next((part for part in outs if part in ins), None)
        way_m, leads_m = None, np.inf
        if shared is not None:
            out_m, in_m = outs[shared], ins[shared]
            leads_m = length_m(out_m) + length_m(in_m)
            if (middle_m := self.roadmap.way(out_m[-1], in_m[-1])) is not None:
                way_m = np.concatenate([out_m[:-1], middle_m, in_m[-2::-1]])
        if self.contains(from_m) or self.contains(to_m):
            return way_m
        # A boat on its last approach must not be sent back out to start it again.
        if abs(to_m - from_m) <= leads_m:
            inshore_m = self._inshore(from_m, to_m)
            if inshore_m is not None and length_m(inshore_m) <= leads_m + NUDGE_M:
                return inshore_m
        return way_m

    @cached_property
    def _way_back(self) -> WayBack:
        return WayBack(self._chart, self._frame, self.water, (min(self._margins) / 4, 0.0))

    @cached_property
    def _home_basin(self) -> int | None:
        """The part of the clear water beside a home that lies inside the margin."""
        return None if self.contains(0j) else self._nearest_part(0j)

    def _open_sea(self, point_m: complex) -> int:
        """The largest part of the clear water in the body of water that is nearest to a point."""
        bodies, parts = shapely.get_parts(self.water), self.roadmap.parts
        body = bodies[shapely.distance(bodies, places(point_m)).argmin()]
        joined = contains(body, vertices(shapely.point_on_surface(parts)))
        return int((joined * shapely.area(parts)).argmax())

    def _nearest_part(self, point_m: complex) -> int | None:
        parts = self.roadmap.parts
        return int(shapely.distance(parts, places(point_m)).argmin()) if len(parts) else None

    def _find_ways_out(self, point_m: complex) -> dict[int, Points]:
        """Ways from a point to the parts of the clear water that it may use, nearest first."""
        if contains(self.water, point_m):
            return self._ways_out_afloat(point_m)
        if not (found := self._way_back.path(point_m)):
            return {}
        back_m = found[0]
        onward = self._ways_out_afloat(back_m[-1])
        return {part: np.append(back_m[:-1], way_m) for part, way_m in onward.items()}

    def _ways_out_afloat(self, point_m: complex) -> dict[int, Points]:
        parts = self.roadmap.parts
        own = self._nearest_part(point_m)
        if own is None:
            return {}
        ways = {own: self._way_out(point_m, own)}
        if len(parts) > 1 and (own == self._home_basin or not self.contains(point_m)):
            open_sea = self._open_sea(point_m)
            if open_sea != own:
                ways[open_sea] = self._way_out(point_m, open_sea)
        return {part: way_m for part, way_m in ways.items() if way_m is not None}

    def _ways_to_home_water(self, point_m: complex) -> dict[int, Points]:
        """For a boat that the margins have shut in, as when an area is closed behind it."""
        ways = {
            part: self._way_out(point_m, part, _NARROWS_SHARES[:1]) for part in self.ways_out(0j)
        }
        return {part: way_m for part, way_m in ways.items() if way_m is not None}

    def _way_out(
        self, point_m: complex, part: int, shares: Sequence[float] = _NARROWS_SHARES
    ) -> Points | None:
        region = self.roadmap.parts[part]
        if (hop_m := self._hop(point_m, region)) is not None:
            return hop_m
        for narrows, hop_m in self._narrows(point_m, shares):
            gate_m = nearest(region, hop_m[-1])
            if shapely.intersects(region, places(hop_m[-1])):
                return hop_m
            if narrows.in_sight(hop_m[-1], gate_m):
                return np.append(hop_m, gate_m)
            exits_m, straight_m = self._exits(narrows, part)
            bends_m = narrows.bends(narrows.from_point_m(hop_m[-1]), exits_m.item, straight_m)
            if bends_m is not None:
                return np.array([*hop_m, *bends_m, nearest(region, bends_m[-1])])
        return None

    def _find_exits(self, narrows: Roadmap, part: int) -> tuple[Array, Array]:
        """How far each corner of the narrows is from a part: by water, and in a straight line."""
        gates_m = nearest(self.roadmap.parts[part], narrows.corners_m)
        straight_m = np.abs(gates_m - narrows.corners_m)
        seen = narrows.in_sight(narrows.corners_m, gates_m)
        return np.where(seen, straight_m, np.inf), straight_m

    def _inshore(self, from_m: complex, to_m: complex) -> Points | None:
        """A way between two places inside the margin that does not go out to the clear water."""
        direct_m, line = np.array([from_m, to_m]), segments(from_m, to_m)
        afloat = self.water.covers(line) or abs(to_m - from_m) < NUDGE_M
        room_m, *ends_m = shapely.distance(self.water.boundary, [line, *places(direct_m)])
        if afloat and room_m >= min(ends_m) / 2:
            return direct_m
        for narrows, out_m in self._narrows(from_m):
            in_m = self._hop(to_m, narrows.region)
            if in_m is not None and (way_m := narrows.way(out_m[-1], in_m[-1])) is not None:
                return np.concatenate([out_m[:-1], way_m, in_m[-2::-1]])
        return direct_m if afloat else None

    def _narrows(
        self, point_m: complex, shares: Sequence[float] = _NARROWS_SHARES
    ) -> Iterator[tuple[Roadmap, Points]]:
        """Roadmaps with less and less margin, each with a hop onto it."""
        for share in shares:
            narrows = self._narrower(share)
            if (hop_m := self._hop(point_m, narrows.region)) is not None:
                yield narrows, hop_m

    def _narrower(self, share: float) -> Roadmap:
        return self._clear.roadmap(Margins(*(share * margin_m for margin_m in self._margins)))

    def _hop(self, point_m: complex, region: BaseGeometry) -> Points | None:
        """A short straight way into a region, from a point in the water or on its edge."""
        if region.is_empty or contains(region, point_m):
            return None if region.is_empty else np.array([point_m])
        gate_m = complex(nearest(region, point_m))
        run_m = abs(gate_m - point_m)
        first_m = point_m + (gate_m - point_m) * min(NUDGE_M / run_m, 0.5)
        short = run_m < 2 * self.margin_m + 1
        clear = short and self.water.covers(segments(first_m, gate_m))
        return np.array([point_m, gate_m]) if clear else None
