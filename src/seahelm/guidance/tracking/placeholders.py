"""Ranges that measure nothing: a reading that has frozen, or a number sent for no answer."""

from typing import NamedTuple

from seahelm.guidance.tracking.track import Track

_LONGEST_TRUE_RUN = 2
"""A modem that rounds its ranges does repeat itself now and then."""
_FROZEN_RUN = 6


class Repeats(NamedTuple):
    """The last range, how many times in a row it has come, and the last that was rejected.

    `before` is the track as it was before that run, to go back to if the run proves to be frozen.
    """

    range_m: float | None = None
    run: int = 0
    rejected_m: float | None = None
    before: Track | None = None

    def after(self, range_m: float, track: Track) -> "Repeats":
        if range_m == self.range_m:
            return self._replace(run=self.run + 1)
        return Repeats(range_m, 1, self.rejected_m, track)

    @property
    def is_placeholder(self) -> bool:
        return self.run > _LONGEST_TRUE_RUN or self.range_m in (0, self.rejected_m)

    @property
    def is_frozen(self) -> bool:
        return self.run >= _FROZEN_RUN
