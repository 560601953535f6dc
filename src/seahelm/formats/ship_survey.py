"""The deck-box logs that Scripps and WHOI keep when a ship surveys a seismometer."""

import math
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seahelm.core.errors import InputError
from seahelm.core.messages import MAX_RANGE_M, require_within
from seahelm.estimation.survey import SurveyPings
from seahelm.formats import cells
from seahelm.formats.survey import DEFAULT_TARGET, Survey, has_fix
from seahelm.models.ranging import RANGE_PER_TWO_WAY_TIME_MPS

_HEADER_LINES = 100
_MAX_LINE_CHARACTERS = 300
_STATED = {
    "turnaround": re.compile(r"#\s*TAT:(.*)", re.IGNORECASE),
    "lat": re.compile(r"[#\s]*Drop.Point \(?Latitude\)?:(.*)"),
    "lon": re.compile(r"[#\s]*Drop.Point \(?Longitude\)?:(.*)"),
    "depth": re.compile(r"[#\s]*(?:Drop.Point )?Depth \((?:m|meters)\):(.*)"),
}
_TURNAROUND_MS = re.compile(r"(\d{1,4}(?:\.\d+)?)\s*(?:ms|msec)?", re.IGNORECASE)
_STARTS_LIKE_A_PING = re.compile(r"[*\s]*-?\d")


class SurveyLayout(NamedTuple):
    """`ping` captures `struck`, `two_way_ms`, `lat`, `lon`, `time` and perhaps `heading`.

    `target` captures the name. `ignored` are the columns that `ping` passes over.
    """

    name: str
    signature: re.Pattern[str]
    target: re.Pattern[str]
    ping: re.Pattern[str]
    unix_time_s: Callable[[str], float]
    ignored: tuple[str, ...]


SCRIPPS = SurveyLayout(
    "Scripps",
    signature=re.compile(r"Ranging data taken on:|msec\.\s+Lat:"),
    target=re.compile(r"Site:(.*)"),
    ping=re.compile(
        r"(?P<struck>\*?)\s*(?P<two_way_ms>-?\d+(?:\.\d+)?)\s+msec\.\s+"
        r"Lat:(?P<lat>[^NSL]+[NS]|\s*)\s*Lon:(?P<lon>[^EWA]+[EW]|\s*(?=Alt))"
        r"(?:.*Time\(UTC\):\s*(?P<time>[\d:]+))?"
    ),
    unix_time_s=lambda text: datetime.strptime(f"{text}Z", "%Y:%j:%H:%M:%S%z").timestamp(),
    ignored=("Alt",),
)
WHOI = SurveyLayout(
    "WHOI",
    signature=re.compile(r"#\s*(EdgeNmea|Sys date time utc)"),
    target=re.compile(r"#\s*Instrument:(.*)"),
    ping=re.compile(
        r"(?P<struck>\*?)(?P<time>[^,;\t]*)[,;\t][^,;\t]*[,;\t]"
        r" *(?P<two_way_ms>-?\d+(?:\.\d+)?)? *"
        r"(?:$|[,;\t](?P<lat>[^NS]+[NS]|) *[,;\t](?P<lon>[^EW]+[EW]| *(?=[,;\t])))"
        r"(?: *[,;\t][^,;\t]*[,;\t] *(?P<heading>\d+(?:\.\d+)?))?"
    ),
    unix_time_s=lambda text: cells.unix_time_s(text, cells.day_first([text])),
    ignored=("rng m", "GPS time"),
)


class _LoggedPing(NamedTuple):
    """What was not logged is NaN."""

    lat: float
    lon: float
    range_m: float
    time_s: float
    heading_deg: float
    struck: bool


@dataclass
class _HeadedPings:
    """A header and the pings under it. `stated` has the keys of `_STATED`."""

    target: str = DEFAULT_TARGET
    stated: dict[str, float] = field(default_factory=dict)
    pings: list[_LoggedPing] = field(default_factory=list)


def recognise(lines: Sequence[str]) -> SurveyLayout | None:
    head = "".join(lines[:_HEADER_LINES])
    return next((layout for layout in (SCRIPPS, WHOI) if layout.signature.search(head)), None)


