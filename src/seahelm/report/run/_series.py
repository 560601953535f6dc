"""Accuracy, ranges and residuals against time."""

from typing import Any

import numpy as np
import plotly.graph_objects as go

from seahelm.core.arrays import Mask, Scalar
from seahelm.report import look
from seahelm.report.page import Block, Note, Plot, Table
from seahelm.report.run._errors import true_errors
from seahelm.report.thinning import MAX_POINTS, evenly, keeping_peaks
from seahelm.report.wording import metres
from seahelm.runtime.history import History

MAX_SHADED_HOLDS = 100

_KEPT = {"mode": "markers", "marker": {"color": look.BLUE, "size": 4}}
_REJECTED = {"mode": "markers", "marker": {"color": look.RED, "size": 7, "symbol": "x"}}
_UNUSED = {"mode": "markers", "marker": {"color": look.GREY, "size": 5, "symbol": "circle-open"}}
_UNANSWERED = {"mode": "markers", "marker": {"color": look.GREY, "symbol": "line-ns-open"}}


class _TimePlot:
    """Metres against time from the start of the run, with the holds shaded."""

    def __init__(self, history: History, y_title: str) -> None:
        length_s = max(history.length_s, 1)
        unit, self._unit_s = ("Minutes", 60) if length_s < 4 * 3600 else ("Hours", 3600)
        self.figure: go.Figure = look.figure(f"{unit} from the start", y_title)
        self.figure.update_xaxes(range=np.array([-0.01, 1.01]) * length_s / self._unit_s)
        self.figure.update_layout(showlegend=True, shapes=self._hold_shapes(history))

    def add(self, name: str, elapsed_s: Scalar, values_m: Scalar, **style: Any) -> None:
        if elapsed_s.size:
            drawn = keeping_peaks(values_m)
            style.setdefault("hovertemplate", "%{y:,.3f} m at %{x:.1f}")
            self.figure.add_scatter(
                name=name, x=elapsed_s[drawn] / self._unit_s, y=values_m[drawn], **style
            )

    def _hold_shapes(self, history: History) -> list[dict[str, Any]]:
        holds = [spell for spell in history.spells if spell.state == "holding"]
        longest = sorted(holds, key=lambda spell: spell.length_s)[-MAX_SHADED_HOLDS:]
        return [
            {
                "type": "rect",
                "name": "Holding",
                "showlegend": number == 0,
                "legendgroup": "holding",
                "x0": hold.elapsed_s / self._unit_s,
                "x1": (hold.elapsed_s + hold.length_s) / self._unit_s,
                "yref": "paper",
                "y0": 0,
                "y1": 1,
                "fillcolor": look.translucent(look.PINK),
                "line": {"width": 0},
                "layer": "below",
            }
            for number, hold in enumerate(longest)
        ]


def accuracy(history: History) -> list[Block]:
    estimates = history.estimates
    if not estimates.elapsed_s.size:
        return []
    plot = _TimePlot(history, "Metres")
    plot.figure.update_yaxes(type="log", dtick="D2", minorloglabels="complete", tickformat=",~r")
    plot.add("Accuracy (95%)", estimates.elapsed_s, estimates.accuracy_m, line_color=look.ORANGE)
    caption = "Accuracy is the semi-major axis of the 95% ellipse."
    if errors := true_errors(estimates):
        plot.add("True error", errors.elapsed_s, errors.distance_m, line_color=look.GREEN)
        caption += f" The truth was inside {errors.inside_ellipse.mean():.1%} of the ellipses."
    return [Plot(plot.figure, caption)]


def ranges(history: History) -> list[Block]:
    pings = history.pings
    if not pings.elapsed_s.size:
        return []
    unanswered = np.isnan(pings.range_m)
    weighed = {"Kept": (pings.kept == 1, _KEPT), "Rejected": (pings.kept == 0, _REJECTED)}
    heard = weighed | {"Not used": (~unanswered & np.isnan(pings.kept), _UNUSED)}

    slant = _TimePlot(history, "Slant range (m)")
    for name, (which, style) in heard.items():
        slant.add(name, pings.elapsed_s[which], pings.range_m[which], **style)
    silent_s = pings.elapsed_s[unanswered][evenly(unanswered.sum())]
    slant.add(
        "Unanswered", silent_s, np.zeros_like(silent_s), hovertemplate="at %{x:.1f}", **_UNANSWERED
    )
    outcomes = {name: which for name, (which, _) in heard.items()} | {"Unanswered": unanswered}
    blocks: list[Block] = [
        _counts(outcomes, pings.residual_m),
        Plot(slant.figure, "Ranges are as the modem gave them, at 1500 m/s."),
    ]
    if any(which.sum() > MAX_POINTS for which in outcomes.values()):
        blocks.append(Note("Of so many pings, only the extremes of each short stretch are drawn."))

    # Echoes can be hundreds of times the noise, so each kind has an axis of its own.
    for name, (which, style) in weighed.items():
        if which.any():
            residuals = _TimePlot(history, "Residual (m)")
            residuals.add(name, pings.elapsed_s[which], pings.residual_m[which], **style)
            caption = f"{name} ranges, less those that the updated estimate implies."
            blocks.append(Plot(residuals.figure.update_layout(height=280), caption))
    return blocks


def _counts(outcomes: dict[str, Mask], residuals_m: Scalar) -> Table:
    rows = [
        (name, f"{which.sum():,}", f"{which.mean():.1%}", _spread(residuals_m[which]))
        for name, which in outcomes.items()
        if which.any()
    ]
    return Table(["Pings", "Count", "Share", "Median |residual|"], rows)


def _spread(residuals_m: Scalar) -> str:
    """The median, since the first few residuals, before the fix settles, would swamp a mean."""
    return metres(np.median(np.abs(residuals_m))) if np.isfinite(residuals_m).all() else ""
