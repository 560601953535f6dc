"""GPX 1.1 for chart plotters: the fix as a waypoint, and timed tracks."""

import re
from collections.abc import Iterator
from xml.sax.saxutils import escape

from seahelm import __version__
from seahelm.core.messages import TargetEstimate
from seahelm.formats.antimeridian import wrap_lon
from seahelm.formats.utc import utc
from seahelm.runtime.history import Estimates, History, Track, latest_each_time

MARK = '<gpx version="1.1" creator="Seahelm'
OPENING = (
    '<?xml version="1.0" encoding="UTF-8"?>\n'
    f'{MARK} {__version__}" xmlns="http://www.topografix.com/GPX/1/1">\n'
)
_DECIMALS = 9
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def text(history: History) -> Iterator[str]:
    target = literal(history.header.settings.target)
    yield OPENING
    if history.fix:
        yield _waypoint(f"Target {target}", history.fix, history.estimates.time_s[-1])
    yield from track_lines("Vehicle", history.vehicle)
    yield from track_lines(f"Target {target}, estimated", latest_each_time(history.estimates))
    yield from track_lines(f"Target {target}, true", latest_each_time(history.truth))
    yield "</gpx>\n"


def _waypoint(name: str, fix: TargetEstimate, time_s: float) -> str:
    return (
        f"<wpt {place(fix.lat, fix.lon)}><ele>{-fix.depth:.2f}</ele><time>{utc(time_s)}</time>"
        f"<name>{name}</name><desc>Within {fix.accuracy:.3f} m (95%)</desc></wpt>\n"
    )


def track_lines(name: str, track: Track | Estimates) -> Iterator[str]:
    if track.time_s.size:
        yield f"<trk><name>{name}</name><trkseg>\n"
        for time, lat, lon in zip(utc(track.time_s), track.lat, track.lon, strict=True):
            yield f"<trkpt {place(lat, lon)}><time>{time}</time></trkpt>\n"
        yield "</trkseg></trk>\n"


def place(lat: float, lon: float) -> str:
    # The schema refuses 180, so the rounding that could reach it comes before the wrap.
    lon = wrap_lon(round(float(lon), _DECIMALS))
    return f'lat="{lat:.{_DECIMALS}f}" lon="{lon:.{_DECIMALS}f}"'


def literal(words: str) -> str:
    return escape(_NOT_IN_XML.sub("\ufffd", words))
