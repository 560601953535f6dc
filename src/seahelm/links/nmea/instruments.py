"""Fixes, put together from the positions and headings that separate instruments send."""

import math
from collections.abc import Iterable
from typing import TypeVar

from seahelm.core.messages import Nav
from seahelm.links.nmea.readings import (
    GroundTrack,
    MagneticHeading,
    NoFix,
    Position,
    Reading,
    TrueHeading,
    Variation,
)
from seahelm.links.nmea.sentence import DAY_S

FRESH_S = 3.0
"""Instruments report every second or two."""
VARIATION_FRESH_S = 3_600.0
STEERAGE_WAY_MPS = 0.25
"""Any slower, and the course over ground is the receiver's noise."""

Kind = TypeVar("Kind", bound=Reading)


class Instruments:
    """A fix is stamped when it arrives. The receiver's own time only tells new from old."""

    def __init__(self) -> None:
        self._latest: dict[type, tuple[Reading, float]] = {}

    def hear(self, readings: Iterable[Reading], now_s: float) -> Nav | None:
        """The newest fix among some readings that came together, if there is one."""
        position = None
        for reading in readings:
            if isinstance(reading, Position):
                if not self._is_new(reading, now_s):
                    continue
                position = reading
            self._latest[type(reading)] = (reading, now_s)
        track = self._fresh(GroundTrack, now_s)
        heading_deg = self._compass_deg(now_s)
        if heading_deg is None:
            heading_deg = self._course_deg(now_s)
        if position is None or heading_deg is None:
            return None
        speed_mps = track.speed_mps if track else None
        return Nav(now_s, position.lat, position.lon, heading_deg % 360, speed=speed_mps)

    def trouble(self, now_s: float) -> str | None:
        if not self._fresh(Position, now_s):
            if self._fresh(NoFix, now_s):
                return "the receiver has no valid fix"
            return "no new position in GGA, RMC or GLL"
        if self._compass_deg(now_s) is not None:
            return None
        magnetic = self._fresh(MagneticHeading, now_s)
        lack = (
            "a magnetic heading but no variation" if magnetic else "no heading in HDT, THS or HDG"
        )
        if self._course_deg(now_s) is None:
            return f"{lack}, and too slow for a course over ground"
        return f"{lack}; using the course over ground"

    def _is_new(self, position: Position, now_s: float) -> bool:
        """Not a repeat or a straggler, nor from a second receiver while the first is well.

        A receiver that steps its clock back is believed again after a pause; a frozen one, never.
        """
        last = self._fresh(Position, now_s, within_s=math.inf)
        if last is None:
            return True
        later_s = (position.time_of_day_s - last.time_of_day_s) % DAY_S
        if self._fresh(Position, now_s):
            return position.talker == last.talker and 0 < later_s < DAY_S / 2
        return later_s != 0

    def _compass_deg(self, now_s: float) -> float | None:
        if true := self._fresh(TrueHeading, now_s):
            return true.heading_deg
        magnetic = self._fresh(MagneticHeading, now_s)
        variation = self._fresh(Variation, now_s, within_s=VARIATION_FRESH_S)
        return magnetic.heading_deg + variation.east_deg if magnetic and variation else None

    def _course_deg(self, now_s: float) -> float | None:
        track = self._fresh(GroundTrack, now_s)
        return track.course_deg if track and track.speed_mps >= STEERAGE_WAY_MPS else None

    def _fresh(self, kind: type[Kind], now_s: float, within_s: float = FRESH_S) -> Kind | None:
        reading, heard_s = self._latest.get(kind, (None, now_s))
        return reading if isinstance(reading, kind) and now_s - heard_s <= within_s else None
