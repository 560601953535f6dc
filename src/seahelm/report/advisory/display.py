"""Paints the advice over a terminal, and rings its bell when steering stops."""

import os
from contextlib import suppress

from seahelm.core.errors import InputError
from seahelm.formats.terminal import printable
from seahelm.links.devices import LinkHealth
from seahelm.report.advisory import layout
from seahelm.report.advisory.advice import Adviser
from seahelm.runtime.journal import Entry, TrackHeader

BELL_EVERY_S = 5.0

_HOME, _CLEAR_TO_LINE_END, _CLEAR_BELOW, _BELL = "\x1b[H", "\x1b[K", "\x1b[J", "\a"
_PLAIN, _BOLD, _BOLD_RED, _YELLOW = "\x1b[0m", "\x1b[1m", "\x1b[1;31m", "\x1b[33m"


class Advisory:
    """An `Observer` that takes over the terminal behind a file descriptor.

    It writes to the descriptor itself: a frozen terminal would keep the lock of `sys.stderr`, and
    stop any thread that printed. It changes no mode, so there is nothing to restore after a crash.
    """

    def __init__(self, header: TrackHeader, terminal: int) -> None:
        if not os.isatty(terminal):
            raise InputError("--advisory needs a terminal on standard error")
        self._adviser, self._terminal = Adviser(header), terminal
        self._shown = ""
        self._bell_time: float | None = None

    def __call__(self, entry: Entry, health: tuple[LinkHealth, ...]) -> None:
        self._adviser.see(entry)
        advice = self._adviser.advice()
        steering = advice.course_deg is not None
        alarm = not steering and (advice.state != "waiting" or self._bell_time is not None)
        screen = _HOME + "".join(
            [
                _painted(layout.orders(advice), _BOLD_RED if alarm else _BOLD),
                _painted(layout.figures(advice), _PLAIN),
                _painted(layout.warnings(advice), _YELLOW),
            ]
        )
        if steering:
            self._bell_time = advice.time
        elif alarm and (self._bell_time is None or advice.time >= self._bell_time):
            self._bell_time = advice.time + BELL_EVERY_S
            screen += _BELL
        screen += _CLEAR_BELOW
        if screen != self._shown:
            self._shown = screen
            # A terminal that has gone must not end the run.
            with suppress(OSError):
                os.write(self._terminal, screen.encode())


def _painted(lines: list[str], style: str) -> str:
    """A blank line and then these, less any control codes that came with a vehicle's words."""
    shown = map(printable, ["", *lines])
    return "".join(f"  {style}{line}{_PLAIN}{_CLEAR_TO_LINE_END}\n" for line in shown)
