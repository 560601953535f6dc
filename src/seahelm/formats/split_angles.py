"""Latitudes and longitudes whose minutes, seconds or hemisphere have columns of their own."""

import numpy as np

from seahelm.core.arrays import Array
from seahelm.formats.cells import Hemispheres
from seahelm.formats.columns import Columns, Spellings, is_blank
from seahelm.formats.table import POSITION_SPELLINGS

_STEMS = {"lat": ["lat", "latitude"], "lon": ["lon", "long", "longitude"]}
_HEMISPHERES: dict[str, Hemispheres] = {"lat": "NS", "lon": "EW"}
_SIDES = {"N": "north", "S": "south", "E": "east", "W": "west"}
_PARTS = {
    "min": ["min", "mins", "minutes", "decimal minutes"],
    "sec": ["sec", "secs", "seconds"],
    "hemisphere": ["hem", "hemi", "hemisphere", "dir", "direction", "ref"],
}


def _sided(axis: str, letter: str) -> list[str]:
    """Headings that state the hemisphere, such as `Lon (deg W)`."""
    sides = (letter, _SIDES[letter])
    return [
        f"{stem} {deg} {side}" for stem in _STEMS[axis] for deg in ("", "deg") for side in sides
    ]


ANGLE_SPELLINGS: Spellings = {
    **{
        axis: [*POSITION_SPELLINGS[axis], *_sided(axis, letters[0]), *_sided(axis, letters[1])]
        for axis, letters in _HEMISPHERES.items()
    },
    **{
        f"{axis}_{part}": [
            *(f"{stem} {word}" for stem in _STEMS[axis] for word in words),
            *([letters, f"{axis} {letters}"] if part == "hemisphere" else []),
        ]
        for axis, letters in _HEMISPHERES.items()
        for part, words in _PARTS.items()
    },
}


def read_positions(table: Columns) -> tuple[Array, Array]:
    """Latitudes and longitudes, with NaN where a row lacks any part of one."""
    for axis in _STEMS:
        _adopt_neighbours(table, axis)
    if "lat_hemisphere" in table and "lon_hemisphere" in table and _is_nmea(table):
        return _signed(table, "lat", _nmea(table, "lat")), _signed(
            table, "lon", _nmea(table, "lon")
        )
    lat, lon = table.latitudes(), table.longitudes()
    return _signed(table, "lat", _whole(table, "lat", lat)), _signed(
        table, "lon", _whole(table, "lon", lon)
    )


def _adopt_neighbours(table: Columns, axis: str) -> None:
    """What follows the degrees may be headed just `min`, or anything at all if it is N or S."""
    before = axis
    for part, words in _PARTS.items():
        name = f"{axis}_{part}"
        if name not in table and (after := table.unread_after(before)):
            heading, texts = after
            sides = {_side(text) for text in texts if not is_blank(text)}
            lettered = part == "hemisphere" and sides and sides <= set(_HEMISPHERES[axis])
            if lettered or (part != "hemisphere" and heading.lower() in words):
                table.read_after(before, name)
        before = name if name in table else before


def _whole(table: Columns, axis: str, angle_deg: Array) -> Array:
    for part, per_degree in (("min", 60), ("sec", 3600)):
        if (name := f"{axis}_{part}") in table:
            if (fractional := abs(angle_deg * per_degree / 60 % 1 - 0.5) < 0.499999).any():
                cause = f"{name} adds to an angle that already has a fraction; remove one"
                raise table.error(table.places[fractional.argmax()], cause)
            angle_deg = np.copysign(
                abs(angle_deg) + table.numbers(name, 0, 60) / per_degree, angle_deg
            )
    return angle_deg


def _is_nmea(table: Columns) -> bool:
    """Whether angles are written as 4807.038, which is degrees and then minutes."""
    wholes = [text.partition(".")[0] for axis in _STEMS for text in table.texts(axis)]
    return sum(len(whole) >= 4 and whole.isdecimal() for whole in wholes) > len(wholes) / 4


def _nmea(table: Columns, axis: str) -> Array:
    degrees, minutes = np.divmod(table.numbers(axis, 0, 9000 if axis == "lat" else 18000), 100)
    if (minutes >= 60).any():
        raise table.error(table.places[(minutes >= 60).argmax()], f"{axis} has 60 minutes or more")
    return degrees + minutes / 60


def _signed(table: Columns, axis: str, angle_deg: Array) -> Array:
    positive, negative = _HEMISPHERES[axis]
    if (name := f"{axis}_hemisphere") not in table:
        stated = table.is_headed(axis, _sided(axis, negative))
        return -abs(angle_deg) if stated and not (angle_deg < 0).any() else angle_deg
    signs = []
    for place, text, angle in zip(table.places, table.texts(name), angle_deg, strict=True):
        sign = np.nan if is_blank(text) else {positive: 1, negative: -1}.get(_side(text))
        if sign is None:
            raise table.error(place, f"{name} {text[:40]!r} should be {positive} or {negative}")
        if sign > 0 > angle:
            raise table.error(place, f"{axis} is negative, and yet {name} is {positive}")
        signs.append(sign)
    return np.array(signs) * abs(angle_deg)


def _side(text: str) -> str:
    return text[0].upper() if text.lower() in _SIDES.values() else text.upper()
