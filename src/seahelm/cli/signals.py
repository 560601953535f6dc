"""SIGINT, SIGTERM and SIGHUP end a command at once, unless it has a vehicle to stop first.

A thread acts on them, because Python's own handlers wait for compiled code to return, and an
exception raised inside JAX can crash it. Files are replaced atomically, so none is left half done.
"""

import multiprocessing
import os
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from threading import Thread
from types import FrameType

SIGNALS = signal.SIGINT, signal.SIGTERM, signal.SIGHUP
SIGNALLED_STATUS = 128
"""Plus the signal's number, as a shell reports it."""
SHOW_CURSOR = b"\x1b[?25h\n"


@contextmanager
def ending_on_signals() -> Iterator[None]:
    source, sink = os.pipe()
    os.set_blocking(sink, False)
    Thread(target=_end_on_signal, args=(source,), daemon=True).start()
    with os.fdopen(sink), _handling(lambda _: None, sink):
        yield


def stopping_on_signals(stop: Callable[[str], None]) -> AbstractContextManager[None]:
    """Meanwhile a signal only calls `stop`, with the reason."""
    return _handling(stop, wakeup_fd=-1)


@contextmanager
def _handling(stop: Callable[[str], None], wakeup_fd: int) -> Iterator[None]:
    def handler(number: int, _: FrameType | None) -> None:
        stop(f"stopped by {signal.Signals(number).name}")

    with ExitStack() as undo:
        for number in SIGNALS:
            # nohup asks for the command to go on.
            if (number, signal.getsignal(number)) != (signal.SIGHUP, signal.SIG_IGN):
                undo.callback(signal.signal, number, signal.signal(number, handler))
        undo.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(wakeup_fd))
        yield


def _end_on_signal(source: int) -> None:
    with os.fdopen(source, "rb", buffering=0) as received:
        while byte := received.read(1):
            if byte[0] in SIGNALS:
                _end(byte[0])


def _end(number: int) -> None:
    try:
        for worker in multiprocessing.active_children():
            worker.kill()
        if sys.stderr.isatty():  # a progress bar hides the cursor
            os.write(sys.stderr.fileno(), SHOW_CURSOR)
    finally:
        os._exit(SIGNALLED_STATUS + number)
