"""Takeovers, time-outs and breakdowns, as the pure step sees them."""

import math

import numpy as np
import pytest

from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Control, Hold, Nav, Range, Restart, Stop, Tick, Waypoint
from seahelm.estimation.filters.multi_hypothesis import MultiHypothesis
from seahelm.guidance.settings import TrackSettings
from seahelm.guidance.tracking import Tracker
from seahelm.pilots.interface import Decision

FRAME = LocalFrame(47.0, -5.0)


class Straight:
    def decide(self, view, memory=None):
        return Decision(np.float64(0))


class Guidance:
    def __init__(self, pilot=None, **settings):
        self.tracker = Tracker(TrackSettings(**settings), Chart(), pilot or Straight())
        self.state = None

    def __call__(self, *events):
        for event in events:
            self.state, reply = self.tracker.step(self.state, event)
        return reply


def fix(time, east_m=None, heading=90.0, **more):
    """Eastwards at 1 m/s."""
    lat, lon = FRAME.to_geodetic(np.array([time if east_m is None else east_m, 0.0]))
    return Nav(time, float(lat), float(lon), heading, **more)


def under_way(pilot=None, **settings):
    """At 10 s, with a waypoint standing."""
    guidance = Guidance(pilot, **settings)
    assert isinstance(guidance(fix(0), Range(0, "1", 200.0)).command, Waypoint)
    guidance(*map(fix, range(1, 11)))
    return guidance


def sounded_at(reply):
    return FRAME.to_local(reply.sounding.lat, reply.sounding.lon)


def test_a_takeover_silences_commands_but_not_the_estimate():
    guidance = under_way()
    events = [Control(10, False, "manual"), fix(20), Range(20, "1", 190.0), Tick(90), Stop(91)]
    replies = [guidance(event) for event in events]
    assert {(each.state, each.command, each.reason) for each in replies} == {
        ("waiting", None, "manual")
    }
    assert replies[1].ping == ["1"]
    assert replies[2].sounding


def test_a_takeover_before_the_first_fix_is_remembered():
    reply = Guidance()(Control(0, False), fix(0), Range(0, "1", 200.0))
    assert (reply.state, reply.command) == ("waiting", None)


def test_a_takeover_is_obeyed_whatever_its_time():
    reply = under_way()(Control(-5_000, False))
    assert (reply.state, reply.error) == ("waiting", None)


def test_handing_back_steers_at_the_next_fix_however_long_the_silence():
    guidance = under_way(hold_after=60)
    guidance(Control(10, False), fix(500, 50))
    assert guidance(Control(500, True)).command is None
    assert isinstance(guidance(fix(501, 50)).command, Waypoint)


def test_lost_navigation_holds_and_a_fix_resumes():
    guidance = under_way()
    assert guidance(Tick(12)).command is None
    reply = guidance(Tick(14))
    assert (reply.command, reply.reason) == (Hold(), "the fixes have stopped")
    reply = guidance(Range(14.5, "1", 190.0))
    assert (reply.state, reply.sounding) == ("holding", None)
    assert isinstance(guidance(fix(15)).command, Waypoint)


def test_a_tick_from_a_wild_clock_does_not_shut_out_later_fixes():
    guidance = under_way()
    guidance(Tick(1e10))
    assert guidance(fix(11)).error is None


@pytest.mark.parametrize("step_s", [-3_600, 1e8])
def test_a_clock_step_is_refused_until_it_persists(step_s):
    guidance = under_way()
    before = guidance(fix(11)).targets[0]
    replies = [guidance(fix(step_s + time, time)) for time in range(12, 22)]
    assert all(reply.error and reply.command is None for reply in replies[:-1])
    assert replies[-1].error is None
    assert replies[-1].targets[0].accuracy < 1.5 * before.accuracy


def test_a_low_battery_keeps_a_vehicle_in_until_it_is_well_above_the_reserve():
    guidance = Guidance()
    reply = guidance(fix(0, 0, battery=0.14))
    assert (reply.command, reply.reason) == (Hold(), "the battery is low")
    assert guidance(fix(1, 0, battery=0.18), fix(2, 0), Range(2, "1", 190.0)).state == "holding"
    assert isinstance(guidance(fix(3, 0, battery=0.21), Range(3, "1", 190.0)).command, Waypoint)


@pytest.mark.parametrize("failure", [lambda: 1 / 0, lambda: Decision(math.nan), lambda: None])
def test_a_failing_pilot_holds_and_is_tried_again(failure):
    pilot = Straight()
    guidance = under_way(pilot)
    pilot.decide = lambda view, memory: failure()
    reply = guidance(Range(10, "1", 190.0))
    assert reply.command == Hold()
    assert reply.reason.startswith("the pilot")
    assert guidance(fix(11)).reason == reply.reason
    del pilot.decide
    assert isinstance(guidance(Range(11, "1", 190.0)).command, Waypoint)


def test_an_estimate_that_is_not_finite_is_dropped_and_begun_again(monkeypatch):
    guidance, sound = under_way(), MultiHypothesis.belief
    with monkeypatch.context() as patch:
        patch.setattr(
            MultiHypothesis,
            "belief",
            lambda *arguments: sound(*arguments)._replace(position_m=np.full(2, np.nan)),
        )
        guidance(fix(11))
        reply = guidance(Range(11, "1", 195.0))
    assert (reply.state, reply.targets) == ("searching", [])
    assert guidance(fix(12)).targets == []
    reply = guidance(Range(12, "1", 190.0))
    assert reply.state == "tracking"
    assert math.isfinite(reply.targets[0].accuracy)


def test_a_stop_holds_until_a_restart_which_takes_any_clock():
    guidance = under_way()
    assert guidance(Stop(10)).command == Hold()
    assert guidance(fix(11), Range(11, "1", 190.0)).state == "holding"
    assert guidance(Restart(11)).command is None
    reply = guidance(fix(-3_600, 300))
    assert isinstance(reply.command, Waypoint)
    assert reply.targets


def test_a_late_range_is_paired_with_the_place_of_its_ping():
    assert sounded_at(under_way()(Range(10, "1", 195.0, age=3.5))) == pytest.approx(
        [6.5, 0], abs=1e-3
    )


def test_the_lever_arm_turns_with_the_heading():
    guidance = Guidance(lever_forward=-3.0, lever_starboard=1.0, lever_down=2.0)
    reply = guidance(fix(0, heading=90, depth=5), Range(0, "1", 200.0))
    assert sounded_at(reply) == pytest.approx([-3, -1], abs=1e-3)
    assert reply.sounding.depth == 7
    reply = guidance(fix(10, 0, heading=0), Range(10, "1", 200.0))
    assert sounded_at(reply) == pytest.approx([1, -3], abs=1e-3)


@pytest.mark.parametrize(
    ("event", "error"),
    [
        (Range(10, "1", 195.0, age=6), "older than the last"),
        (Range(10, "1", 195.0, age=5), "repeats"),
        (Range(10, "2", 195.0), "tracks target '1'"),
    ],
)
def test_a_stale_repeated_or_foreign_range_changes_nothing(event, error):
    guidance = under_way()
    guidance(Range(10, "1", 195.0, age=5))
    before = guidance.state
    assert error in guidance(event).error
    assert guidance.state is before


def test_a_range_from_a_gap_in_the_fixes_is_refused():
    assert "no fix near" in under_way()(fix(100), Range(100, "1", 195.0, age=45)).error
    assert "no fix near" in Guidance()(fix(0), Range(1, "1", 195.0, age=2)).error
