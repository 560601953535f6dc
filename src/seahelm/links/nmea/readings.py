"""What each sentence says about the boat's position, its error, and the heading."""

from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TypeAlias

from seahelm.core.messages import MAX_RANGE_M, MAX_SPEED_MPS
from seahelm.links.nmea.sentence import (
    KNOT_MPS,
    Sentence,
    read_number,
    read_place,
    read_sign,
    read_time_of_day_s,
)

SATELLITE_QUALITIES = {"1", "2", "3", "4", "5", "9"}
"""GGA's others are no fix, dead reckoning, manual input and simulation."""
SATELLITE_MODES = {"", "A", "D", "F", "P", "R"}
"""The same, for RMC, GLL and VTG. Before NMEA 2.3 there was no mode."""
OPTIONAL_FIELDS = 4


class Position(NamedTuple):
    talker: str
    time_of_day_s: float
    lat: float
    lon: float


class PositionError(NamedTuple):
    """The larger of the standard deviations north and east."""

    talker: str
    sd_m: float


class NoFix(NamedTuple):
    talker: str


class TrueHeading(NamedTuple):
    heading_deg: float


class MagneticHeading(NamedTuple):
    """Corrected for deviation."""

    heading_deg: float


class CompassVariation(NamedTuple):
    east_deg: float


class ReceiverVariation(NamedTuple):
    east_deg: float


class GroundTrack(NamedTuple):
    course_deg: float
    speed_mps: float


Reading: TypeAlias = (
    Position
    | PositionError
    | NoFix
    | TrueHeading
    | MagneticHeading
    | CompassVariation
    | ReceiverVariation
    | GroundTrack
)


def readings(sentence: Sentence) -> list[Reading]:
    """All that a sentence says, up to the first value that is missing or malformed.

    A variation or an error of zero is what an instrument writes when it has none.
    """
    found: list[Reading] = []
    with suppress(ValueError):
        for reading in _readings(sentence):
            found.append(reading)
    return found


def _readings(sentence: Sentence) -> Iterator[Reading]:
    talker = sentence.talker
    match sentence.kind, *sentence.fields, *[""] * OPTIONAL_FIELDS:
        case "GGA", time, lat, north, lon, east, quality, *_ if quality in SATELLITE_QUALITIES:
            yield Position(talker, read_time_of_day_s(time), *read_place(lat, north, lon, east))
        case "GLL", lat, north, lon, east, time, "A", mode, *_ if mode in SATELLITE_MODES:
            yield Position(talker, read_time_of_day_s(time), *read_place(lat, north, lon, east))
        case "RMC", time, "A", lat, north, lon, east, knots, course, _, offset, side, mode, *_ if (
            mode in SATELLITE_MODES
        ):
            yield Position(talker, read_time_of_day_s(time), *read_place(lat, north, lon, east))
            if variation_deg := _east_deg(offset, side):
                yield ReceiverVariation(variation_deg)
            yield _ground_track(course, knots)
        case "GGA" | "GLL" | "RMC", *_:
            yield NoFix(talker)
        case ("GST", _, _, _, _, _, north, east, *_) | ("GBS", _, north, east, *_):
            if sd_m := max(read_number(each, 0, MAX_RANGE_M) for each in (north, east)):
                yield PositionError(talker, sd_m)
        case "VTG", course, "T", _, _, knots, "N", _, _, mode, *_ if mode in SATELLITE_MODES:
            yield _ground_track(course, knots)
        case ("HDT", heading, "T", *_) | ("THS", heading, "A", *_):
            yield TrueHeading(_compass_deg(heading))
        case "HDM", heading, "M", *_:
            yield MagneticHeading(_compass_deg(heading))
        case "HDG", heading, deviation, deviation_side, variation, variation_side, *_:
            yield MagneticHeading(_compass_deg(heading) + _east_deg(deviation, deviation_side))
            if variation_deg := _east_deg(variation, variation_side):
                yield CompassVariation(variation_deg)


def _ground_track(course: str, knots: str) -> GroundTrack:
    speed_mps = read_number(knots, 0, int(MAX_SPEED_MPS / KNOT_MPS)) * KNOT_MPS
    return GroundTrack(_compass_deg(course), speed_mps)


def _compass_deg(field: str) -> float:
    return read_number(field, 0, 360)


def _east_deg(size: str, side: str) -> float:
    """Zero for an empty field. A zero need not have a side."""
    size_deg = read_number(size or "0", 0, 180)
    return size_deg and size_deg * read_sign(side, "E", "W")
