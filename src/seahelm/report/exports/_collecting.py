"""A collecting run's exports: the boats' tracks, the pick-ups, and the pieces that are left."""

from collections.abc import Iterator
from itertools import repeat, starmap
from typing import NamedTuple

import numpy as np

from seahelm.formats.antimeridian import wrap_lon
from seahelm.formats.utc import utc
from seahelm.report.exports import _csv, _gpx
from seahelm.report.exports._geojson import Json, feature, point, track_features
from seahelm.runtime.reducer.debris import DebrisLayer, PieceRecord
from seahelm.runtime.reducer.history import RunHistory

_DECIMALS = 7


class _PiecePlace(NamedTuple):
    """A pick-up, with its boat and outcome, or a piece that is left, with its fate."""

    time: str
    lat: float
    lon: float
    piece: PieceRecord
    result: str
    boat: str = ""

    @property
    def kind(self) -> str:
        return "pick-up" if self.boat else "withdrawn" if self.result == "withdrawn" else "left"

    def cells(self) -> list[str]:
        piece = self.piece
        place = [f"{self.lat:.{_DECIMALS}f}", f"{wrap_lon(self.lon):.{_DECIMALS}f}"]
        amounts = ["" if each is None else f"{each:.12g}" for each in (piece.value, piece.mass_kg)]
        return [*place, _csv.text_cell(piece.id), *amounts, self.result]


def _pickups(layer: DebrisLayer) -> Iterator[_PiecePlace]:
    for each in layer.pickups:
        time, fix = str(utc(each.fix.time)), each.fix
        yield _PiecePlace(time, fix.lat, fix.lon, each.piece, each.outcome, each.boat)


def _left(layer: DebrisLayer) -> Iterator[_PiecePlace]:
    """Their times are by the forecast's clock, on which the next plan drifts them further."""
    for piece in layer.left():
        time = str(utc(layer.settings.start + piece.clock_s))
        yield _PiecePlace(time, piece.lat, piece.lon, piece, piece.fate)


def features(history: RunHistory, layer: DebrisLayer) -> Iterator[Json]:
    for name, log in history.logs.items():
        yield from track_features("track", log.track.rows, boat=int(name))
    for each in (*_pickups(layer), *_left(layer)):
        time, lat, lon, piece, result, boat = each
        about: dict[str, object] = {"fate": result}
        if boat:
            about = {"boat": int(boat), "outcome": result}
        about |= {"id": piece.id, "value": piece.value, "mass_kg": piece.mass_kg}
        yield feature(each.kind, point(lat, lon), time=time, **about)


def gpx_elements(history: RunHistory, layer: DebrisLayer) -> Iterator[str]:
    for each in (*_pickups(layer), *_left(layer)):
        time, lat, lon, piece, result, boat = each
        words = f"Worth {piece.value:g}, {result}" + (f", boat {boat}" if boat else "")
        yield _gpx.point("wpt", lat, lon, time=time, name=piece.id, desc=words, type=each.kind)
    for name, log in history.logs.items():
        yield from _gpx.track(f"Boat {name}", log.track.rows)


def csv_files(history: RunHistory, layer: DebrisLayer) -> dict[str, Iterator[str]]:
    """left.csv reads back as sightings. An id that came first and began with # would hide a row."""
    left = ([each.time, *each.cells()] for each in _left(layer) if each.kind == "left")
    pickups = ([each.time, each.boat, *each.cells()] for each in _pickups(layer))
    return {
        "left.csv": _csv.lines("time,lat,lon,id,value,mass_kg,fate", left),
        "pickups.csv": _csv.lines("time,boat,lat,lon,id,value,mass_kg,outcome", pickups),
        "tracks.csv": _tracks_csv(history),
    }


def _tracks_csv(history: RunHistory) -> Iterator[str]:
    """A battery that was counted has a column of its own, where nobody takes it for a gauge's."""
    any_counted = any(log.track.rows.counted.any() for log in history.logs.values())
    yield _csv.line(["time,boat,lat,lon,battery,spare_s", *["counted_battery"] * any_counted])
    for name, log in history.logs.items():
        track = log.track.rows
        measured, counted = (np.where(track.counted == n, track.battery, np.nan) for n in (0, 1))
        numbers = [(track.lat, _DECIMALS), (wrap_lon(track.lon), _DECIMALS), (measured, 3)]
        numbers += [(track.spare_s, 0), *[(counted, 3)] * any_counted]
        cells = starmap(_csv.number_cells, numbers)
        yield from map(_csv.line, zip(utc(track.time_s), repeat(name), *cells, strict=False))
