"""A collecting run's exports: the boats' tracks, the pick-ups, and the pieces that are left."""

from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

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
    for time, lat, lon, piece, result, boat in (*_pickups(layer), *_left(layer)):
        about: dict[str, object] = {"fate": result}
        if boat:
            about = {"boat": int(boat), "outcome": result}
        about |= {"id": piece.id, "value": piece.value, "mass_kg": piece.mass_kg}
        yield feature("pick-up" if boat else "left", point(lat, lon), time=time, **about)


def gpx_elements(history: RunHistory, layer: DebrisLayer) -> Iterator[str]:
    for time, lat, lon, piece, result, boat in (*_pickups(layer), *_left(layer)):
        words = f"Worth {piece.value:g}, {result}" + (f", boat {boat}" if boat else "")
        kind = "pick-up" if boat else "left"
        yield _gpx.point("wpt", lat, lon, time=time, name=piece.id, desc=words, type=kind)
    for name, log in history.logs.items():
        yield from _gpx.track(f"Boat {name}", log.track.rows)


def csv_files(history: RunHistory, layer: DebrisLayer) -> dict[str, Iterator[str]]:
    """left.csv reads back as sightings. An id that came first and began with # would hide a row."""
    left = ([each.time, *each.cells()] for each in _left(layer))
    pickups = ([each.time, each.boat, *each.cells()] for each in _pickups(layer))
    return {
        "left.csv": _csv.lines("time,lat,lon,id,value,mass_kg,fate", left),
        "pickups.csv": _csv.lines("time,boat,lat,lon,id,value,mass_kg,outcome", pickups),
        "tracks.csv": _csv.lines("time,boat,lat,lon,battery,spare_s", _track_rows(history)),
    }


def _track_rows(history: RunHistory) -> Iterator[tuple[str, ...]]:
    for name, log in history.logs.items():
        track = log.track.rows
        place = [_csv.number_cells(each, _DECIMALS) for each in (track.lat, wrap_lon(track.lon))]
        gauges = _csv.number_cells(track.battery, 3), _csv.number_cells(track.spare_s, 0)
        yield from zip(utc(track.time_s), repeat(name), *place, *gauges, strict=False)
