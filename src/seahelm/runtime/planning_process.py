"""A pilot in a process of its own, so that planning never holds up a reply."""

import os
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess

from seahelm.core.workers import start_worker
from seahelm.guidance.collecting.pilots import RoutePlan, Router
from seahelm.guidance.collecting.replanning import RouteRequest
from seahelm.runtime.dispatch import PlanningError

NICENESS = 10


class PlanningProcess:
    """An executor. A thread does all the waiting, and starts a new process if one dies or hangs."""

    def __init__(self, make_pilot: Callable[[], Router], patience_s: float) -> None:
        self._make_pilot, self._patience_s = make_pilot, patience_s
        self._thread = ThreadPoolExecutor(1)
        self._worker: tuple[BaseProcess, Connection] | None = None

    def ask(self, asked: RouteRequest) -> None:
        self._answer: Future[RoutePlan] = self._thread.submit(self._exchange, asked)

    def answer(self, wait: bool) -> RoutePlan | None:
        return self._answer.result() if wait or self._answer.done() else None

    def close(self) -> None:
        self._end_worker()
        self._thread.shutdown()
        self._end_worker()

    def _exchange(self, asked: RouteRequest) -> RoutePlan:
        try:
            pipe = self._pipe()
            pipe.send(asked)
            answer: RoutePlan | str = "it took too long"
            if pipe.poll(self._patience_s):
                answer = pipe.recv()
        except (EOFError, OSError):
            answer = "its process ended"
        if isinstance(answer, str):
            self._end_worker()
            raise PlanningError(f"the planner failed: {answer}")
        return answer

    def _pipe(self) -> Connection:
        if worker := self._worker:
            return worker[1]
        self._worker = _, pipe = start_worker(_serve)
        pipe.send(self._make_pilot)
        return pipe

    def _end_worker(self) -> None:
        worker, self._worker = self._worker, None
        if worker:
            worker[0].kill()
            worker[0].join()


def _serve(pipe: Connection) -> None:
    os.nice(NICENESS)
    with suppress(EOFError, BrokenPipeError):
        try:
            pilot: Router = pipe.recv()()
            while True:
                pipe.send(pilot.route(pipe.recv()))
        except Exception as error:
            pipe.send(repr(error))
