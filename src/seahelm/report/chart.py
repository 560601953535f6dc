"""The fence, the land and the zones, as much of them as lies near a run."""

import numpy as np
import plotly.graph_objects as go
import shapely

from seahelm.core.arrays import Array
from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.core.water import project
from seahelm.formats.antimeridian import polygons_in
from seahelm.report import look

_SAND = "#e9dfc4"
_SHORE = "#b3a274"
_SNAP_M = 0.001  # heals the cut along the antimeridian


def draw_chart(
    figure: go.Figure, chart: Chart, frame: LocalFrame, centre_m: complex, reach_m: float
) -> None:
    """Draws what lies within `reach_m` of `centre_m`."""
    near = shapely.Point(centre_m.real, centre_m.imag).buffer(reach_m)
    # A coast may have far more detail than a screen shows.
    fence, land, zones = (
        shapely.set_precision(project(polygons, frame), _SNAP_M).simplify(reach_m / 30_000)
        for polygons in (chart.fence, chart.land, chart.keep_out)
    )
    red = {"fillcolor": look.translucent(look.RED, 0.12), "line_color": look.RED}
    sand = {"fillcolor": _SAND, "line_color": _SHORE}
    for name, area, colours in [("Keep out", zones, red), ("Land", land, sand)]:
        rings = shapely.get_rings(polygons_in(area & near))
        _draw(figure, name, rings, fill="toself", line_width=1, **colours)
    edges = shapely.get_parts(shapely.MultiPolygon(polygons_in(fence)).boundary & near)
    _draw(figure, "Fence", edges, line={"color": look.RED, "width": 2, "dash": "dash"})


def _draw(figure: go.Figure, name: str, lines: Array, **style: object) -> None:
    """All lines as one trace, parted by gaps. Plotly leaves a ring inside another unfilled."""
    gap = np.full((1, 2), np.nan)
    points = [np.vstack([line.coords, gap]) for line in lines if not line.is_empty]
    if points:
        east_m, north_m = np.vstack(points).T
        figure.add_scatter(name=name, x=east_m, y=north_m, mode="lines", hoverinfo="skip", **style)
