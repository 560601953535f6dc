"""Turns the signals that end a process into an orderly stop."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)
LAST_LINE_S = 2.0
STANDARD_INPUT = 0


@contextmanager
def stopping_on_signals(stop: Callable[[str], None], reads_lines: bool = False) -> Iterator[None]:
    """A vehicle that `reads_lines` has a moment to send one more, which the hold can answer."""

    def on_stop(number: int, _: FrameType | None) -> None:
        stop(f"stopped by {signal.Signals(number).name}")
        if reads_lines and not signal.getitimer(signal.ITIMER_REAL)[0]:
            signal.setitimer(signal.ITIMER_REAL, LAST_LINE_S)

    # A signal that is ignored, as under nohup, stays so.
    heeded = [number for number in STOPPING if signal.getsignal(number) != signal.SIG_IGN]
    handlers = dict.fromkeys(heeded, on_stop) | {signal.SIGALRM: _end_input}
    before = {number: signal.signal(number, handler) for number, handler in handlers.items()}
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        for number, handler in before.items():
            signal.signal(number, handler)


def _end_input(number: int, _: FrameType | None) -> None:
    """The read that this interrupts is tried again, and finds the end of the input."""
    os.dup2(os.open(os.devnull, os.O_RDONLY), STANDARD_INPUT)
