"""Fixes, put together from the positions and headings that separate instruments send."""

import math
from collections.abc import Iterable
from typing import TypeVar

from seahelm.core.messages import Nav
from seahelm.links.nmea.readings import (
    CompassVariation,
    GroundTrack,
    MagneticHeading,
    NoFix,
    Position,
    PositionError,
    Reading,
    ReceiverVariation,
    TrueHeading,
)
from seahelm.links.nmea.sentence import DAY_S
from seahelm.links.nmea.variation import modelled_variation

FRESH_S = 3.0
"""Instruments report every second or two."""
VARIATION_FRESH_S = 3_600.0
ERROR_FRESH_S = 12.0
"""A slow line may carry the error only every 10 s."""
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
            elif isinstance(reading, PositionError) and self._is_foreign(reading, now_s):
                continue
            self._latest[type(reading)] = (reading, now_s)
        track = self._fresh(GroundTrack, now_s)
        heading_deg, _ = self._compass(now_s)
        if heading_deg is None:
            heading_deg = self._course_deg(now_s)
        if position is None or heading_deg is None:
            return None
        speed_mps = track.speed_mps if track else None
        error = self._fresh(PositionError, now_s, within_s=ERROR_FRESH_S)
        sd_m = error.sd_m if error and not self._is_foreign(error, now_s) else None
        return Nav(now_s, position.lat, position.lon, heading_deg % 360, speed=speed_mps, sd=sd_m)

    def trouble(self, now_s: float) -> str | None:
        if not self._fresh(Position, now_s):
            if self._fresh(NoFix, now_s):
                return "the receiver has no valid fix"
            return "no new position in GGA, RMC or GLL"
        heading_deg, lack = self._compass(now_s)
        if heading_deg is not None:
            return lack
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

    def _is_foreign(self, error: PositionError, now_s: float) -> bool:
        """Whether it is another receiver's. One that uses several systems may also talk as GN."""
        position = self._fresh(Position, now_s)
        talkers = {error.talker, position.talker if position else error.talker}
        return len(talkers - {"GN"}) > 1

    def _compass(self, now_s: float) -> tuple[float | None, str | None]:
        """The true heading, and what is amiss with it."""
        if true := self._fresh(TrueHeading, now_s):
            return true.heading_deg, None
        magnetic, position = self._fresh(MagneticHeading, now_s), self._fresh(Position, now_s)
        if not (magnetic and position):
            return None, "no heading in HDT, THS, HDG or HDM"
        own = self._fresh(CompassVariation, now_s, within_s=VARIATION_FRESH_S)
        if stated := own or self._fresh(ReceiverVariation, now_s, within_s=VARIATION_FRESH_S):
            return magnetic.heading_deg + stated.east_deg, None
        east_deg, trouble = modelled_variation(position.lat, position.lon, now_s)
        if east_deg is None:
            return None, "a magnetic heading is of no use so near the pole"
        return magnetic.heading_deg + east_deg, trouble

    def _course_deg(self, now_s: float) -> float | None:
        track = self._fresh(GroundTrack, now_s)
        return track.course_deg if track and track.speed_mps >= STEERAGE_WAY_MPS else None

    def _fresh(self, kind: type[Kind], now_s: float, within_s: float = FRESH_S) -> Kind | None:
        reading, heard_s = self._latest.get(kind, (None, now_s))
        return reading if isinstance(reading, kind) and now_s - heard_s <= within_s else None
