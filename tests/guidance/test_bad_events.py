"""A line that cannot be used gets an error, and the mission goes on as if it had never come."""

import copy
import json
import math

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace
from scripted_sea import EPOCH_S, Boat

from seahelm.core.messages import Nav, Range
from seahelm.links.interface import Unreadable
from seahelm.links.stdio import parse

TARGET = 70 + 40j


@pytest.fixture(scope="module")
def under_way():
    boat = Boat()
    boat.sail(30, TARGET)
    boat.tell(boat.fix())
    boat.tell(Range(EPOCH_S + boat.time_s, "1", math.hypot(abs(boat.place - TARGET), 30)))
    return boat


def fork(boat):
    twin = copy.copy(boat)
    twin.random, twin.track, twin.replies = copy.deepcopy(boat.random), [], []
    return twin


def carry_on(boat):
    boat.time_s, boat.replies = boat.time_s + 1, []
    boat.sail(2, TARGET)
    return boat.replies


def spoilers():
    back_s = st.floats(0.01, 1e6)
    return st.one_of(
        st.just(lambda fix: fix),
        st.just(lambda fix: Range(fix.time, "1", 95.0)),
        st.just(lambda fix: Range(fix.time + 0.5, "2", 95.0)),
        back_s.map(lambda s: lambda fix: replace(fix, time=fix.time - s)),
        back_s.map(lambda s: lambda fix: Range(fix.time - s, "1", 95.0)),
        st.floats(1e7, 1e10).map(lambda s: lambda fix: replace(fix, time=fix.time + s)),
        st.floats(1e7, 1e10).map(lambda s: lambda fix: Range(fix.time + s, "1", 95.0)),
        st.floats(0.001, 100).map(
            lambda deg: lambda fix: replace(fix, time=fix.time + 0.5, lat=fix.lat - deg)
        ),
    )


@settings(max_examples=60)
@given(st.lists(spoilers(), min_size=1, max_size=5))
def test_repeats_jumps_and_time_going_back_change_nothing(under_way, spoil):
    boat, last = fork(under_way), under_way.replies[-1]
    for spoiled in spoil:
        reply = boat.tell(spoiled(boat.fix()))
        assert reply.error
        assert (reply.state, reply.targets) == (last.state, last.targets)
        assert (reply.command, reply.ping) == (None, [])
    assert carry_on(boat) == carry_on(fork(under_way))


@given(
    st.sampled_from(["time", "lat", "lon", "heading", "depth", "range"]),
    st.sampled_from([math.nan, math.inf, -math.inf, 1e300, -1e300, "3", [], True]),
)
def test_a_value_that_is_no_sane_number_is_unreadable(field, value):
    event = Range(0.0, "1", 5.0) if field == "range" else Nav(0.0, 1.0, 2.0, 3.0)
    line = json.dumps(msgspec.to_builtins(event) | {field: value})
    assert isinstance(parse(line.encode()), Unreadable)


@settings(max_examples=40)
@given(st.lists(st.tuples(st.floats(0.001, 1e5), st.none() | st.floats(0, 1e5)), max_size=12))
def test_any_ranges_at_any_times_give_finite_replies(under_way, pings):
    boat, known = fork(under_way), True
    for elapsed_s, range_m in pings:
        boat.time_s += elapsed_s
        boat.tell(boat.fix())
        targets = boat.tell(Range(EPOCH_S + boat.time_s, "1", range_m)).targets
        known = bool(range_m) or (known and elapsed_s <= 3_600)
        assert len(targets) == known
        for target in targets:
            (east, mixed), (_, north) = target.cov
            assert math.isfinite(target.lat + target.lon)
            assert east > 0
            assert east * north > mixed**2


@pytest.mark.parametrize("step", [{"time_s": -3600.0}, {"time_s": 1e8}, {"place": 400.0}])
def test_a_jump_that_persists_is_accepted(under_way, step):
    boat = fork(under_way)
    for name, change in step.items():
        setattr(boat, name, getattr(boat, name) + change)
    reply = boat.sail(12, TARGET)
    assert boat.replies[0].error
    assert (reply.error, reply.state) == (None, "tracking")
    assert abs(boat.local(reply.targets[0]) - TARGET) < 3


def test_a_first_fix_from_null_island_does_not_spoil_the_mission():
    boat = Boat()
    boat.tell(Nav(EPOCH_S - 1, 0.0, 0.0, 0.0))
    reply = boat.sail(80, TARGET)
    assert abs(boat.local(reply.targets[0]) - TARGET) < 1.5
