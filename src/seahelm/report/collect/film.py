"""A map on which boats sail and debris drifts, with a slider and a play button.

It takes plain arrays, so a plan and a finished run are shown alike. The browser interpolates
between their samples: every corner of a route is kept, and a slow drift needs only a few.
"""

from collections.abc import Sequence
from importlib.resources import files
from typing import Any, NamedTuple

import msgspec
import numpy as np
import plotly.graph_objects as go

from seahelm.core.arrays import Array, Mask, Points
from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.models.sea import Flow
from seahelm.report import look
from seahelm.report.chart import draw_chart
from seahelm.report.page import Plot
from seahelm.report.thinning import evenly

MAX_DRIFT_SAMPLES = 60_000
MAX_DRIFT_TIMES = 100
ARROWS_ACROSS, ARROW_TIMES = 13, 25
LEAST_HALF_WIDTH_M = 50.0
CHART_REACH_IN_VIEWS = 8

BOAT_COLOURS = (look.BLUE, look.GREEN, look.PINK, look.INK, look.SKY)
_PAGE_ASPECT = 1.8
# The script finds the traces that move by their `meta`, and fills them in.
_UNFILLED: dict[str, Any] = {"x": [None], "y": [None], "hoverinfo": "skip", "mode": "lines"}


class Course(NamedTuple):
    """Where a boat is at rising times. It waits at either end."""

    name: str
    clock_s: Array
    points_m: Points


class Flotsam(NamedTuple):
    """`points_m` is [time, piece] and finite; the other columns have a row for each piece.

    A piece shows from `from_s` until `gone_s`, either of which may be infinite. Those `collected`
    have a colour of their own.
    """

    clock_s: Array
    points_m: Points
    labels: Sequence[str]
    value: Array
    collected: Mask
    from_s: Array
    gone_s: Array


class Ring(NamedTuple):
    """A circle of uncertainty, and when it shows."""

    centre_m: complex
    radius_m: float
    from_s: float
    until_s: float


