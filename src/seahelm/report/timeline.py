"""A figure with a slider that moves some of its traces through time.

The slider is the browser's own, which unlike plotly's answers to arrow keys and fits a phone.
"""

import json
from collections.abc import Sequence
from html import escape
from typing import Any, NamedTuple

import plotly.graph_objects as go

from seahelm.report.page import Plot

_SCRIPT = """{
  const block = document.currentScript.parentElement;
  const moments = JSON.parse(block.dataset.moments);
  block.querySelector(".slider input").addEventListener("input", (event) => {
    const { label, x, y, traces } = moments[event.target.value];
    block.querySelector("output").textContent = label;
    Plotly.restyle(block.querySelector(".plotly-graph-div"), { x, y }, traces);
  });
}"""


class Moment(NamedTuple):
    """Every moment has the same scatter traces, with other lists as their `x` and `y`."""

    label: str
    traces: Sequence[dict[str, Any]]


class Timeline(NamedTuple):
    """The moments' traces are drawn over `backdrop`. The page opens on the last."""

    backdrop: go.Figure
    moments: Sequence[Moment]
    caption: str = ""

    def html(self) -> str:
        figure = go.Figure(self.backdrop).add_traces(self.moments[-1].traces)
        moving = list(range(len(self.backdrop.data), len(figure.data)))
        moments = [
            {
                "label": label,
                "x": [trace["x"] for trace in traces],
                "y": [trace["y"] for trace in traces],
                "traces": moving,
            }
            for label, traces in self.moments
        ]
        last = len(moments) - 1
        return (
            f'<div data-moments="{escape(json.dumps(moments))}">'
            f'<div class="slider"><output>{escape(self.moments[-1].label)}</output>'
            f'<input type="range" aria-label="Time" autocomplete="off" max="{last}" value="{last}">'
            f"</div>{Plot(figure, self.caption).html()}<script>{_SCRIPT}</script></div>"
        )
