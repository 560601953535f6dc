"""Turns the signals that end a process into an orderly stop."""

import os
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

LAST_LINE_S = 2.0
STANDARD_INPUT = 0


@contextmanager
def stopping_on_signals(stop: Callable[[str], None], reads_lines: bool = False) -> Iterator[None]:
    """A vehicle that `reads_lines` has a moment to send one more, which the hold can answer."""

    def on_stop(number: int, _: FrameType | None) -> None:
        stop(f"stopped by {signal.Signals(number).name}")
        if reads_lines and not signal.getitimer(signal.ITIMER_REAL)[0]:
            signal.setitimer(signal.ITIMER_REAL, LAST_LINE_S)

    handlers = {signal.SIGINT: on_stop, signal.SIGTERM: on_stop, signal.SIGALRM: _end_input}
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup asks for the run to go on
        handlers[signal.SIGHUP] = on_stop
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
