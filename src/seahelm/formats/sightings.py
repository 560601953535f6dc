"""Sightings of debris, from CSV or GeoJSON points."""

import math
from pathlib import Path

import numpy as np
from msgspec.structs import replace

from seahelm.core.arrays import Array
from seahelm.core.errors import InputError
from seahelm.core.geodesy import apart_m
from seahelm.formats.columns import Columns, Spellings, is_blank
from seahelm.formats.point_table import read_point_table
from seahelm.formats.sighting_times import TIME_SPELLINGS, parse_time, sighting_times
from seahelm.formats.table import POSITION_SPELLINGS, CsvTable
from seahelm.formats.text import read_lines
from seahelm.models.debris import MAX_PIECES, Piece

__all__ = ["parse_time", "read_sightings"]

MAX_SIGHTINGS = 10 * MAX_PIECES

_LARGEST = 1e12
_SAME_PLACE_M, _FASTEST_DRIFT_MPS = 50.0, 5.0
_KG_PER_UNIT = {"mass_kg": 1.0, "mass_g": 0.001, "mass_lb": 0.453_592_37}
_SPELLINGS: Spellings = {
    "lat": [*POSITION_SPELLINGS["lat"], "decimal latitude?", "latitude n?", "lat n?", "y?"],
    "lon": [*POSITION_SPELLINGS["lon"], "decimal longitude?", "longitude e?", "lon e?", "x?"],
    "id": ["piece id?", "debris id?", "item id?", "sighting id?", "object id?", "fid?"],
    "name": ["label?"],
    "value": ["worth?", "score?", "value usd?", "value eur?", "value points?"],
    "mass_kg": [
        *["weight kg?", "mid weight kg?", "estimated mass kg?", "estimated weight kg?"],
        *["est mass kg?", "est weight kg?", "kg?", "mass?", "weight?"],
    ],
    "mass_g": ["weight g?"],
    "mass_lb": ["mass lbs?", "weight lb?", "weight lbs?"],
    **TIME_SPELLINGS,
}


def read_sightings(path: Path, row_prefix: str = "") -> list[Piece]:
    """One piece for each id, where it was last seen. A row with no id gets its number, prefixed."""
    try:
        lines = read_lines(path)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    opening = next((line.lstrip() for line in lines if line.strip()), "")
    if opening.startswith("{") or path.suffix.lower() in (".geojson", ".json"):
        table = read_point_table(path, _SPELLINGS, MAX_SIGHTINGS)
    else:
        table = CsvTable(path, lines, _SPELLINGS, required=["lat", "lon"])
    if not 0 < len(table) <= MAX_SIGHTINGS:
        cause = f"at most {MAX_SIGHTINGS:,} sightings fit" if len(table) else "no sightings follow"
        raise table.error(table.header_line, cause)
    pieces = _last_seen(table, _pieces(table, row_prefix))
    if len(pieces) > MAX_PIECES:
        raise InputError(f"{path}: a file may hold at most {MAX_PIECES:,} pieces; split it by area")
    return pieces


def _pieces(table: Columns, row_prefix: str) -> list[Piece]:
    """A value that is not given is NaN, until an earlier sighting has had its say."""
    lats, lons = table.latitudes(), table.longitudes()
    table.require("lat", np.isnan(lats))
    table.require("lon", np.isnan(lons))
    mass_kg = np.full(len(table), np.nan)
    for name, unit_kg in _KG_PER_UNIT.items():
        mass_kg = np.where(np.isnan(mass_kg), unit_kg * _amounts(table, name), mass_kg)
    columns = [lats, np.where(lons > 180, lons - 360, lons), _amounts(table, "value"), mass_kg]
    ids = _ids(table, row_prefix)
    rows = zip(ids, np.transpose(columns).tolist(), sighting_times(table), strict=True)
    return [
        Piece(name, lat, lon, value, None if math.isnan(kg) else kg, time)
        for name, (lat, lon, value, kg), time in rows
    ]


def _amounts(table: Columns, name: str) -> Array:
    if name in table:
        return table.numbers(name, 0, _LARGEST, unit=name.partition("_")[2])
    for heading in table.unread_headings:
        if heading.lower().startswith(name):
            raise table.error(
                table.header_line, f"name the column {heading[:40]!r} {name}, or remove it"
            )
    return np.full(len(table), np.nan)


def _ids(table: Columns, row_prefix: str) -> list[str]:
    """Names serve only if they all differ: two rows that say "bottle" are two bottles."""
    ids = table.labels("id") if "id" in table else []
    if not any(ids):
        names = table.labels("name") if "name" in table else []
        ids = names if len(set(names)) == len(table) else [""] * len(table)
    taken = set(ids)
    for row in [row for row, given in enumerate(ids) if is_blank(given)]:
        ids[row] = f"{row_prefix}{row + 1}"
        while ids[row] in taken:
            ids[row] += "'"
    return ids


def _last_seen(table: Columns, sightings: list[Piece]) -> list[Piece]:
    def when(row: int) -> float:
        time = sightings[row].time
        return math.inf if time is None else time  # with no time, it is there at departure

    pieces = {piece.id: piece for piece in sightings}  # which keeps the order of the file
    latest: dict[str, int] = {}
    for row in sorted(range(len(sightings)), key=when):
        piece = sightings[row]
        if piece.id in latest:
            before, then = pieces[piece.id], when(latest[piece.id])
            elapsed_s = 0.0 if then == when(row) else when(row) - then
            moved_m = apart_m((before.lat, before.lon), (piece.lat, piece.lon))
            if moved_m > _SAME_PLACE_M + _FASTEST_DRIFT_MPS * elapsed_s:
                raise table.error(
                    table.places[row],
                    f"id {piece.id[:40]!r} is also {moved_m:,.0f} m away, further than it could "
                    "drift between the sightings; give each piece its own id",
                )
            value = before.value if math.isnan(piece.value) else piece.value
            mass_kg = before.mass_kg if piece.mass_kg is None else piece.mass_kg
            piece = replace(piece, value=value, mass_kg=mass_kg)
        pieces[piece.id], latest[piece.id] = piece, row
    return [
        replace(each, value=1.0) if math.isnan(each.value) else each for each in pieces.values()
    ]
