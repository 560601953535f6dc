"""The chart round one trip, as a fence that ArduPilot can store.

It keeps about 80 corners in all, and by default confines a boat to where its inclusion polygons
overlap, so a trip gets at most one. Corners are saved only by giving up water, away from the route.
"""

import math
from typing import NamedTuple

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import Array
from seahelm.core.chart import Chart, Polygon
from seahelm.formats.antimeridian import polygons_in, wrap_lon
from seahelm.report.exports._fence_layout import FenceLayout

STORAGE_BYTES = 672
NEAR_M = 2_000.0
"""With no fence, land and zones are included this far from the route."""

_HEADER_BYTES, _POLYGON_BYTES, _CORNER_BYTES = 5, 2, 8
_TIGHT_M = 100.0
_METRES_A_DEGREE = 111_200.0
_DETAILED_CORNERS = 1_000
_CUTS_M2 = np.geomspace(1, 1e11, 64)


class Geofence(NamedTuple):
    """Rings are rows of latitude and longitude, and do not repeat their first corner.

    It `admits` the route unless that grazes the chart's own edges, as it may with no margin.
    """

    inclusions: list[Array]
    exclusions: list[Array]
    fits: bool = True
    admits: bool = True

    @property
    def spans_antimeridian(self) -> bool:
        return any(np.ptp(ring[:, 1]) > 180 for ring in self.inclusions + self.exclusions)


class GeofenceBuilder:
    """Works in degrees scaled to metres, where edges are straight as GeoJSON and ArduPilot mean."""

    def __init__(self, chart: Chart, home: tuple[float, float], clearance_m: float) -> None:
        self._home = np.array(home[::-1])
        self._scale = _METRES_A_DEGREE * np.array([math.cos(math.radians(home[0])), 1])
        self._clearance_m = clearance_m
        self._fences = polygons_in(shapely.union_all(self._shapes(chart.fence)))
        self._obstacles = shapely.STRtree(self._shapes(chart.land + chart.keep_out))

    def around(self, lat: Array, lon: Array) -> Geofence:
        """It may not fit: an upload that fails is safer than a hazard left out."""
        route = shapely.LineString(self._to_metres(np.column_stack([self._near_home(lon), lat])))
        shapely.prepare(route)
        fence = min(self._fences, key=route.distance, default=None)
        tight = route.convex_hull.buffer(_TIGHT_M, join_style="mitre")
        for allowed in fence, tight & (fence or tight):
            blocked = self._blocked_near(allowed or route.buffer(NEAR_M))
            layout = FenceLayout.of(allowed, blocked, route)
            if sum(layout.corners) > _DETAILED_CORNERS:
                layout = layout.smoothed(route, self._clearance_m)
            for most_m2 in _CUTS_M2:
                if _fits(layout):
                    return self._geofence(layout, route)
                layout = layout.thinned(route, self._clearance_m, most_m2)
        return self._geofence(layout, route)

    def _blocked_near(self, area: BaseGeometry) -> BaseGeometry:
        window = area.envelope.buffer(1, join_style="mitre")
        nearby = self._obstacles.geometries[self._obstacles.query(window)]
        return shapely.union_all(shapely.intersection(nearby, window))

    def _shapes(self, polygons: list[Polygon]) -> Array:
        shapes = []
        for outline, *holes in polygons:
            lons = np.array(outline)[:, 0]
            middle_lon = (lons.min() + lons.max()) / 2
            lap = np.array([self._near_home(middle_lon) - middle_lon, 0])
            rings = [self._to_metres(ring + lap) for ring in map(np.array, (outline, *holes))]
            shapes.append(shapely.Polygon(rings[0], rings[1:]))
        return shapely.make_valid(np.array(shapes, object), method="structure")

    def _near_home(self, lon: Array) -> Array:
        return lon - 360 * np.round((lon - self._home[0]) / 360)

    def _to_metres(self, lon_lat: Array) -> Array:
        return (lon_lat - self._home) * self._scale

    def _geofence(self, layout: FenceLayout, route: BaseGeometry) -> Geofence:
        def ring(polygon: shapely.Polygon) -> Array:
            # QGroundControl winds its polygons clockwise.
            outline = shapely.orient_polygons(polygon, exterior_cw=True).exterior
            lon, lat = (shapely.get_coordinates(outline)[:-1] / self._scale + self._home).T
            return np.column_stack([lat, wrap_lon(lon)])

        inclusions = [ring(layout.inside)] if layout.inside else []
        exclusions = [ring(obstacle) for obstacle in layout.obstacles]
        return Geofence(inclusions, exclusions, _fits(layout), layout.admits(route))


def _fits(layout: FenceLayout) -> bool:
    polygons_bytes = sum(_POLYGON_BYTES + _CORNER_BYTES * count for count in layout.corners)
    return _HEADER_BYTES + polygons_bytes <= STORAGE_BYTES
