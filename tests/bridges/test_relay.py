"""The relay, between real guidance and a vehicle that notes what it is told."""

import json
import math

import msgspec
import pytest
from fleet_missions import Skiff, context, pieces_at, place
from synthetic_runs import MONTEREY, away

from seahelm.bridges.relay import ControlLostError, NavEvent, Relay
from seahelm.core.chart import Chart
from seahelm.core.messages import CollectEvent
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking import Tracker
from seahelm.links.stdio import parse
from seahelm.pilots.orbit import Orbit


class Bench:
    """Plays guidance's process, the vehicle, the audience and the clock."""

    def __init__(self):
        self.tracker, self.state = Tracker(TrackSettings(), Chart(), Orbit()), None
        self.now_s, self.taken = 0.0, False
        self.events, self.commands, self.warnings = [], [], []
        self.relay = Relay(self, self, self, fix_timeout_s=5.0, clock=lambda: self.now_s)

    def ask(self, event):
        self.state, reply = self.tracker.step(self.state, parse(json.dumps(event).encode()))
        return msgspec.to_builtins(reply)

    def require_alive(self):
        pass

    def supervise(self, here):
        if self.taken:
            raise ControlLostError("taken")

    engage = supervise

    def go_to(self, here, lat, lon):
        self.commands.append("waypoint")

    def hold(self, here):
        self.commands.append("hold")

    def publish(self, event, reply):
        self.events.append(event)

    def warn(self, text):
        self.warnings.append(text)

    def fix(self):
        return NavEvent(self.now_s, *away(MONTEREY, 0, self.now_s), 0.0)

    def sail(self, seconds, alter=lambda fix: fix):
        """Gives the commands of that time."""
        self.commands.clear()
        for _ in range(seconds):
            self.now_s += 1
            self.relay.take_fix(alter(self.fix()))
            if self.now_s % 10 == 1:
                self.relay.take_range(self.now_s, "1", 300.0)
            self.relay.watch()
        return set(self.commands)


@pytest.fixture
def bench():
    return Bench()


@pytest.fixture
def steering(bench):
    bench.sail(1)
    assert bench.relay.enable(True) == (True, "steering")
    assert bench.sail(30) == {"waypoint"}
    return bench


def test_nothing_moves_until_steering_is_enabled(bench):
    assert bench.relay.enable(True) == (False, "there is no navigation")
    bench.sail(60)
    bench.relay.stop()
    assert bench.commands == []
    assert [event["granted"] for event in bench.events if "granted" in event] == [False]


def test_a_takeover_lasts_until_steering_is_enabled_again(steering):
    steering.taken = True
    assert steering.sail(1) == set()
    assert steering.relay.enable(True) == (False, "taken")
    steering.taken = False
    assert steering.sail(60) == set()
    assert steering.relay.enable(True)[0]
    assert steering.sail(30) == {"waypoint"}


def test_disabling_holds_once(steering):
    assert steering.relay.enable(False)[0]
    assert steering.commands[-1] == "hold"
    assert steering.sail(60) == set()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda fix: fix._replace(lat=math.nan),
        lambda fix: fix._replace(lat=0.0, lon=0.0),
        lambda fix: fix._replace(time=31.0),
        lambda fix: fix._replace(lat=fix.lat + 1 + fix.time % 2),
    ],
    ids=["not a number", "no position yet", "frozen", "jumping"],
)
def test_bad_navigation_brings_a_hold_and_good_navigation_ends_it(steering, spoil):
    assert steering.sail(5, spoil) == set()
    assert steering.sail(20, spoil) == {"hold"}
    assert not steering.relay.enable(True)[0]
    steering.sail(30)
    assert steering.commands[-1] == "waypoint"


def test_fast_fixes_are_thinned(bench):
    for step in range(80):
        bench.now_s = step / 8
        bench.relay.take_fix(bench.fix())
    assert [event["time"] for event in bench.events if event["type"] == "nav"] == list(range(10))


def test_a_late_range_keeps_its_age_and_a_lost_ping_is_null(bench):
    bench.sail(8)
    bench.relay.take_range(6.5, "1", math.inf)
    assert bench.events[-1] == {
        "type": "range",
        "time": 8,
        "target": "1",
        "range": None,
        "age": 1.5,
    }
    assert bench.warnings == []


def test_a_range_from_another_clock_does_not_spoil_the_fixes(steering):
    steering.relay.take_range(1e9, "1", 300.0)
    steering.sail(10)
    assert ["dropped a range" in warning for warning in steering.warnings] == [True]


def test_it_carries_a_collecting_run_too(bench):
    skiff = Skiff(context(pieces_at(80j), charge=1.0))
    skiff.route(["p0"])
    bench.ask = lambda event: msgspec.to_builtins(
        skiff.tell(parse(json.dumps(event).encode(), CollectEvent))
    )
    bench.fix = lambda: NavEvent(bench.now_s, *place(1j * min(bench.now_s, 80)), 0.0)
    bench.relay.take_range = lambda *_: None
    bench.sail(1)
    assert bench.relay.enable(True) == (True, "steering")
    assert bench.sail(70) == {"waypoint"}
    assert "hold" in bench.sail(15)
    assert (skiff.replies[-1].state, bench.warnings) == ("collecting", [])
