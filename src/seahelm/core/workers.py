"""Child processes that end with their parent, and that Ctrl-C leaves to it."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from multiprocessing import resource_tracker
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from threading import Thread


def start_worker(work: Callable[[Connection], None]) -> tuple[BaseProcess, Connection]:
    """Run `work` in a new process. Returns that, and our end of the pipe that `work` is given."""
    # A fork would inherit ports and locks, and would lose JAX's threads.
    context = multiprocessing.get_context("spawn")
    ours, theirs = context.Pipe()
    process = context.Process(target=_serve, args=(work, theirs), daemon=True)
    resource_tracker.ensure_running()  # first, because starting it unblocks SIGINT
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})  # which the child inherits
    try:
        with theirs:
            process.start()
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return process, ours


def _serve(work: Callable[[Connection], None], pipe: Connection) -> None:
    Thread(target=_end_with_parent, daemon=True).start()
    work(pipe)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
