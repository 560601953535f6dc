"""A pilot in a process of its own, so that planning never holds up a reply."""

import multiprocessing
import os
import signal
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from seahelm.guidance.collecting.pilots import Answer, Pilot
from seahelm.guidance.collecting.replanning import Request
from seahelm.runtime.dispatch import PlanningError

NICENESS = 10


class PlanningProcess:
    """An office. A thread does all the waiting, and starts a new process if one dies or hangs."""

    def __init__(self, make_pilot: Callable[[], Pilot], patience_s: float) -> None:
        self._make_pilot, self._patience_s = make_pilot, patience_s
        self._thread = ThreadPoolExecutor(1)
        self._worker: tuple[BaseProcess, Connection] | None = None

    def ask(self, asked: Request) -> None:
        self._answer: Future[Answer] = self._thread.submit(self._consult, asked)

    def answer(self, wait: bool) -> Answer | None:
        return self._answer.result() if wait or self._answer.done() else None

    def close(self) -> None:
        self._dismiss()
        self._thread.shutdown()
        self._dismiss()

    def _consult(self, asked: Request) -> Answer:
        try:
            pipe = self._pipe()
            pipe.send(asked)
            answer: Answer | str = "it took too long"
            if pipe.poll(self._patience_s):
                answer = pipe.recv()
        except (EOFError, OSError):
            answer = "its process ended"
        if isinstance(answer, str):
            self._dismiss()
            raise PlanningError(f"the planner failed: {answer}")
        return answer

    def _pipe(self) -> Connection:
        if worker := self._worker:
            return worker[1]
        # A fork would inherit the ports, and the lock on the journal.
        context = multiprocessing.get_context("spawn")
        ours, theirs = context.Pipe()
        with theirs:
            process = context.Process(target=_serve, args=(theirs,), daemon=True)
            process.start()
        self._worker = process, ours
        ours.send(self._make_pilot)
        return ours

    def _dismiss(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker[0].kill()
            worker[0].join()


def _serve(pipe: Connection) -> None:
    """Ends when the pipe closes, as it does however the run ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    os.nice(NICENESS)
    with suppress(EOFError, BrokenPipeError):
        try:
            pilot: Pilot = pipe.recv()()
            while True:
                pipe.send(pilot.route(pipe.recv()))
        except Exception as error:
            pipe.send(repr(error))
