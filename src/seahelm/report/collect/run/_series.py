"""Battery, spare time and value against time."""

from collections.abc import Callable
from itertools import cycle

import numpy as np
import plotly.graph_objects as go

from seahelm.core.arrays import Scalar
from seahelm.report import look
from seahelm.report.collect.film import BOAT_COLOURS
from seahelm.report.page import Block, Note, Plot
from seahelm.report.thinning import keeping_peaks
from seahelm.runtime.fleet_history import FleetHistory, Voyage
from seahelm.runtime.ledger import PieceRecord

_HEIGHT_PX = 300
_HOUR_S = 3_600
_LIMIT = {"color": look.RED, "width": 1, "dash": "dash"}


def battery(history: FleetHistory) -> list[Block]:
    blocks: list[Block] = []
    charge = _by_boat(history, "Battery (%)", lambda voyage: 100 * voyage.battery)
    if charge.data:
        charge.add_hline(100 * history.header.settings.reserve, line=_LIMIT)
        charge.update_yaxes(range=[0, 102])
        blocks.append(Plot(charge, "As each boat reported it. The dashed line is the reserve."))
    else:
        blocks.append(Note("No boat reported its battery."))
    spare = _by_boat(history, "Spare time (min)", lambda voyage: voyage.spare_s / 60)
    if spare.data:
        caption = "Battery beyond the way home and the reserve. A boat turns home as it runs out."
        blocks.append(Plot(spare.add_hline(0, line=_LIMIT), caption))
    return blocks


def value(history: FleetHistory) -> list[Block]:
    taken = sorted(history.ledger.taken(), key=lambda piece: piece.clock_s)
    if not taken:
        return []
    figure = _figure(history, "Value collected")

    def add(name: str, pieces: list[PieceRecord], **line: object) -> None:
        clock_s = np.array([0, *(piece.clock_s for piece in pieces), history.ledger.clock_s])
        worth = np.cumsum([0, *(piece.value for piece in pieces), 0])
        line["shape"] = "hv"
        figure.add_scatter(name=name, x=clock_s / _HOUR_S, y=worth, mode="lines", line=line)

    for name, colour in zip(history.voyages, cycle(BOAT_COLOURS)):
        own = [piece for piece in taken if piece.last_try and piece.last_try.boat == name]
        add(f"Boat {name}", own, color=colour)
    if len(history.voyages) > 1:
        add("Fleet", taken, color=look.ORANGE, width=3)
    return [Plot(figure)]


def _by_boat(history: FleetHistory, title: str, gauge: Callable[[Voyage], Scalar]) -> go.Figure:
    figure = _figure(history, title)
    for (name, voyage), colour in zip(history.voyages.items(), cycle(BOAT_COLOURS)):
        values = gauge(voyage)
        if np.isfinite(values).any():
            drawn = keeping_peaks(values)
            hours = voyage.track.elapsed_s[drawn] / _HOUR_S
            figure.add_scatter(
                name=f"Boat {name}", x=hours, y=values[drawn], mode="lines", line_color=colour
            )
    return figure


def _figure(history: FleetHistory, title: str) -> go.Figure:
    figure = look.figure("Hours from departure", title, _HEIGHT_PX).update_layout(showlegend=True)
    length_h = max(history.ledger.clock_s, 1) / _HOUR_S
    return figure.update_xaxes(range=[-0.01 * length_h, 1.01 * length_h])
