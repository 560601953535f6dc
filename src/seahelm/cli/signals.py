"""SIGINT, SIGTERM and SIGHUP end a command at once, unless it has a vehicle to stop first.

A thread acts on them, because Python's own handlers wait for compiled code to return, and an
exception raised inside JAX can crash it. Files are replaced atomically, so none is left half done.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from threading import Thread
from typing import NoReturn

SIGNALLED_STATUS = 128
"""Plus the signal's number, as a shell reports it."""
SHOW_CURSOR = b"\x1b[?25h\n"

_stops: list[Callable[[str], None]] = []


@contextmanager
def ending_on_signals() -> Iterator[None]:
    numbers = {signal.SIGINT, signal.SIGTERM}
    if signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:  # nohup asks for the command to go on
        numbers.add(signal.SIGHUP)
    source, sink = os.pipe()
    os.set_blocking(sink, False)
    Thread(target=_watch, args=(source, numbers), daemon=True).start()
    with ExitStack() as undo:
        undo.callback(os.close, sink)
        undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(sink))
        for number in numbers:
            undo.callback(signal.signal, number, signal.signal(number, lambda *_: None))
        yield


@contextmanager
def stopping_on_signals(stop: Callable[[str], None]) -> Iterator[None]:
    """Meanwhile a signal only calls `stop`, with the reason, from another thread."""
    _stops.append(stop)
    try:
        yield
    finally:
        _stops.remove(stop)


def _watch(source: int, numbers: set[signal.Signals]) -> None:
    with os.fdopen(source, "rb", buffering=0) as received:
        while byte := received.read(1):
            if (number := byte[0]) in numbers:
                stop = next(reversed(_stops), None) or _end(number)
                stop(f"stopped by {signal.Signals(number).name}")


def _end(number: int) -> NoReturn:
    try:
        for worker in multiprocessing.active_children():
            worker.kill()
        if sys.stderr.isatty():  # a progress bar hides it
            os.write(sys.stderr.fileno(), SHOW_CURSOR)
    finally:
        os._exit(SIGNALLED_STATUS + number)
