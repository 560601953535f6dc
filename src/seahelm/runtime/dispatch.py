"""When to ask a pilot for new routes. Its answers come back to guidance as events."""

from collections.abc import Iterator
from math import inf
from typing import Protocol

from seahelm.core.messages import Routes
from seahelm.guidance.collecting.collector import Collector, CollectorState
from seahelm.guidance.collecting.pilots import RoutePlan, Router
from seahelm.guidance.collecting.replanning import RouteRequest, request
from seahelm.guidance.collecting.state import CollectingState

RETRY_S = 30.0


class Executor(Protocol):
    """Where a pilot works, on one request at a time."""

    def ask(self, asked: RouteRequest) -> None: ...

    def answer(self, wait: bool) -> RoutePlan | None:
        """None until it is ready, unless told to `wait`. It raises `PlanningError` on a failure."""


class PlanningError(ChildProcessError):
    """The planner's process failed, died or hung."""


class InlineExecutor:
    """Plans in this thread, for a simulation: time stands still while the pilot works."""

    def __init__(self, pilot: Router) -> None:
        self._pilot = pilot

    def ask(self, asked: RouteRequest) -> None:
        self._answer = self._pilot.route(asked)

    def answer(self, wait: bool) -> RoutePlan:
        return self._answer


class Dispatcher:
    """A source of events. It waits only for the first plan, before any boat has been heard.

    If the pilot fails, the boats keep their routes and still turn home in time.
    """

    role = "planner"

    def __init__(self, collector: Collector, pilot: Router, executor: Executor) -> None:
        self.trouble: str | None = None
        self._collector, self._pilot, self._executor = collector, pilot, executor
        self._pending: RouteRequest | None = None
        self._asked_s = -inf

    def __call__(self, state: CollectorState | None, time: float) -> Iterator[Routes]:
        fleet, mission = state or self._collector.first
        if self._pending is None and self._due(mission, fleet.clock_s):
            self._asked_s = fleet.clock_s
            self._pending = request(self._collector.context, fleet, mission)
            if self._pending:
                self._executor.ask(self._pending)
        if self._pending is None:
            return
        try:
            answer = self._executor.answer(wait=state is None)
        except PlanningError as error:
            if state is None:
                raise
            self._pending, self.trouble = None, str(error)
            return
        if answer:
            asked, self._pending, self.trouble = self._pending, None, None
            yield asked.answer(*answer, time)

    def _due(self, mission: CollectingState, clock_s: float) -> bool:
        waited_s = clock_s - self._asked_s
        if mission.urgent > mission.planned:
            return waited_s >= RETRY_S or not self.trouble
        if mission.revision > mission.planned:
            return waited_s >= self._pilot.soonest_s
        return waited_s >= self._pilot.latest_s