def read_ship_survey(path: Path, lines: Sequence[str], layout: SurveyLayout) -> list[Survey]:
    """A survey for each instrument and drop point that a header names, since logs get joined."""
    blocks = [_HeadedPings()]
    for number, whole_line in enumerate(lines, 1):
        line = whole_line[:_MAX_LINE_CHARACTERS].replace('"', "").strip(",; \t\n")
        try:
            if _STARTS_LIKE_A_PING.match(line):
                blocks[-1].pings.append(_ping(line, layout))
            elif named := layout.target.match(line):
                blocks.append(_HeadedPings(named[1].strip() or DEFAULT_TARGET))
            else:
                blocks[-1].stated |= _stated(line)
        except ValueError as error:
            raise InputError(f"{path}, line {number}: {error}") from None
    joined: dict[tuple[str, float | None, float | None], list[_HeadedPings]] = {}
    for block in blocks:
        if block.pings:
            key = block.target, block.stated.get("lat"), block.stated.get("lon")
            joined.setdefault(key, []).append(block)
    return [_survey(same, layout) for same in joined.values()]


def _stated(line: str) -> dict[str, float]:
    """A drop point or depth is only a check, so one that cannot be read is passed over."""
    for key, pattern in _STATED.items():
        if (found := pattern.match(line)) and (text := found[1].strip(",; \t")):
            if key == "turnaround":
                return {key: _turnaround_s(text)}
            with suppress(ValueError):
                if key == "depth":
                    return {key: abs(cells.number(text, {"."}))}
                return {key: cells.degrees(text, "NS" if key == "lat" else "EW")}
    return {}


def _ping(line: str, layout: SurveyLayout) -> _LoggedPing:
    fields = layout.ping.match(line)
    if not fields:
        raise ValueError(f"{line[:40]!r} is not a ping in the {layout.name} layout")
    lat, lon = _angle(fields["lat"], "NS"), _angle(fields["lon"], "EW")
    if has_fix(lat, lon):
        require_within("latitude", lat, -90, 90)
        require_within("longitude", lon, -180, 180)
    range_m = float(fields["two_way_ms"] or 0) / 1000 * RANGE_PER_TWO_WAY_TIME_MPS
    require_within("the range in metres", range_m, -MAX_RANGE_M, MAX_RANGE_M)
    time_s = math.nan
    with suppress(ValueError):  # the fit can do with the pings' order
        time_s = layout.unix_time_s(fields["time"].strip()) if fields["time"] else math.nan
    heading_deg = float(fields.groupdict().get("heading") or math.nan)
    return _LoggedPing(lat, lon, range_m, time_s, heading_deg, bool(fields["struck"]))


def _angle(text: str | None, hemispheres: cells.Hemispheres) -> float:
    if not text or text.isspace():
        return math.nan
    try:
        return cells.degrees(text.strip(), hemispheres)
    except ValueError as error:
        raise ValueError(f"{text.strip()!r} {error}") from None


def _turnaround_s(text: str) -> float:
    milliseconds = _TURNAROUND_MS.fullmatch(text)
    if not milliseconds:
        raise ValueError(f"the turn-around time {text!r} should read like '13 ms'")
    return float(milliseconds[1]) / 1000


def _survey(blocks: Sequence[_HeadedPings], layout: SurveyLayout) -> Survey:
    """From blocks for one deployment. A later header may leave the turn-around unsaid."""
    stated = {key: value for block in reversed(blocks) for key, value in block.stated.items()}
    usual_s = stated.get("turnaround", math.nan)
    lat, lon, range_m, time_s, heading_deg, struck, turnaround_s = np.array(
        [(*ping, each.stated.get("turnaround", usual_s)) for each in blocks for ping in each.pings]
    ).T
    answered, fixed = (range_m > 0) & (struck == 0), has_fix(lat, lon)
    timed = not np.isnan(time_s[answered & fixed]).any()
    pings = SurveyPings(
        lat,
        lon,
        np.zeros(len(lat)),
        range_m,
        time_s if timed else None,
        None if np.isnan(heading_deg).all() else heading_deg,
        turnaround_s=turnaround_s if "turnaround" in stated else None,
    ).take(answered & fixed)
    dropped = abs(stated.get("lat", math.inf)) <= 90 and has_fix(
        stated["lat"], stated.get("lon", math.nan)
    )
    return Survey(
        blocks[0].target,
        pings.take(pings.time_s.argsort(kind="stable")) if timed else pings,
        struck_out=int(struck.sum()),
        skipped=int((answered & ~fixed).sum()),
        drop_point=(stated["lat"], stated["lon"]) if dropped else None,
        header_depth_m=stated.get("depth") or None,
        ignored=layout.ignored,
        assumed=() if timed else ("Pings are in order of time, which could not be read.",),
    )
