"""Planning beside the replies, and never in their way."""

from contextlib import closing
from functools import partial

import pytest
from fleet_missions import START, InOrder, Skiff, context, pieces_at, place

from seahelm.core.messages import Control, Sighting, Waypoint
from seahelm.guidance.collecting.pilots import RoutePlan
from seahelm.guidance.collecting.replanning import request
from seahelm.runtime.dispatch import Dispatcher, PlanningError
from seahelm.runtime.planning_process import PlanningProcess


class SlowExecutor:
    def __init__(self):
        self.asked, self.ready, self.broken = [], False, False

    def ask(self, asked):
        self.asked.append(asked)

    def answer(self, wait):
        if self.broken:
            raise PlanningError("on fire")
        return InOrder().route(self.asked[-1]) if wait or self.ready else None


class Voyage:
    def __init__(self):
        self.skiff, self.executor = Skiff(context(pieces_at(3_000))), SlowExecutor()
        self.dispatcher = Dispatcher(self.skiff.guidance, InOrder(), self.executor)
        self.hear()

    def hear(self):
        for routes in self.dispatcher(self.skiff.state, self.skiff.time):
            assert self.skiff.tell(routes).error is None

    def sail(self, seconds):
        for _ in range(seconds // 4):
            self.skiff.step()
            self.hear()


def test_a_boat_sails_on_by_its_old_route_until_the_new_one_comes():
    voyage = Voyage()
    voyage.skiff.tell(Sighting(START, *place(-500), "new"))
    voyage.sail(200)
    assert len(voyage.executor.asked) == 2
    assert voyage.skiff.position_m == pytest.approx(196, abs=2)
    assert voyage.skiff.state.mission.boats[0].calls == (0,)
    voyage.executor.ready = True
    voyage.sail(4)
    assert voyage.skiff.state.mission.boats[0].calls == (0, 1)


def test_news_brings_a_plan_sooner_than_routine_does():
    voyage = Voyage()
    voyage.executor.ready = True
    voyage.sail(400)
    asked = len(voyage.executor.asked)
    voyage.skiff.tell(Sighting(voyage.skiff.time, *place(3_100), "p0"))
    voyage.sail(4)
    assert (asked, len(voyage.executor.asked)) == (2, 3)
    voyage.sail(590)
    assert len(voyage.executor.asked) == 3
    voyage.sail(20)
    assert len(voyage.executor.asked) == 4


def test_a_failed_planner_is_reported_and_asked_again_while_the_boat_sails_on():
    voyage = Voyage()
    voyage.executor.broken = True
    voyage.sail(200)
    assert voyage.dispatcher.trouble == "on fire"
    assert isinstance(voyage.skiff.state.fleet.vehicles[0].command, Waypoint)
    voyage.executor.broken, voyage.executor.ready = False, True
    voyage.sail(64)
    assert voyage.dispatcher.trouble is None


def test_a_boat_that_is_long_in_other_hands_is_left_out_of_the_plan():
    skiff = Skiff(context(pieces_at(300)))
    skiff.tell(Control(START, granted=False))
    skiff.step()
    skiff.step(500)
    assert request(skiff.guidance.context, *skiff.state).numbers == [0]
    skiff.step(200)
    assert request(skiff.guidance.context, *skiff.state) is None


def test_a_planning_process_that_dies_is_replaced():
    def asking(*points_m):
        skiff = Skiff(context(pieces_at(*points_m)))
        executor.ask(request(skiff.guidance.context, *skiff.guidance.first))
        return partial(executor.answer, wait=True)

    with closing(PlanningProcess(InOrder, patience_s=60.0)) as executor:
        assert asking(100, 200)() == RoutePlan([[[0, 1]]])
        with pytest.raises(PlanningError, match="its process ended"):
            asking(100, 200, 300)()
        assert asking(100)() == RoutePlan([[[0]]])
