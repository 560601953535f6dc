"""A collecting run: the boats' tracks, the pick-ups, and the pieces that are left."""

from collections.abc import Iterator

from shapely.geometry import mapping

from seahelm.formats.antimeridian import cut_polygon, wrap_lon
from seahelm.formats.utc import utc
from seahelm.report.exports import _geojson, _gpx
from seahelm.report.exports._csv import number_cell, text_cell
from seahelm.report.exports._geojson import Json, feature, point
from seahelm.runtime.fleet_history import FleetHistory
from seahelm.runtime.ledger import PieceRecord

TRACKS_MARK = "time,boat,lat,lon,battery,spare_s"
PICKUPS_MARK = "time,boat,lat,lon,id,value,mass_kg,outcome"
LEFT_MARK = "time,lat,lon,id,value,mass_kg,fate"
"""The id is not first, where one that starts with # would make its row a comment."""

_DECIMALS = 7


def geojson(history: FleetHistory) -> Iterator[str]:
    return _geojson.collection(_features(history))


def _features(history: FleetHistory) -> Iterator[Json]:
    chart = history.header.chart
    for kind, polygons in {"fence": chart.fence, "keep-out": chart.keep_out}.items():
        yield from (feature(kind, mapping(cut_polygon(polygon))) for polygon in polygons)
    for name, voyage in history.voyages.items():
        yield from _geojson.track_features("track", voyage.track, boat=int(name))
    for each in history.ledger.attempts:
        yield feature(
            "pick-up",
            point(each.fix.lat, each.fix.lon),
            time=str(utc(each.fix.time)),
            boat=int(each.boat),
            outcome=each.outcome,
            **_about(each.piece),
        )
    for piece, time in _left(history):
        place = point(piece.lat, piece.lon)
        yield feature("left", place, time=time, fate=piece.fate, **_about(piece))


def _about(piece: PieceRecord) -> dict[str, object]:
    return {"id": piece.id, "value": piece.value, "mass_kg": piece.mass_kg}


def gpx(history: FleetHistory) -> Iterator[str]:
    """A waypoint for each pick-up and for each piece left, which their types tell apart."""
    yield _gpx.OPENING
    for each in history.ledger.attempts:
        place, time = _gpx.place(each.fix.lat, each.fix.lon), str(utc(each.fix.time))
        yield _waypoint("pick-up", place, time, each.piece, f"{each.outcome}, boat {each.boat}")
    for piece, time in _left(history):
        yield _waypoint("left", _gpx.place(piece.lat, piece.lon), time, piece, piece.fate)
    for name, voyage in history.voyages.items():
        yield from _gpx.track_lines(f"Boat {name}", voyage.track)
    yield "</gpx>\n"


def _waypoint(kind: str, place: str, time: str, piece: PieceRecord, remark: str) -> str:
    return (
        f"<wpt {place}><time>{time}</time><name>{_gpx.literal(piece.id)}</name>"
        f"<desc>Worth {piece.value:g}, {remark}</desc><type>{kind}</type></wpt>\n"
    )


def tracks_csv(history: FleetHistory) -> Iterator[str]:
    yield _row(TRACKS_MARK)
    for name, (track, batteries, spares_s, _) in history.voyages.items():
        columns = (utc(track.time_s), track.lat, wrap_lon(track.lon), batteries, spares_s)
        for time, lat, lon, battery, spare_s in zip(*(c.tolist() for c in columns), strict=True):
            gauges = number_cell(battery, 3), number_cell(spare_s, 0)
            yield _row(time, name, _place_cells(lat, lon), *gauges)


def pickups_csv(history: FleetHistory) -> Iterator[str]:
    yield _row(PICKUPS_MARK)
    for each in history.ledger.attempts:
        time, place = str(utc(each.fix.time)), _place_cells(each.fix.lat, wrap_lon(each.fix.lon))
        yield _row(time, each.boat, place, _piece_cells(each.piece), each.outcome)


def left_csv(history: FleetHistory) -> Iterator[str]:
    """It reads back as sightings."""
    yield _row(LEFT_MARK)
    for piece, time in _left(history):
        place = _place_cells(piece.lat, wrap_lon(piece.lon))
        yield _row(time, place, _piece_cells(piece), piece.fate)


def _left(history: FleetHistory) -> Iterator[tuple[PieceRecord, str]]:
    """Their times are by the forecast's clock, on which the next plan drifts them further."""
    for piece in history.ledger.left():
        yield piece, str(utc(history.header.settings.start + piece.clock_s))


def _place_cells(lat: float, lon: float) -> str:
    return f"{lat:.{_DECIMALS}f},{lon:.{_DECIMALS}f}"


def _piece_cells(piece: PieceRecord) -> str:
    mass_kg = "" if piece.mass_kg is None else f"{piece.mass_kg:.12g}"
    return f"{text_cell(piece.id)},{piece.value:.12g},{mass_kg}"


def _row(*cells: str) -> str:
    return ",".join(cells) + "\r\n"
