"""Lines and polygons in longitude and latitude, cut as RFC 7946 asks where they cross 180°."""

from collections.abc import Sequence

import numpy as np
import shapely
from numpy.typing import ArrayLike
from shapely.affinity import translate

from seahelm.core.arrays import Array, Scalar

_WORLD = shapely.box(-180, -90, 180, 90)


def wrap_lon(lon: Scalar) -> Scalar:
    """From -180 up to, but short of, 180. A longitude already there keeps every digit."""
    return lon - 360 * np.floor((lon + 180) / 360)


def cut_line(lat: Scalar, lon: Scalar) -> list[Array]:
    """Pieces of a line whose legs go the short way round, as rows of longitude and latitude."""
    lon = wrap_lon(lon)
    starts = np.flatnonzero(np.abs(np.diff(lon)) > 180) + 1
    pieces = np.split(np.column_stack([lon, lat]), starts)
    for number, after in enumerate(starts):
        before = after - 1
        edge_lon = np.copysign(180, lon[before])
        share = (edge_lon - lon[before]) / (lon[after] + 2 * edge_lon - lon[before])
        edge_lat = lat[before] + share * (lat[after] - lat[before])
        pieces[number] = np.vstack([pieces[number], [edge_lon, edge_lat]])
        pieces[number + 1] = np.vstack([[-edge_lon, edge_lat], pieces[number + 1]])
    return pieces


def cut_polygon(rings: Sequence[ArrayLike]) -> shapely.MultiPolygon:
    """A chart's polygon, whose longitudes may run on past 180. Outlines come out anticlockwise."""
    outline, *holes = map(np.asarray, rings)
    whole = shapely.make_valid(shapely.Polygon(outline, holes), method="structure")
    first_lap, last_lap = (int((lon + 180) // 360) for lon in whole.bounds[::2])
    copies = (translate(whole, -360 * lap) for lap in range(first_lap, last_lap + 1))
    area = shapely.union_all([part for copy in copies for part in polygons_in(copy & _WORLD)])
    return shapely.MultiPolygon(polygons_in(shapely.orient_polygons(area)))


def cut_ring(lat: Scalar, lon: Scalar) -> shapely.MultiPolygon:
    """The inside of a closed ring, each of whose edges goes the short way round the earth."""
    lon = np.unwrap(lon, period=360)
    if abs(lon[-1] - lon[0]) > 180:  # it went right round a pole, so it closes through the pole
        pole_lat = np.copysign(90, lat.mean())
        lon, lat = np.append(lon, lon[[-1, 0]]), np.append(lat, [pole_lat, pole_lat])
    return cut_polygon([np.column_stack([lon, lat])])


def polygons_in(geometry: shapely.Geometry) -> list[shapely.Polygon]:
    """Without the stray lines and points that clipping leaves."""
    parts = shapely.get_parts(geometry)
    return [part for part in parts if isinstance(part, shapely.Polygon) and not part.is_empty]
