"""The deck-box logs that Scripps and WHOI keep when a ship surveys a seismometer."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seahelm.core.errors import InputError
from seahelm.core.messages import MAX_RANGE_M, require_within
from seahelm.estimation.survey import SurveyPings
from seahelm.formats import cells
from seahelm.formats.survey import DEFAULT_TARGET, RANGE_PER_TWO_WAY_TIME_MPS, Survey

_HEADER_LINES = 100
_MAX_LINE_CHARACTERS = 300
_TURNAROUND = re.compile(r"#\s*TAT:(.*)", re.IGNORECASE)
_TURNAROUND_MS = re.compile(r"(\d{1,4}(?:\.\d+)?)\s*(?:ms|msec)?", re.IGNORECASE)
_STARTS_LIKE_A_PING = re.compile(r"[*\s]*-?\d")


class SurveyLayout(NamedTuple):
    """`ping` captures `struck`, `two_way_ms`, `lat` and `lon`; `target` captures the name."""

    name: str
    signature: re.Pattern[str]
    target: re.Pattern[str]
    ping: re.Pattern[str]


SCRIPPS = SurveyLayout(
    "Scripps",
    signature=re.compile(r"Ranging data taken on:|msec\.\s+Lat:"),
    target=re.compile(r"Site:(.*)"),
    ping=re.compile(
        r"(?P<struck>\*?)\s*(?P<two_way_ms>-?\d+(?:\.\d+)?)\s+msec\.\s+"
        r"Lat:(?P<lat>[^NS]+[NS])\s+Lon:(?P<lon>[^EW]+[EW])"
    ),
)
WHOI = SurveyLayout(
    "WHOI",
    signature=re.compile(r"#\s*(EdgeNmea|Sys date time utc)"),
    target=re.compile(r"#\s*Instrument:(.*)"),
    ping=re.compile(
        r"(?P<struck>\*?)(?:[^,;\t]*[,;\t]){2} *(?P<two_way_ms>-?\d+(?:\.\d+)?)? *[,;\t]"
        r"(?P<lat>[^NS]+[NS]) *[,;\t](?P<lon>[^EW]+[EW])"
    ),
)


def recognise(lines: Sequence[str]) -> SurveyLayout | None:
    head = "".join(lines[:_HEADER_LINES])
    return next((layout for layout in (SCRIPPS, WHOI) if layout.signature.search(head)), None)


def read_ship_survey(path: Path, lines: Sequence[str], layout: SurveyLayout) -> list[Survey]:
    """A survey for each instrument that a header names, since logs get joined end to end."""
    target = DEFAULT_TARGET
    rows: dict[str, list[tuple[float, float, float, bool]]] = {}
    turnarounds_s: dict[str, float] = {}
    for number, whole_line in enumerate(lines, 1):
        line = whole_line[:_MAX_LINE_CHARACTERS].replace('"', "").strip(",; \t\n")
        try:
            if _STARTS_LIKE_A_PING.match(line):
                rows.setdefault(target, []).append(_ping(line, layout))
            elif named := layout.target.match(line):
                target = named[1].strip() or DEFAULT_TARGET
            elif (stated := _TURNAROUND.match(line)) and stated[1].strip():
                turnarounds_s[target] = _turnaround_s(stated[1].strip())
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    return [_survey(name, rows[name], turnarounds_s.get(name), layout) for name in rows]


def _ping(line: str, layout: SurveyLayout) -> tuple[float, float, float, bool]:
    """Latitude, longitude, range, and whether the operator struck it out."""
    fields = layout.ping.match(line)
    if not fields:
        raise ValueError(f"{line[:40]!r} is not a ping in the {layout.name} layout")
    lat, lon = _angle(fields["lat"], "NS"), _angle(fields["lon"], "EW")
    require_within("latitude", lat, -90, 90)
    require_within("longitude", lon, -180, 180)
    range_m = float(fields["two_way_ms"] or 0) / 1000 * RANGE_PER_TWO_WAY_TIME_MPS
    require_within("the range in metres", range_m, -MAX_RANGE_M, MAX_RANGE_M)
    return lat, lon, range_m, bool(fields["struck"])


def _angle(text: str, hemispheres: cells.Hemispheres) -> float:
    try:
        return cells.degrees(text.strip(), hemispheres)
    except ValueError as error:
        raise ValueError(f"{text.strip()!r} {error}") from None


def _turnaround_s(text: str) -> float:
    milliseconds = _TURNAROUND_MS.fullmatch(text)
    if not milliseconds:
        raise ValueError(f"the turn-around time {text!r} should read like '13 ms'")
    return float(milliseconds[1]) / 1000


def _survey(
    target: str,
    rows: list[tuple[float, float, float, bool]],
    turnaround_s: float | None,
    layout: SurveyLayout,
) -> Survey:
    lat, lon, range_m, struck = np.array(rows).T
    usable = (range_m > 0) & (struck == 0)
    pings = SurveyPings(lat[usable], lon[usable], np.zeros(usable.sum()), range_m[usable])
    assumed = f"The transducer is at the surface: the {layout.name} layout gives no draught."
    return Survey(target, pings, turnaround_s, int(struck.sum()), assumed=(assumed,))
