"""A rough position, for a target that starts out of the modem's reach."""

import pytest
from scripted_sea import Boat

from seahelm.core.chart import Chart
from seahelm.core.errors import InputError

TARGET = 900 - 300j


def near(point):
    return Boat().geodetic(point)[:2]


@pytest.mark.parametrize("error", [0j, 260j])
def test_the_vehicle_goes_there_and_searches_from_there(error):
    boat = Boat(near=near(TARGET + error), max_range=200.0, ping_interval=15.0, hold_after=1500.0)
    boat.sail(220 if error else 130, TARGET)
    assert boat.miss(TARGET)[0] < 1
    assert "holding" not in {reply.state for reply in boat.replies}


def test_the_passage_is_not_silence_but_the_search_is():
    boat = Boat(near=near(TARGET), ping_interval=15.0, hold_after=200.0)
    assert boat.sail(90, None).state == "holding"
    assert abs(boat.place - TARGET) < 250


def test_it_goes_round_land_on_the_way():
    corners = [200 - 300j, 260 - 300j, 260 + 150j, 200 + 150j, 200 - 300j]
    land = [[[near(point)[::-1] for point in corners]]]
    boat = Boat(chart=Chart(land=land), near=near(TARGET), max_range=200.0, ping_interval=15.0)
    boat.sail(150, TARGET)
    assert boat.miss(TARGET)[0] < 2


def test_a_position_with_the_wrong_sign_moves_nothing():
    boat = Boat(near=(48.0, 5.0))
    reply = boat.sail(3, None)
    assert (reply.state, boat.place) == ("holding", 0)
    assert "--near is 747 km away" in reply.reason
    with pytest.raises(InputError, match="near's latitude"):
        Boat(near=(-122.0, 36.0))
