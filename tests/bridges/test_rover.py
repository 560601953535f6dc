"""The MAVROS bridge's conduct, with no ROS."""

import pytest
from bridges.stand_ins.rover_model import RoverModel
from synthetic_runs import MONTEREY, away

from seahelm.bridges.interface import ControlLostError, NavEvent, Place
from seahelm.bridges.rover import Rover

HERE = NavEvent(0.0, *MONTEREY, 0.0)


def east(metres):
    return Place(*away(MONTEREY, 90, metres))


class Boat(RoverModel):
    """Plays MAVROS too, over a link that loses the next `lost` messages."""

    def __init__(self):
        super().__init__()
        self.now_s, self.lost, self.echo = 0.0, 0, east(500)
        self.rover = Rover(self, 1.0, lambda: self.now_s)

    def send_target(self, place, type_mask):
        self.lost -= 1
        if self.lost < 0:
            self.take_target(place, type_mask)

    def send_command(self, command, *parameters):
        self.lost -= 1
        self.rover.hear_result(command, self.lost < 0 and self.take_command(command, *parameters))

    def run(self, seconds, here=HERE):
        for _ in range(4 * seconds):
            self.now_s += 0.25
            self.rover.hear_state(self)
            if self.echoing and self.echo:
                self.rover.hear_echo(self.echo)
            self.rover.supervise(here)


@pytest.fixture
def boat():
    boat = Boat()
    boat.rover.hear_state(boat)
    boat.rover.engage(HERE)
    boat.run(1)
    boat.rover.go_to(HERE, east(30))
    boat.run(1)
    return boat


def test_a_target_and_the_speed_are_sent_once(boat):
    boat.run(60)
    assert (boat.goal, boat.speed_mps, boat.messages) == (east(30), 1.0, 3)


def test_what_is_lost_is_sent_again(boat):
    boat.lost = 3
    boat.rover.go_to(HERE, east(60), 1.4)
    boat.run(3)
    assert (boat.goal, boat.speed_mps) == (east(60), 1.4)
    boat.lost = 3
    boat.rover.hold(HERE)
    boat.run(4)
    assert boat.goal is None


def test_a_hold_is_a_stop_and_then_silence_so_that_the_boat_keeps_station(boat):
    boat.rover.hold(HERE)
    boat.run(3)
    sent, boat.echo = boat.messages, east(4)
    boat.run(30)
    boat.run(30, NavEvent(0.0, *east(40), 0.0))
    assert (boat.goal, boat.messages) == (None, sent)


def test_a_target_that_is_reached_at_once_is_no_refusal(boat):
    boat.take_target = lambda *_: None
    boat.echo = east(0)
    boat.rover.go_to(HERE, east(1.8))
    boat.run(30)
    assert boat.stops == 0


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"mode": "MANUAL"}, "in MANUAL"),
        ({"armed": False}, "disarmed"),
        ({"system_status": 5}, "failsafe"),
        ({"connected": False}, "lost the autopilot"),
        ({"echo": east(-80)}, "somebody else"),
    ],
)
def test_a_takeover_is_noticed_and_nothing_more_is_sent(boat, change, words):
    sent = boat.messages
    vars(boat).update(change)
    with pytest.raises(ControlLostError, match=words):
        boat.run(1)
    assert boat.messages == sent


def test_a_takeover_that_is_undone_at_once_still_needs_enabling(boat):
    for boat.mode in ("HOLD", "GUIDED"):
        boat.rover.hear_state(boat)
    with pytest.raises(ControlLostError, match="HOLD"):
        boat.run(1)
    boat.speed_mps = 2.0
    boat.rover.engage(HERE)
    boat.rover.go_to(HERE, east(30))
    assert boat.speed_mps == 1.0


def test_with_no_state_it_is_not_engaged():
    with pytest.raises(ControlLostError, match="does not report"):
        Boat().rover.engage(HERE)


def test_a_sub_is_not_sent_to_the_surface(boat):
    masks = []
    boat.take_target, boat.echo = lambda _, type_mask: masks.append(type_mask), None
    boat.rover.go_to(HERE, east(60))
    with pytest.raises(ControlLostError, match="must be a Rover"):
        boat.run(10)
    assert all(mask & 0b100 for mask in masks)
