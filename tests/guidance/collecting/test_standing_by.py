"""A boat on a real-time link is not done while it has a trip left."""

import pytest
from fleet_missions import Skiff, context, pieces_at

from seahelm.core.messages import Routes


def declined(boat):
    mission = boat.state.mission
    left = [each.trips_left for each in mission.boats]
    boat.tell(Routes(boat.time, [[]], mission.revision, left, "the current is too strong"))


@pytest.mark.parametrize("launched_m", [0j, 60 + 0j])
def test_it_waits_at_the_berth_for_slack_water_and_then_makes_its_one_trip(launched_m):
    boat = Skiff(context(pieces_at(100j), stands_by=True))
    boat.position_m = launched_m
    boat.fix()
    declined(boat)
    reply = boat.until(lambda reply: "with a trip left" in (reply.reason or ""), 200)
    assert reply.state == "waiting"
    assert reply.reason.endswith("the current is too strong")
    boat.position_m = 18 + 0j  # it swings out of the berth's circle, keeping station
    assert boat.step().reason == reply.reason
    boat.route(["p0"])
    assert boat.until(lambda reply: reply.collect).piece == "p0"
    boat.until(lambda reply: reply.state == "done")