class Film(NamedTuple):
    """A block of a page. It runs from 0 to `length_s`, and opens at 0."""

    chart: Chart
    frame: LocalFrame
    current: Flow
    length_s: float
    courses: Sequence[Course]
    flotsam: Flotsam
    rings: Sequence[Ring] = ()
    caption: str = ""
    pickups_m: Sequence[complex] = ()
    finish_m: complex | None = None

    def html(self) -> str:
        centre_m, half_width_m = self._view()
        figure = look.map_figure(640).update_layout(
            xaxis_range=[centre_m.real - half_width_m, centre_m.real + half_width_m],
            yaxis_range=[centre_m.imag - half_width_m, centre_m.imag + half_width_m],
        )
        self._add_water(figure, centre_m, CHART_REACH_IN_VIEWS * half_width_m)
        arrows, scale = self._arrows(centre_m, half_width_m)
        self._add_cast(figure)
        script = {
            "boats": [_samples(course.clock_s, course.points_m) for course in self.courses],
            "pieces": self._pieces(decimals=int(half_width_m < 1_000)),
            "rings": [[centre.real, centre.imag, *rest] for centre, *rest in self.rings],
            "arrows": arrows,
        }
        # With no "<" in it, no text can end the element early.
        data = msgspec.json.encode(script, enc_hook=float).decode().replace("<", "\\u003c")
        code = files(__package__).joinpath("film.js").read_text(encoding="utf-8")
        caption = f"Metres from {self.frame.lat:.6f}, {self.frame.lon:.6f}. {scale}{self.caption}"
        return (
            '<div><div class="slider"><button type="button">Play</button> <output></output>'
            '<input type="range" aria-label="Time" autocomplete="off" value="0" '
            f'max="{np.ceil(self.length_s):.0f}"></div>{Plot(figure, caption).html()}'
            f'<script type="application/json">{data}</script><script>{code}</script></div>'
        )

    def _view(self) -> tuple[complex, float]:
        """The centre and half the width of a square round the boats, and the debris near them."""
        sailed_m = np.concatenate([[0j], *(course.points_m for course in self.courses)])
        pieces_m = self.flotsam.points_m[0]
        reach_m = 2 * np.abs(sailed_m).max() or np.inf
        seen_m = np.append(sailed_m, pieces_m[np.abs(pieces_m) <= reach_m])
        low_m = complex(seen_m.real.min(), seen_m.imag.min())
        span_m = complex(np.ptp(seen_m.real), np.ptp(seen_m.imag))
        return low_m + span_m / 2, max(0.56 * max(span_m.real, span_m.imag), LEAST_HALF_WIDTH_M)

    def _arrows(self, centre_m: complex, half_width_m: float) -> tuple[dict[str, Any], str]:
        """Each arrow's foot, its reach at each time, and a sentence about their scale."""
        spacing_m = 2 * half_width_m / ARROWS_ACROSS
        east, north = (
            np.arange(-(count // 2), count // 2 + 1)
            for count in (round(_PAGE_ASPECT * ARROWS_ACROSS), ARROWS_ACROSS)
        )
        feet_m = centre_m + spacing_m * (east + 1j * north[:, None]).ravel()
        clock_s = np.linspace(0, self.length_s, ARROW_TIMES)
        currents_mps = self.current.at(feet_m, clock_s[:, None])
        fastest_mps = np.abs(np.nan_to_num(currents_mps)).max(initial=0)
        if not fastest_mps:
            return _samples(clock_s[:1], np.empty((1, 0), complex)) | {"feet": []}, ""
        reaches = _samples(clock_s, currents_mps * 0.55 * spacing_m / fastest_mps)
        feet = np.column_stack([feet_m.real, feet_m.imag]).round(1).tolist()
        return reaches | {"feet": feet}, f"The longest arrow is {fastest_mps:.2f} m/s. "

    def _pieces(self, decimals: int) -> dict[str, Any]:
        flotsam = self.flotsam
        still = (flotsam.points_m == flotsam.points_m[0]).all()
        times = evenly(len(flotsam.clock_s), 1 if still else drift_times(len(flotsam.labels)))
        worth = np.sqrt(np.maximum(flotsam.value, 0) / (np.max(flotsam.value, initial=0) or 1))
        largest_px = 13 if np.ptp(np.append(worth, 1)) else 7
        return _samples(flotsam.clock_s[times], flotsam.points_m[times], decimals) | {
            "labels": [look.literal(label) for label in flotsam.labels],
            "sizes": np.maximum(largest_px * worth, 4.5).round(1).tolist(),
            "collected": flotsam.collected.tolist(),
            "from": np.clip(flotsam.from_s, -1, self.length_s + 2).round(1).tolist(),
            "gone": np.clip(flotsam.gone_s, -1, self.length_s + 2).round(1).tolist(),
        }

    def _add_water(self, figure: go.Figure, centre_m: complex, reach_m: float) -> None:
        """The arrows come first, so that the land hides those on it."""
        arrows = {"color": look.translucent(look.SKY, 0.6), "width": 1}
        figure.add_scatter(meta="arrows", showlegend=False, line=arrows, **_UNFILLED)
        draw_chart(
            figure, self.chart, self.frame, np.array([centre_m.real, centre_m.imag]), reach_m
        )

    def _add_cast(self, figure: go.Figure) -> None:
        figure.add_scatter(
            meta="rings",
            name="95% of forecasts",
            showlegend=bool(self.rings),
            fill="toself",
            fillcolor=look.translucent(look.ORANGE, 0.12),
            line={"color": look.ORANGE, "width": 1},
            **_UNFILLED,
        )
        colours = np.resize(BOAT_COLOURS, len(self.courses)).tolist()
        for course, colour in zip(self.courses, colours, strict=True):
            east_m, north_m = course.points_m.real.round(1), course.points_m.imag.round(1)
            line = {"color": look.translucent(colour, 0.6), "width": 1.5}
            path = _UNFILLED | {"x": east_m.tolist(), "y": north_m.tolist()}
            figure.add_scatter(name=look.literal(course.name), line=line, **path)
        figure.update_layout(legend_itemsizing="constant")
        dots = _UNFILLED | {"mode": "markers", "hoverinfo": "text"}
        for name, colour in {"Left": look.GREY, "Collected": look.ORANGE}.items():
            marker = {"color": colour, "opacity": 0.9, "line_width": 0}
            figure.add_scatter(meta=name.lower(), name=name, marker=marker, **dots)
        for name, symbol, size_px, places_m in [
            ("Pick-up", "circle-open", 5, self.pickups_m),
            ("Home", "square-open", 11, [0j]),
            ("Finish", "star-open", 12, [] if self.finish_m is None else [self.finish_m]),
        ]:
            if places_m:
                marker = {"color": look.INK, "symbol": symbol, "size": size_px}
                marks = {"x": np.real(places_m).round(1), "y": np.imag(places_m).round(1)}
                figure.add_scatter(name=name, marker=marker, text=name, **dots | marks)
        boats = {"color": colours, "symbol": "diamond", "size": 13}
        names = [look.literal(course.name) for course in self.courses]
        figure.add_scatter(meta="boats", showlegend=False, marker=boats, text=names, **dots)


def drift_times(pieces: int) -> int:
    """The most samples of each piece that a film keeps."""
    return min(max(MAX_DRIFT_SAMPLES // max(pieces, 1), 2), MAX_DRIFT_TIMES)


def _samples(clock_s: Array, points_m: Points, decimals: int = 1) -> dict[str, Any]:
    """Each row is a time. NaN becomes null."""
    rows_m = np.reshape(points_m, (len(clock_s), -1))
    return {
        "clock": np.round(clock_s, 1).tolist(),
        "east": rows_m.real.round(decimals).tolist(),
        "north": rows_m.imag.round(decimals).tolist(),
    }
