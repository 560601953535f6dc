"""The whole run from above, with a slider through time, and a close-up of the final fix."""

from typing import Any, TypeAlias

import numpy as np
import plotly.graph_objects as go

from seahelm.core.arrays import Matrix, Vector
from seahelm.core.ellipse import CHI_SQUARED_95, outline_m
from seahelm.core.geodesy import LocalFrame
from seahelm.report import look
from seahelm.report.chart import draw_chart
from seahelm.report.page import Block, Plot
from seahelm.report.thinning import MAX_POINTS, MAX_TRACK_POINTS, evenly
from seahelm.report.timeline import Moment, Timeline
from seahelm.report.wording import duration, metres
from seahelm.runtime.history import Estimates, History, Pings, Table, Track, rows

MOMENTS = 150
LEAST_HALF_WIDTH_M = 10.0
CHART_REACH_IN_VIEWS = 8
MAX_FENCE_IN_RUNS = 3

Trace: TypeAlias = dict[str, Any]

_ELLIPSE = {
    "mode": "lines",
    "fill": "toself",
    "fillcolor": look.translucent(look.ORANGE),
    "line": {"color": look.ORANGE, "width": 1.5},
    "hoverinfo": "skip",
}
_HOVER = "%{x:,.2f} m east, %{y:,.2f} m north"


