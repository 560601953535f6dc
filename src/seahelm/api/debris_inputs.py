"""The sightings, chart, currents and wind that a plan and a collecting run both start from."""

import time
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

from msgspec.structs import asdict

from seahelm.api.flags import Flags, SeaFlags, SiteFlags, read_group
from seahelm.core.chart import Chart
from seahelm.core.errors import InputError
from seahelm.core.extras import require_extra
from seahelm.core.geodesy import apart_m
from seahelm.formats.currents import read_sea
from seahelm.formats.sightings import read_sightings
from seahelm.models.debris import Piece
from seahelm.models.sea import Sea
from seahelm.planning.settings import CollectSettings
from seahelm.report.wording import duration, instant

MAX_AGE_S = 48 * 3_600.0
MAX_AHEAD_S = 3_600.0
"""How far from now a sighting may be, for now to be a believable departure."""
BRISK_DRIFT_MPS = 1.0

Stated = TypeVar("Stated", bound=CollectSettings)


class DebrisInputs(NamedTuple, Generic[Stated]):
    """`notes` are sentences about what was assumed of the inputs."""

    settings: Stated
    chart: Chart
    sea: Sea
    pieces: list[Piece]
    notes: list[str]


def now() -> float:
    """The usual departure."""
    return float(round(time.time()))


def read_inputs(debris: Path, settings: Stated, flags: Flags) -> DebrisInputs[Stated]:
    flow = read_group(SeaFlags, flags)
    if from_files := bool(flow.currents or flow.winds):
        require_extra("currents")
    pieces, chart = read_sightings(debris), read_group(SiteFlags, flags).chart()
    times = [piece.time for piece in pieces if piece.time is not None]
    drifts = from_files or any(flow.current or ()) or any(flow.wind or ())
    if drifts and flags.get("start") is None:
        _require_recent(debris, times, settings.start)
    earliest_s = min([settings.start, *times]) - settings.start
    sea, notes = read_sea(
        settings, earliest_s, _radius_m(settings, pieces, earliest_s), **asdict(flow)
    )
    if flow.current is None and flow.currents is None:
        notes = ["No current was given, so the water is taken to be still.", *notes]
    return DebrisInputs(settings, chart, sea, pieces, notes)


def _require_recent(debris: Path, times: list[float], now: float) -> None:
    """Sightings from another day mostly mean a departure on that day, which nobody stated."""
    oldest, latest = min(times, default=now), max(times, default=now)
    if now - oldest > MAX_AGE_S:
        raise InputError(
            f"{debris}: a sighting at {instant(oldest)} UTC would drift for "
            f"{duration(now - oldest)} before a departure now; give the departure with --start"
        )
    if latest - now > MAX_AHEAD_S:
        raise InputError(
            f"{debris}: a sighting at {instant(latest)} UTC is {duration(latest - now)} in the "
            "future; give the departure with --start, or a zone to times that are not UTC"
        )


def _radius_m(settings: CollectSettings, pieces: list[Piece], earliest_s: float) -> float:
    """Round home: the boats' reach, and the water from which debris could drift into it."""
    finish_m = apart_m(settings.home, settings.finish or settings.home)
    reach_m = finish_m + settings.speed * settings.endurance
    drift_m = BRISK_DRIFT_MPS * (settings.mission_s - earliest_s)
    farthest_m = max((apart_m(settings.home, (each.lat, each.lon)) for each in pieces), default=0)
    return max(reach_m, min(farthest_m + drift_m / 2, reach_m + drift_m))
