"""A fence's polygons in metres, and ways to save corners that only ever give up water."""

from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import Array, Points
from seahelm.formats.antimeridian import polygons_in

_STRAIGHT_M = 1e-4


class FenceLayout(NamedTuple):
    """Polygons with no holes, since a fence has none."""

    inside: shapely.Polygon | None
    obstacles: list[shapely.Polygon]

    @classmethod
    def of(
        cls, allowed: BaseGeometry | None, blocked: BaseGeometry, route: BaseGeometry
    ) -> "FenceLayout":
        inside = _part_with(allowed, route) if allowed else None
        if inside:
            blocked = shapely.union_all([blocked, *_holes(inside)])
            inside = shapely.Polygon(inside.exterior)
        parts = polygons_in(blocked)
        for part in parts:
            lakes = (each for each in _holes(part) if (each & route).length > route.length / 2)
            if lake := next(lakes, None):
                others = shapely.MultiPolygon([each for each in parts if each is not part])
                return cls.of(lake & (inside or lake), others & lake, route)
        solid = shapely.union_all([shapely.Polygon(part.exterior) for part in parts])
        obstacles = [each for each in polygons_in(solid) if not inside or (each & inside).area]
        return cls(inside and _straightened(inside), [_straightened(each) for each in obstacles])

    @property
    def corners(self) -> list[int]:
        polygons = [*self.obstacles, self.inside] if self.inside else self.obstacles
        return [int(count) - 1 for count in shapely.get_num_coordinates(polygons)]

    def admits(self, route: BaseGeometry) -> bool:
        within = self.inside is None or self.inside.covers(route)
        return within and not any(route.crosses(each) for each in self.obstacles)

    def smoothed(self, route: BaseGeometry, clearance_m: float) -> "FenceLayout":
        """Quickly drops detail that is finer than the clearance, except beside the route."""
        lane, tolerance_m = route.buffer(1.01 * clearance_m), clearance_m / 4

        def smooth(shape: BaseGeometry, outwards: int) -> BaseGeometry:
            by_m = 1.05 * outwards * tolerance_m
            moved = shape.simplify(tolerance_m).buffer(by_m, join_style="mitre", mitre_limit=2)
            return (moved - lane if outwards > 0 else moved) | (shape & lane)

        inside = self.inside and smooth(self.inside, -1)
        return self.of(inside, smooth(shapely.MultiPolygon(self.obstacles), 1), route)

    def thinned(self, route: BaseGeometry, clearance_m: float, most_m2: float) -> "FenceLayout":
        """One round of saving corners, at a cost of up to `most_m2` of water for each."""

        def cuts(polygon: shapely.Polygon, water_inside: bool) -> list[BaseGeometry]:
            outline = shapely.orient_polygons(polygon, exterior_cw=not water_inside).exterior
            corners_m = shapely.get_coordinates(outline)[:-1] @ [1, 1j]
            return _corner_cuts(corners_m, route, clearance_m, most_m2)

        lost = cuts(self.inside, water_inside=True) if self.inside else []
        gained = [cut for each in self.obstacles for cut in cuts(each, water_inside=False)]
        if not (lost or gained):
            return self
        inside = self.inside and self.inside - shapely.union_all(lost)
        return self.of(inside, shapely.union_all(self.obstacles + gained), route)


def _corner_cuts(
    corners_m: Points, route: BaseGeometry, clearance_m: float, most_m2: float
) -> list[BaseGeometry]:
    """Small triangles of water, each of which saves a corner of a ring with water on its left.

    A bay is cut off by a chord. A headland's two corners become one, where its sides would meet.
    """
    if len(corners_m) <= 3:
        return []
    before_m, after_m, beyond_m = (np.roll(corners_m, shift) for shift in (1, -1, -2))
    coming_m, edge_m, going_m = corners_m - before_m, after_m - corners_m, beyond_m - after_m
    bay = _cross(coming_m, edge_m) > 0
    headland = ~bay & ~np.roll(bay, -1) & (_cross(coming_m, going_m) < 0)
    meeting = _cross(edge_m, going_m) / np.where(headland, _cross(coming_m, going_m), np.inf)
    third_m = np.where(bay, before_m, corners_m + meeting * coming_m)
    areas_m2 = np.abs(_cross(edge_m, third_m - corners_m)) / 2

    small = np.flatnonzero((bay | headland) & (areas_m2 <= most_m2))
    points_m = np.stack([corners_m, after_m, third_m], axis=1)[small]
    triangles: Array = shapely.polygons(np.stack([points_m.real, points_m.imag], axis=-1))
    clear = ~shapely.dwithin(route, triangles, clearance_m)
    # Cuts that share a corner would spoil each other, so the smaller goes first.
    taken, used = [], np.zeros(len(corners_m), bool)
    for index in sorted(np.flatnonzero(clear), key=lambda index: areas_m2[small[index]]):
        corner = small[index]
        moved = [corner] if bay[corner] else [corner, (corner + 1) % len(used)]
        if not used[moved].any():
            used[np.arange(corner - 1, corner + len(moved) + 1) % len(used)] = True
            taken.append(triangles[index])
    return taken


def _cross(left: Points, right: Points) -> Array:
    return (left.conjugate() * right).imag


def _part_with(shape: BaseGeometry, route: BaseGeometry) -> shapely.Polygon:
    return max(polygons_in(shape), key=lambda part: (part & route).length)


def _holes(polygon: shapely.Polygon) -> list[shapely.Polygon]:
    return [shapely.Polygon(ring) for ring in polygon.interiors]


def _straightened(polygon: shapely.Polygon) -> shapely.Polygon:
    return shapely.Polygon(shapely.simplify(polygon, _STRAIGHT_M))
