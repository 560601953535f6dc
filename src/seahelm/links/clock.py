"""Time for a real-time link. It is passed in, so that a test can run a mission in lockstep."""

import time
from typing import Protocol

POLL_S = 0.01


class Clock(Protocol):
    def now_s(self) -> float:
        """Never goes back."""

    def wait(self) -> None:
        """Let a moment pass, before the ports are read again."""


class SteadyClock:
    """Unix time as it was at the start, carried on by a clock that nobody can set.

    A companion computer often steps its wall clock when it first hears GPS or NTP.
    """

    def __init__(self, time_scale: float = 1.0) -> None:
        self._start_s, self._start_monotonic_s = time.time(), time.monotonic()
        self._time_scale = time_scale

    def now_s(self) -> float:
        return self._start_s + (time.monotonic() - self._start_monotonic_s) * self._time_scale

    def wait(self) -> None:
        time.sleep(POLL_S / min(self._time_scale, 5.0))
