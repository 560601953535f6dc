"""The fence, the land and the zones, as much of them as lies near a run."""

import numpy as np
import plotly.graph_objects as go
import shapely

from seahelm.core.arrays import Array
from seahelm.core.chart import Chart, Polygon
from seahelm.core.geodesy import LocalFrame
from seahelm.formats.antimeridian import cut_polygon, cut_ring, polygons_in
from seahelm.report import look

_SAND = "#e9dfc4"
_SHORE = "#b3a274"
_SNAP_M = 0.001


def draw_chart(
    figure: go.Figure, chart: Chart, frame: LocalFrame, centre_m: complex, reach_m: float
) -> None:
    """Draws what lies within `reach_m` of `centre_m`."""
    near = shapely.Point(centre_m.real, centre_m.imag).buffer(reach_m)
    zones = shapely.get_rings(polygons_in(_project(chart.keep_out, frame, near)))
    red = {"fillcolor": look.translucent(look.RED, 0.12), "line_color": look.RED}
    _draw(figure, "Keep out", zones, fill="toself", line_width=1, **red)
    land = _project(chart.land, frame, near)
    # Projecting more than is drawn keeps the edge of the clip from passing for a fence.
    fence = _project(chart.fence, frame, near.buffer(reach_m / 10))
    shores = shapely.get_rings(polygons_in(land))
    _draw(figure, "Land", shores, fill="toself", fillcolor=_SAND, line_color=_SHORE, line_width=1)
    edges = shapely.get_parts(shapely.intersection(fence.boundary, near))
    _draw(figure, "Fence", edges, line={"color": look.RED, "width": 2, "dash": "dash"})


def _project(
    polygons: list[Polygon], frame: LocalFrame, near: shapely.Polygon
) -> shapely.MultiPolygon:
    """Clipped first in degrees, since the far side of the earth has no place in the plane."""
    window = cut_ring(*frame.to_geodetic(shapely.get_coordinates(near).T))
    pieces = [part for each in polygons for part in polygons_in(cut_polygon(each) & window)]
    # An edge that is straight in degrees curves in the plane.
    curved = shapely.segmentize(pieces, window.length / 500)
    local = shapely.transform(curved, lambda lon_lat: frame.to_local(*lon_lat.T[::-1]).T)
    # Snapping heals the cut along the antimeridian.
    joined = shapely.union_all(shapely.make_valid(local), grid_size=_SNAP_M)
    # A coast may have far more detail than a screen shows.
    simplified = shapely.simplify(joined, near.length / 200_000)
    return shapely.MultiPolygon(polygons_in(simplified))


def _draw(figure: go.Figure, name: str, lines: Array, **style: object) -> None:
    """All lines as one trace, parted by gaps. Plotly leaves a ring inside another unfilled."""
    gap = np.full((1, 2), np.nan)
    points = [np.vstack([line.coords, gap]) for line in lines if not line.is_empty]
    if points:
        east_m, north_m = np.vstack(points).T
        figure.add_scatter(name=name, x=east_m, y=north_m, mode="lines", hoverinfo="skip", **style)
