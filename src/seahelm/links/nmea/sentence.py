"""The framing of NMEA 0183, and the forms that its fields take."""

import re
from functools import reduce
from operator import xor
from typing import NamedTuple

NAUTICAL_MILE_M = 1852.0
KNOT_MPS = NAUTICAL_MILE_M / 3600
DAY_S = 86_400

_SENTENCE = re.compile(r"([A-Z0-9]{5},[ -)+-~]*)\*([0-9A-Fa-f]{2}) *")
_DECIMAL = re.compile(r"[+-]?(\d{1,9}(\.\d{0,15})?|\.\d{1,15})")
_DEGREES_AND_MINUTES = re.compile(r"(\d{1,3})([0-5]\d(?:\.\d{0,15})?)")
_TIME_OF_DAY = re.compile(r"([01]\d|2[0-3])([0-5]\d)((?:[0-5]\d|60)(?:\.\d{0,9})?)")


class Sentence(NamedTuple):
    talker: str
    kind: str
    fields: list[str]


def parse(line: str) -> Sentence | None:
    """The sentence that ends a line, if its checksum is there and right.

    Noise or a tag block may come before it.
    """
    _, dollar, rest = line.rpartition("$")
    framed = _SENTENCE.fullmatch(rest)
    if not dollar or not framed or _checksum(framed[1]) != int(framed[2], 16):
        return None
    address, *fields = framed[1].split(",")
    return Sentence(address[:2], address[2:], fields)


def frame(body: str) -> bytes:
    return f"${body}*{_checksum(body):02X}\r\n".encode("ascii")


def read_number(field: str, lowest: float, highest: float) -> float:
    """Like the other readers, raises `ValueError` for a field that is empty or out of range."""
    if not (_DECIMAL.fullmatch(field) and lowest <= float(field) <= highest):
        raise ValueError(f"{field!r} is not a number from {lowest:g} to {highest:g}")
    return float(field)


def read_sign(field: str, positive: str, negative: str) -> int:
    if field not in (positive, negative):
        raise ValueError(f"{field!r} is neither {positive} nor {negative}")
    return 1 if field == positive else -1


def read_place(lat: str, north_south: str, lon: str, east_west: str) -> tuple[float, float]:
    return (
        _read_angle(lat, 90) * read_sign(north_south, "N", "S"),
        _read_angle(lon, 180) * read_sign(east_west, "E", "W"),
    )


def read_time_of_day_s(field: str) -> float:
    if not (time := _TIME_OF_DAY.fullmatch(field)):
        raise ValueError(f"{field!r} is not a time of day")
    return int(time[1]) * 3600 + int(time[2]) * 60 + float(time[3])


def write_place(lat: float, lon: float, decimals: int = 4) -> str:
    """Four fields. Four decimals of a minute are 0.2 m."""
    return f"{_write_angle(lat, 2, decimals, 'NS')},{_write_angle(lon, 3, decimals, 'EW')}"


def write_bearing(bearing_deg: float) -> str:
    return f"{round(bearing_deg % 360, 1) % 360:.1f}"


def write_time_of_day(time_s: float) -> str:
    minutes, hundredths = divmod(round(time_s * 100) % (DAY_S * 100), 6000)
    return f"{minutes // 60:02d}{minutes % 60:02d}{hundredths / 100:05.2f}"


def _checksum(body: str) -> int:
    return reduce(xor, body.encode("ascii"), 0)


def _read_angle(field: str, highest_deg: float) -> float:
    parts = _DEGREES_AND_MINUTES.fullmatch(field)
    if not parts or (angle_deg := int(parts[1]) + float(parts[2]) / 60) > highest_deg:
        raise ValueError(f"{field!r} is not degrees and minutes up to {highest_deg:g}")
    return angle_deg


def _write_angle(angle_deg: float, digits: int, decimals: int, hemispheres: str) -> str:
    # Rounding comes first, or 59.99999 minutes would be written as 60.
    degrees, minutes = divmod(round(abs(angle_deg) * 60, decimals), 60)
    hemisphere = hemispheres[int(angle_deg < 0)]
    return f"{degrees:0{digits}.0f}{minutes:0{decimals + 3}.{decimals}f},{hemisphere}"
