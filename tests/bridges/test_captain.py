from types import SimpleNamespace

import pytest
from bridges.stand_ins import captain_model as states
from synthetic_runs import MONTEREY, away

from seahelm.bridges.captain import Captain
from seahelm.bridges.interface import ControlLostError, NavEvent, Place

HERE = NavEvent(0.0, *MONTEREY, 0.0, depth=2.0)
GOAL, NEXT_GOAL = Place(*away(MONTEREY, 90, 20)), Place(*away(MONTEREY, 0, 20))
KEEP = "enable_keep_position_non_holonomic"


def short_of_goal(distance_m):
    return NavEvent(0.0, *away(GOAL, 270, distance_m), 0.0)


@pytest.fixture
def clock():
    return SimpleNamespace(now_s=0.0)


@pytest.fixture
def model():
    return states.CaptainModel()


@pytest.fixture
def captain(model, clock):
    captain = Captain(model.call, speed_mps=0.3, depth_m=None, clock=lambda: clock.now_s)
    captain.hear_navigation(HERE)
    return captain


def navigate(captain, clock, seconds):
    for _ in range(seconds):
        clock.now_s += 1
        captain.hear_navigation(HERE._replace(time=clock.now_s))


@pytest.fixture
def under_way(captain, model, clock):
    captain.hear_status(states.IDLE)
    captain.engage(HERE)
    captain.go_to(HERE, GOAL)
    model.calls.clear()
    navigate(captain, clock, 2)
    return captain


def test_each_manoeuvre_is_cancelled_before_the_next(under_way, model):
    under_way.go_to(HERE, NEXT_GOAL)
    under_way.hold(HERE)
    under_way.hold(HERE)
    under_way.go_to(HERE._replace(depth=0.5), GOAL)
    assert model.calls == [
        *("disable_section", "enable_section"),
        *("disable_section", KEEP),
        *("disable_keep_position", "enable_section"),
    ]
    assert [model.section[name] for name in ("final_x", "final_y", "final_depth")] == [*GOAL, 2.0]


@pytest.mark.parametrize("state", [None, states.GOTO, states.MISSION, 4, 5, 6])
def test_a_busy_or_unheard_captain_is_not_engaged(captain, state):
    if state is not None:
        captain.hear_status(state)
    with pytest.raises(ControlLostError):
        captain.engage(HERE)


def test_a_vehicle_that_keeps_position_is_taken_from_there(captain, model):
    model.call(KEEP)
    captain.hear_status(model.state)
    captain.engage(HERE._replace(depth=-0.2))
    captain.go_to(HERE, GOAL)
    assert (model.state, model.section["final_depth"]) == (states.SECTION, 0.0)


@pytest.mark.parametrize(
    "state", [states.IDLE, states.GOTO, states.MISSION, states.KEEP_POSITION, 4, 5]
)
def test_any_state_that_we_did_not_cause_is_a_takeover(under_way, model, state):
    under_way.hear_status(state)
    with pytest.raises(ControlLostError):
        under_way.supervise(HERE)
    assert model.calls == []


def test_a_status_from_between_two_sections_is_no_takeover(under_way, model, clock):
    under_way.go_to(HERE, NEXT_GOAL)
    under_way.hear_status(states.IDLE)
    navigate(under_way, clock, 2)
    under_way.supervise(HERE)
    assert model.state == states.SECTION


def test_a_cancel_that_no_status_has_yet_told_is_not_overridden(under_way, model):
    model.state = states.IDLE
    with pytest.raises(ControlLostError):
        under_way.go_to(short_of_goal(3.1), NEXT_GOAL)
    assert model.state == states.IDLE


def test_arrival_is_no_takeover(under_way, model):
    model.state = states.IDLE
    under_way.go_to(short_of_goal(2.9), NEXT_GOAL)
    assert model.state == states.SECTION


def test_on_arrival_the_vehicle_keeps_position(under_way, model):
    model.state = states.IDLE
    under_way.hear_status(states.IDLE)
    under_way.supervise(short_of_goal(0.5))
    assert model.calls == [KEEP]


def test_a_section_starts_astern_on_the_line_to_its_goal(under_way, model):
    start = model.section["initial_x"], model.section["initial_y"]
    assert start == pytest.approx(away(MONTEREY, 270, 15), abs=2e-6)


@pytest.mark.parametrize(("holding", "lasts_s"), [(True, 3600), (False, 30)])
def test_a_manoeuvre_is_renewed_before_the_captain_ends_it(
    under_way, model, clock, holding, lasts_s
):
    if holding:
        under_way.hold(HERE)
    state, calls_s = model.state, [0.0]
    while clock.now_s < 3 * lasts_s:
        navigate(under_way, clock, 1)
        model.calls.clear()
        under_way.hear_status(model.state)
        under_way.supervise(HERE)
        calls_s += [clock.now_s] * bool(model.calls)
        assert (model.state, clock.now_s - calls_s[-1] < lasts_s) == (state, True)
    assert len(calls_s) < 6


def test_a_refused_section_leaves_the_vehicle_keeping_position(model):
    def call(service, **request):
        return "too far" if request else model.call(service)

    captain = Captain(call, speed_mps=0.3, depth_m=1.0, clock=lambda: 0.0)
    captain.hear_navigation(HERE)
    captain.hear_status(states.IDLE)
    captain.engage(HERE)
    with pytest.raises(ControlLostError, match="too far"):
        captain.go_to(HERE, GOAL)
    assert model.state == states.KEEP_POSITION


def test_the_safety_supervisor_bars_steering_for_as_long_as_it_acts(under_way, model):
    under_way.hear_error_level(1)
    under_way.supervise(HERE)
    under_way.hear_error_level(2)
    for attempt in (under_way.supervise, under_way.engage):
        with pytest.raises(ControlLostError, match="safety supervisor"):
            attempt(HERE)
    assert model.calls == ["disable_section"]
