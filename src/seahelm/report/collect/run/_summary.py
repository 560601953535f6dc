"""The top of the page: what was collected, and anything that went wrong."""

from collections.abc import Iterator

import numpy as np
import shapely

from seahelm.core.chart import Chart
from seahelm.core.geodesy import apart_m
from seahelm.core.water import open_water
from seahelm.report.page import Fact, Facts, Note
from seahelm.report.wording import duration, metres
from seahelm.runtime.fleet_history import FleetHistory, Voyage
from seahelm.runtime.ledger import Haul

MAX_DECLINES = 5


def headline(history: FleetHistory) -> Facts:
    ledger, settings = history.ledger, history.header.settings
    taken, known = Haul.of(ledger.taken()), Haul.of(list(ledger.pieces.values()))
    finished = sum(boat.state == "done" for boat in ledger.boats.values())
    facts = [
        Fact("Value", f"{taken.value:,.6g}", f"of {known.value:,.6g} sighted"),
        Fact("Pieces", f"{taken.pieces:,}", f"of {known.pieces:,} sighted"),
        Fact("Boats finished", f"{finished} of {settings.boats}"),
        Fact("Duration", duration(ledger.clock_s)),
    ]
    readings = [each for each in map(least_battery, history.voyages.values()) if each is not None]
    if readings:
        facts.append(
            Fact("Least battery", f"{min(readings):.0%}", f"reserve {settings.reserve:.0%}")
        )
    return Facts(facts)


def least_battery(voyage: Voyage) -> float | None:
    readings = voyage.battery[np.isfinite(voyage.battery)]
    return float(readings.min()) if readings.size else None


def warnings(history: FleetHistory) -> list[Note]:
    texts = [*_unfinished(history), *_breaches(history), *_doubts(history)]
    return [Note(text, warning=True) for text in texts]


def _unfinished(history: FleetHistory) -> Iterator[str]:
    for name, boat in history.ledger.boats.items():
        if boat.fix is None:
            yield f"Boat {name} was never heard from."
        elif boat.state != "done":
            place, why = (boat.fix.lat, boat.fix.lon), f" ({boat.reason})" * bool(boat.reason)
            yield (
                f"Boat {name} has not finished. It was last {boat.state}{why} at {place[0]:.6f}, "
                f"{place[1]:.6f}, {metres(apart_m(place, history.header.settings.home))} from home."
            )


def _breaches(history: FleetHistory) -> Iterator[str]:
    chart, settings = history.header.chart, history.header.settings
    frame = settings.frame()
    allowed = open_water(Chart(fence=chart.fence, keep_out=chart.keep_out), frame)
    for name, voyage in history.voyages.items():
        if (least := least_battery(voyage)) is not None and least < settings.reserve:
            yield f"Boat {name} ran its battery down to {least:.1%}, which is into the reserve."
        track = voyage.track
        if outside := np.sum(
            ~shapely.intersects_xy(allowed, *frame.to_local(track.lat, track.lon))
        ):
            yield (
                f"Boat {name} was outside the fence or in a keep-out zone at {outside:,} of its "
                f"{track.lat.size:,} positions."
            )


def _doubts(history: FleetHistory) -> Iterator[str]:
    ledger = history.ledger
    for elapsed_s, cause in history.declines[-MAX_DECLINES:]:
        yield f"Declined at {duration(elapsed_s)}: {cause}"
    if unconfirmed := sum(piece.fate == "unconfirmed" for piece in ledger.taken()):
        yield f"Pieces counted as collected, though no boat confirmed them: {unconfirmed:,}."
    if ledger.unmatched:
        yield f"Sightings with no id since the last plan, and so not shown: {ledger.unmatched:,}."
    if ledger.refused:
        yield f"Events refused, and left out of everything shown here: {ledger.refused:,}."
