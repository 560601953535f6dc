"""The look that every report's figures share."""

from html import escape

import plotly.graph_objects as go

# After Okabe and Ito, so that they stay apart for colour-blind readers.
BLUE = "#0072b2"
SKY = "#56b4e9"
GREEN = "#009e73"
ORANGE = "#e69f00"
RED = "#d55e00"
PINK = "#cc79a7"
INK = "#16232e"
GREY = "#7b8894"

_AXIS = {"gridcolor": "#e4e9ee", "zerolinecolor": "#c3ccd5", "automargin": True}
_TEMPLATE = go.layout.Template(
    layout={
        "colorway": [BLUE, ORANGE, GREEN, RED, PINK, SKY],
        "font": {"family": "system-ui, sans-serif", "size": 13, "color": INK},
        "hovermode": "closest",
        "legend": {"orientation": "h", "x": 0, "y": 0, "yanchor": "bottom", "yref": "container"},
        "margin": {"l": 10, "r": 10, "t": 28, "b": 10},
        "paper_bgcolor": "white",
        "plot_bgcolor": "#f8fafc",
        "xaxis": _AXIS,
        "yaxis": _AXIS,
    }
)


def figure(x_title: str, y_title: str, height_px: int = 360) -> go.Figure:
    return go.Figure(
        layout={
            "template": _TEMPLATE,
            "height": height_px,
            "xaxis_title": x_title,
            "yaxis_title": y_title,
        }
    )


def map_figure(height_px: int = 600) -> go.Figure:
    """East and north axes on which a metre is as long either way."""
    return figure("East (m)", "North (m)", height_px).update_yaxes(scaleanchor="x", scaleratio=1)


def translucent(colour: str, opacity: float = 0.18) -> str:
    red, green, blue = bytes.fromhex(colour.removeprefix("#"))
    return f"rgba({red},{green},{blue},{opacity})"


def literal(text: str) -> str:
    """A user's text, for a figure's names and labels, where plotly would obey tags and links."""
    return escape(text, quote=False)
