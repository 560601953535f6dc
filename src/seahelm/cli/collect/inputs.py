"""The flags that `collect plan` and `collect run` share, and the files that they name."""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, NamedTuple

from cyclopts import Parameter

from seahelm.core.chart import Chart
from seahelm.core.errors import InputError
from seahelm.core.extras import require_extra
from seahelm.core.geodesy import apart_m
from seahelm.formats.chart import read_chart
from seahelm.formats.currents import read_sea
from seahelm.formats.profiles import read_profile
from seahelm.formats.sightings import parse_time, read_sightings
from seahelm.models.debris import Piece
from seahelm.models.sea import Sea
from seahelm.planning.settings import CollectSettings
from seahelm.report.wording import duration, instant

MAX_AGE_S = 48 * 3_600.0
MAX_AHEAD_S = 3_600.0
"""How far from now a sighting may be, for now to be a believable departure."""
BRISK_DRIFT_MPS = 1.0


def _ends_in_a_comma(_: type, tokens: Sequence[Any]) -> str:
    word: str = tokens[0].value
    if not word.endswith(","):
        raise ValueError("it is the whole pair")
    return word


# The shell splits `-33.9, 151.2` into two words. Only then is the second one ours.
_Pair = tuple[Annotated[str, Parameter(converter=_ends_in_a_comma)], float] | str | None
Place = Annotated[_Pair, Parameter(allow_leading_hyphen=True, metavar="LAT,LON")]
Velocity = Annotated[_Pair, Parameter(allow_leading_hyphen=True, metavar="EAST,NORTH")]


@Parameter(name="*")
@dataclass(frozen=True, kw_only=True)
class MissionFlags:
    """The boats, the water and the chart.

    Parameters
    ----------
    home
        Where the boats start, unload and recharge, in degrees.
    finish
        Where each boat's last trip ends. Default: home.
    start
        The departure, as in 2026-05-04T08:30Z. With no zone it is UTC. Default: now.
    platform
        blueboat, another shipped profile or a TOML one, for its speed and turn radius.
    boats
        How many. Default 1.
    speed
        Cruise speed through the water, in m/s. Default 1.
    endurance
        Seconds that a full battery lasts. Default 21600, which is 6 hours.
    reserve
        The share of the battery to keep. Default 0.15.
    trips
        The most trips that a boat makes. Default 1.
    recharge_time
        Seconds at home between trips. Default 3600.
    capacity
        The bin, in kg. Default: no limit.
    turn_radius
        The tightest turn, in metres. Default 3.
    pickup_time
        Seconds spent on each piece. Default 30.
    current
        The water's velocity in m/s, the same everywhere. Default: still water.
    currents
        A NetCDF file of currents.
    wind
        The air's velocity in m/s: where it blows to, not where it comes from. Default: calm.
    winds
        A NetCDF file of winds.
    windage
        The share of the wind's velocity that debris takes on. Default 0.01.
    fence
        GeoJSON polygons to stay inside.
    land
        GeoJSON polygons to keep off, on which debris strands.
    keep_out
        GeoJSON polygons to keep off, through which debris drifts.
    margin
        Metres to keep from the fence, land and keep-out zones. Default 20.
    seed
        For the search and the drift ensemble. Default 0.
    """

    home: Place = None
    finish: Place = None
    start: str | None = None
    platform: str | None = None
    boats: int | None = None
    speed: float | None = None
    endurance: float | None = None
    reserve: float | None = None
    trips: int | None = None
    recharge_time: float | None = None
    capacity: float | None = None
    turn_radius: float | None = None
    pickup_time: float | None = None
    current: Velocity = None
    currents: Path | None = None
    wind: Velocity = None
    winds: Path | None = None
    windage: float | None = None
    fence: Path | None = None
    land: Path | None = None
    keep_out: Path | None = None
    margin: float | None = None
    seed: int | None = None

    def settings(self) -> CollectSettings:
        if self.home is None:
            raise InputError("give --home LAT,LON, where the boats start")
        given: dict[str, Any] = {}
        if self.platform:
            profile = read_profile(self.platform)
            given = {"speed": profile.speed, "turn_radius": profile.turn_radius}
        flags = {name: getattr(self, name, None) for name in CollectSettings.__struct_fields__} | {
            "home": _pair("--home", self.home),
            "finish": _pair("--finish", self.finish),
            "start": _departure(self.start),
        }
        given |= {name: value for name, value in flags.items() if value is not None}
        return CollectSettings(**given)


class Mission(NamedTuple):
    """`notes` are sentences about what was assumed of the inputs."""

    settings: CollectSettings
    chart: Chart
    sea: Sea
    pieces: list[Piece]
    notes: list[str]


def read_mission(flags: MissionFlags, debris: Path) -> Mission:
    require_extra("collect")
    from_files = bool(flags.currents or flags.winds)
    if from_files:
        require_extra("currents")
    settings = flags.settings()
    current, wind = _pair("--current", flags.current), _pair("--wind", flags.wind)
    pieces = read_sightings(debris)
    chart = read_chart(flags.fence, flags.land, flags.keep_out)

    times = [piece.time for piece in pieces if piece.time is not None]
    if flags.start is None and (from_files or any(current or ()) or any(wind or ())):
        _require_recent(debris, times, settings.start)
    earliest_s = min([settings.start, *times]) - settings.start
    sea, notes = read_sea(
        settings,
        earliest_s,
        _radius_m(settings, pieces, earliest_s),
        current=current,
        currents=flags.currents,
        wind=wind,
        winds=flags.winds,
    )
    if current is None and flags.currents is None:
        notes = ["No current was given, so the water is taken to be still.", *notes]
    return Mission(settings, chart, sea, pieces, notes)


def _pair(flag: str, words: _Pair) -> tuple[float, float] | None:
    if words is None:
        return None
    text = words if isinstance(words, str) else f"{words[0]}{words[1]}"
    try:
        first, second = map(float, text.replace("\N{MINUS SIGN}", "-").split(","))
    except ValueError:
        first = second = math.nan
    if not math.isfinite(first + second):
        raise InputError(f"{flag} takes two numbers with a comma between them, not {text!r}")
    return first, second


def _departure(text: str | None) -> float:
    if text is None:
        return float(round(time.time()))
    try:
        return parse_time(text)
    except InputError as error:
        raise InputError(f"--start {error}") from None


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