def overview(history: History) -> list[Block]:
    vehicle, pings = history.vehicle, history.pings
    if not vehicle.elapsed_s.size:
        return []
    frame = LocalFrame(vehicle.lat[0], vehicle.lon[0])
    figure = look.map_figure(640)
    centre_m, half_width_m = _set_view(figure, _worth_seeing_m(history, frame))
    draw_chart(figure, history.header.chart, frame, centre_m, CHART_REACH_IN_VIEWS * half_width_m)
    rejected_m = _local_m(frame, rows(pings, pings.kept == 0), MAX_POINTS // 10)
    paths = [
        _vehicle_path(vehicle, frame),
        _path("Estimate", _local_m(frame, history.estimates), look.translucent(look.ORANGE, 0.6)),
        _path("True target", _local_m(frame, history.truth), look.GREEN),
        _marks("Range rejected", rejected_m, color=look.RED, symbol="x-thin-open", size=6),
        _marks("Start", np.zeros((2, 1)), color=look.INK, symbol="square-open", size=9),
    ]
    figure.add_traces([path for path in paths if path["x"]])
    times_s = np.unique(np.linspace(0, history.length_s, MOMENTS))
    moments = [Moment(_label(history, at_s), _scene(history, frame, at_s)) for at_s in times_s]

    caption = f"Metres from the first position, {frame.lat:.6f}, {frame.lon:.6f}."
    if vehicle.elapsed_s.size > MAX_TRACK_POINTS:
        caption += f" {MAX_POINTS:,} of {vehicle.elapsed_s.size:,} positions are drawn."
    return [Timeline(figure, moments, caption)]


def close_up(history: History) -> list[Block]:
    if not (fix := history.fix):
        return []
    frame = LocalFrame(fix.lat, fix.lon)
    ellipse_m = outline_m(np.array(fix.cov))
    truth_m = _local_m(frame, rows(history.truth, slice(-1, None)))
    traces = [
        _trace("95% ellipse", ellipse_m, **_ELLIPSE),
        _marks("Fix", np.zeros((2, 1)), color=look.ORANGE, size=11),
        _marks("True target", truth_m, color=look.GREEN, symbol="cross", size=11),
    ]
    figure = look.map_figure(440).add_traces([trace for trace in traces if trace["x"]])
    _set_view(figure, np.hstack([ellipse_m, truth_m]), least_half_width_m=0.001)
    return [Plot(figure, f"Metres from the fix. {_describe(np.array(fix.cov))}")]


def _describe(covariance_m2: Matrix) -> str:
    variances_m2, axes = np.linalg.eigh(covariance_m2)
    minor_m, major_m = np.sqrt(CHI_SQUARED_95 * np.maximum(variances_m2, 0))
    bearing_deg = round(np.degrees(np.arctan2(*axes[:, 1]))) % 180
    return (
        f"The ellipse's semi-axes are {metres(major_m)} and {metres(minor_m)}, "
        f"and the longer bears {bearing_deg:03}° true."
    )


def _worth_seeing_m(history: History, frame: LocalFrame) -> Vector:
    """The tracks and the fix, and the fence too unless it would dwarf them.

    Early estimates are left out, as they may lie anywhere on the first range's ring.
    """
    tracks = (history.vehicle, history.truth, rows(history.estimates, slice(-1, None)))
    run_m = np.hstack([_local_m(frame, track, MAX_TRACK_POINTS) for track in tracks])
    corners = [corner for outline, *_ in history.header.chart.fence for corner in outline]
    lon, lat = np.reshape(corners, (-1, 2)).T
    fenced_m = np.hstack([run_m, frame.to_local(lat, lon)])
    return fenced_m if _width_m(fenced_m) < MAX_FENCE_IN_RUNS * _width_m(run_m) else run_m


def _width_m(points_m: Vector) -> float:
    return float(np.ptp(points_m, axis=1).max())


def _vehicle_path(vehicle: Track, frame: LocalFrame) -> Trace:
    """A thinned track is dots, since lines would cut corners that the vehicle went round."""
    if vehicle.elapsed_s.size > MAX_TRACK_POINTS:
        return _marks("Vehicle", _local_m(frame, vehicle), color=look.SKY, size=3)
    return _path("Vehicle", _local_m(frame, vehicle, MAX_TRACK_POINTS), look.SKY)


def _set_view(
    figure: go.Figure, points_m: Vector, least_half_width_m: float = LEAST_HALF_WIDTH_M
) -> tuple[Vector, float]:
    """Fixes a square view round the points, and returns its centre and half its width."""
    centre_m = (points_m.min(axis=1) + points_m.max(axis=1)) / 2
    half_width_m = max(0.55 * _width_m(points_m), least_half_width_m)
    east_m, north_m = centre_m[:, None] + [-half_width_m, half_width_m]
    figure.update_layout(xaxis_range=east_m, yaxis_range=north_m)
    return centre_m, half_width_m


def _scene(history: History, frame: LocalFrame, elapsed_s: float) -> list[Trace]:
    estimate = _latest(history.estimates, elapsed_s)
    estimate_m, ellipse_m = _local_m(frame, estimate), np.empty((2, 0))
    if estimate.elapsed_s.size:
        # A covariance is on true axes, which far from the origin are not the map's.
        own_frame = LocalFrame(estimate.lat[0], estimate.lon[0])
        outline = own_frame.to_geodetic(outline_m(estimate.covariance_m2[..., 0]))
        ellipse_m = frame.to_local(*outline)
    vehicle_m = _local_m(frame, _latest(history.vehicle, elapsed_s))
    truth_m = _local_m(frame, _latest(history.truth, elapsed_s))
    dots = [
        _marks("Estimate", estimate_m, color=look.ORANGE, size=13),
        _marks("True target", truth_m, color=look.GREEN, symbol="cross", size=9),
        _marks("Vehicle", vehicle_m, color=look.BLUE, symbol="diamond", size=12),
    ]
    return [
        _trace("95% ellipse", ellipse_m, showlegend=history.fix is not None, **_ELLIPSE),
        *(dot | {"showlegend": False} for dot in dots),
    ]


def _label(history: History, elapsed_s: float) -> str:
    accuracies_m = _latest(history.estimates, elapsed_s).accuracy_m
    fix = f"within {metres(accuracies_m[0])}" if accuracies_m.size else "no fix"
    return f"{duration(elapsed_s)}: {fix}"


def _latest(table: Table, elapsed_s: float) -> Table:
    """The last row up to a time, or no rows."""
    count = np.searchsorted(table.elapsed_s, elapsed_s, side="right")
    return rows(table, slice(max(count - 1, 0), count))


def _local_m(frame: LocalFrame, table: Track | Estimates | Pings, most: int = MAX_POINTS) -> Vector:
    drawn = evenly(table.elapsed_s.size, most)
    return frame.to_local(table.lat[drawn], table.lon[drawn])


def _path(name: str, points_m: Vector, colour: str) -> Trace:
    line = {"color": colour, "width": 1.5}
    return _trace(name, points_m, mode="lines", line=line, hovertemplate=_HOVER)


def _marks(name: str, points_m: Vector, **marker: object) -> Trace:
    return _trace(name, points_m, mode="markers", marker=marker, hovertemplate=_HOVER)


def _trace(name: str, points_m: Vector, **style: object) -> Trace:
    """Traces of one name share a legend entry. Tenths of a millimetre keep the page short."""
    east_m, north_m = points_m.round(4).tolist()
    return {"type": "scatter", "name": name, "legendgroup": name, "x": east_m, "y": north_m} | style
