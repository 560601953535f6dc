"""A slider and play button that step a figure through moments."""

from collections.abc import Sequence
from typing import Any

import plotly.graph_objects as go

from seahelm.report import look

_STEP_MS = 80


def add_slider(figure: go.Figure, moments: Sequence[tuple[str, list[dict[str, Any]]]]) -> None:
    """Each moment is a label and the same scatter traces, moved. The figure opens on the last."""
    first_moving = len(figure.data)
    figure.add_traces(moments[-1][1])
    figure.frames = [
        {
            "name": str(number),
            "data": [{"x": trace["x"], "y": trace["y"]} for trace in traces],
            "traces": list(range(first_moving, len(figure.data))),
        }
        for number, (_, traces) in enumerate(moments)
    ]
    slider = {
        "steps": [
            _control(label, [str(number)], 0) | {"value": str(number)}
            for number, (label, _) in enumerate(moments)
        ],
        "active": len(moments) - 1,
        "currentvalue": {"xanchor": "right", "font": {"color": look.INK, "size": 14}},
        # The steps' own labels would crowd the rail, and plotly has no switch for them.
        "font": {"color": "rgba(0,0,0,0)", "size": 1},
        "ticklen": 0,
        "minorticklen": 0,
        "pad": {"t": 50},
    }
    buttons = {
        "type": "buttons",
        "buttons": [_control("Play", None, _STEP_MS), _control("Pause", [None], 0)],
        "showactive": False,
        "direction": "left",
        "x": 0,
        "xanchor": "left",
        "y": 0,
        "yanchor": "top",
        "pad": {"t": 100},
    }
    figure.update_layout(sliders=[slider], updatemenus=[buttons])


def _control(label: str, frames: list[str] | list[None] | None, step_ms: int) -> dict[str, Any]:
    """Plotly takes None for every frame, and [None] for stopping."""
    timing = {
        "mode": "immediate",
        "frame": {"duration": step_ms, "redraw": False},
        "transition": {"duration": 0},
    }
    return {"label": label, "method": "animate", "args": [frames, timing]}
