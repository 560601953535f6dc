"""Orders, for both missions."""

import pytest
import shapely
from fleet_missions import START, box, context, pieces_at, place
from guidance.vehicle.launch import MISSIONS, Launch

from seahelm.core.chart import Chart
from seahelm.core.messages import Control, Hold, Nav, Order, Restart, Routes, Sighting, Waypoint
from seahelm.guidance.collecting.collector import Collector
from seahelm.guidance.collecting.replanning import request

both = pytest.mark.parametrize("mission", MISSIONS)


@both
def test_a_hold_stops_it_at_once_and_outlasts_a_restart_until_it_is_told_to_resume(mission):
    boat = Launch(mission).sail(200)
    reply = boat.order("hold")
    assert (reply.state, reply.command, reply.fleet[0].state) == ("holding", Hold(), "holding")
    held_m = boat.position_m
    boat.tell(Restart(boat.time))
    assert boat.sail(300).position_m == held_m
    boat.order("resume")
    assert abs(boat.sail(100).position_m - held_m) > 50


@both
def test_it_comes_home_round_land_and_stays_until_it_is_told_to_resume(mission):
    island = shapely.box(150, -40, 190, 40)
    boat = Launch(mission, chart=Chart(land=[box(150 - 40j, 190 + 40j)]))
    boat.until(lambda: boat.position_m.real > 300)
    assert boat.order("home").state == "returning"
    boat.until(boat.is_home, within_s=450)
    assert boat.sail(300).is_home()
    assert (boat.reply.state, boat.reply.reason) == ("holding", "at home, as ordered")
    assert boat.wake.distance(island) > 1
    boat.order("resume")
    boat.route()
    boat.until(lambda: abs(boat.position_m - 900) < 100, within_s=1_500)


@both
@pytest.mark.parametrize("order", ["hold", "home", "resume"])
def test_a_takeover_outranks_an_order_which_then_stands(mission, order):
    boat = Launch(mission).sail(100)
    boat.tell(Control(boat.time, granted=False))
    since = len(boat.replies)
    boat.order(order)
    boat.sail(20)
    assert {(reply.state, reply.command) for reply in boat.replies[since:]} == {("waiting", None)}
    boat.tell(Control(boat.time, granted=True))
    working = "tracking" if mission == "track" else "sailing"
    assert boat.sail(10).reply.state == {"hold": "holding", "home": "returning"}.get(order, working)


@both
def test_a_forgotten_hold_ends_in_time_to_get_home_with_the_reserve(mission):
    boat = Launch(mission, goal_m=3_000, fix_s=10).sail(600)
    boat.order("home")
    boat.until(lambda: abs(boat.position_m) < 200).order("hold")
    boat.until(lambda: boat.reply.state == "returning")
    assert "turned-home" in boat.warnings
    assert 0.15 < boat.until(boat.is_home).battery < 0.21


@both
def test_far_out_it_ends_in_time_for_a_vehicle_that_was_fouled_meanwhile(mission):
    boat = Launch(mission, goal_m=3_000, fix_s=10).sail(1_000)
    boat.order("hold")
    boat.sail(100).power = 0.5
    assert 0.08 < boat.until(boat.is_home).battery < 0.2
    assert "stranding" not in {warning.code for reply in boat.replies for warning in reply.warnings}


@both
def test_but_not_in_its_first_minutes_which_the_spare_counts_down(mission):
    boat = Launch(mission, goal_m=4_000, fix_s=10, lasts_s=10_000.0).sail(3_000)
    assert boat.reply.spare > 600
    boat.order("hold")
    assert boat.sail(10).reply.spare == pytest.approx(300, abs=20)
    assert boat.sail(260).reply.state == "holding"
    assert "fouled" in boat.sail(60).reply.reason
    boat.order("resume")
    boat.route()
    assert boat.sail(20).reply.state in ("tracking", "sailing")


@both
def test_a_hold_on_the_way_home_is_obeyed_for_as_long_as_the_reserve_lasts(mission):
    boat = Launch(mission, goal_m=3_000)
    boat.until(lambda: boat.reply.state == "returning").until(lambda: abs(boat.position_m) < 100)
    boat.order("hold")
    assert boat.sail(200).reply.state == "holding"
    assert "should be on its way home" in boat.reply.warnings[-1].text
    assert 0.07 < boat.until(boat.is_home).battery < 0.12


@both
def test_an_area_that_is_closed_ahead_is_kept_out_of_until_it_is_opened(mission):
    area, ring = shapely.box(300, -80, 400, 80), box(300 - 80j, 400 + 80j)[0]
    boat = Launch(mission).sail(100)
    assert boat.order("close", id="swimmers", area=ring).error is None
    boat.until(lambda: boat.position_m.real > 500)
    assert boat.wake.distance(area) > 15
    boat.order("home")
    boat.until(boat.is_home)
    assert boat.wake.distance(area) > 10
    boat.order("open", id="swimmers")
    boat.order("resume")
    boat.route()
    assert boat.until(lambda: boat.position_m.real > 500).wake.intersects(area)


@both
def test_one_with_no_room_to_turn_before_a_closed_area_says_so_and_still_gets_home(mission):
    boat = Launch(mission, lasts_s=1_500.0).sail(300)
    bow_m = boat.position_m + 1.5
    boat.order("close", id="a", area=box(bow_m - 100j, bow_m + 100 + 100j)[0])
    assert "cannot-turn" in boat.sail(200).warnings
    assert boat.wake.bounds[2] < bow_m.real
    assert boat.until(boat.is_home).wake.bounds[2] < bow_m.real + 6


@both
def test_a_boat_whose_home_is_closed_waits_outside_and_says_so(mission):
    boat = Launch(mission).sail(400)
    boat.order("close", id=7, area=box(-200 - 200j, 100 + 200j)[0])  # nearest to the east
    boat.order("home")
    boat.until(lambda: "no-way-home" in boat.warnings, within_s=600)
    assert 100 < boat.position_m.real < 160
    boat.order("open", id="7")
    boat.until(boat.is_home, within_s=250)


@pytest.mark.parametrize(("mission", "name"), [("track", "1"), ("collect", "p0")])
def test_with_its_only_goal_withdrawn_it_comes_home_and_is_done(mission, name):
    boat = Launch(mission).sail(200)
    reply, since = boat.order("withdraw", id=name), len(boat.replies)
    assert mission == "track" or reply.debris[0].fate == "withdrawn"
    boat.until(lambda: boat.reply.state == "done", within_s=400)
    assert boat.is_home()
    assert not any(reply.ping or reply.collect for reply in boat.replies[since:])


def test_a_withdrawn_piece_stays_withdrawn_when_it_is_seen_again():
    boat = Launch("collect").sail(50)
    boat.order("withdraw", id="p0")
    boat.tell(Sighting(boat.time, *place(100), "p0"))
    assert not request(boat.guidance.context, *boat.state).debris.ids


@both
@pytest.mark.parametrize(
    ("order", "cause"),
    [
        ({"order": "hold", "boat": 2}, "boat must be"),
        ({"order": "close", "area": box(0j, 9 + 9j)[0]}, "needs an id"),
        ({"order": "close", "id": "a"}, "a ring of 3"),
        ({"order": "close", "id": "a", "area": [(3, 41), (4, 42), (4, 41), (3, 42)]}, "crosses"),
        ({"order": "close", "id": "a", "area": [(3, 91), (4, 42), (4, 41)]}, "latitude"),
        ({"order": "close", "id": "old", "area": box(0j, 9 + 9j)[0]}, "open it first"),
        ({"order": "open", "id": "a"}, "no area 'a'"),
        ({"order": "withdraw", "id": "x"}, "'x'"),
        ({"order": "charge"}, "needs a charge"),
        ({"order": "charge", "charge": 80}, "from 0 to 1"),
    ],
)
def test_an_order_that_cannot_be_obeyed_is_refused_and_changes_nothing(mission, order, cause):
    boat = Launch(mission).sail(10)
    boat.order("close", id="old", area=box(-900 - 900j, -800 - 800j)[0])
    before = boat.state
    assert cause in boat.order(**order).error
    assert boat.state is before


def test_an_order_for_one_boat_leaves_the_other_at_work_and_out_of_no_plan():
    collector, state = Collector(context(pieces_at(500, -500), boats=2)), None

    def tell(event):
        nonlocal state
        state, reply = collector.step(state, event)
        return reply

    def fixes(clock_s):
        return [tell(Nav(START + clock_s, *place(m), 90, battery=1, boat=n)) for n, m in berths]

    berths = [(1, 0j), (2, 14j)]
    tell(Routes(START, [[["p0"]], [["p1"]]], 9, [1, 1]))
    assert all(isinstance(reply.command, Waypoint) for reply in fixes(0))
    reply = tell(Order(START, "hold", boat=2))
    assert (reply.boat, reply.command) == ("2", Hold())
    assert [reply.state for reply in fixes(1)] == ["sailing", "holding"]
    tell(Order(START, "home", boat="1"))
    assert request(collector.context, *state).numbers == [1]


@both
def test_the_reply_to_an_order_says_nothing_that_is_no_longer_or_not_yet_so(mission):
    boat = Launch(mission)
    assert boat.order("home").state == "waiting"
    boat.order("hold")
    boat.step()
    assert boat.order("resume").fleet[0].reason == "until its next fix"


def test_a_boat_that_comes_in_empty_while_its_plan_is_awaited_has_not_used_a_trip():
    boat = Launch("collect")
    boat.tell(Routes(boat.time, [[]], 0, [1]))
    boat.position_m, boat.gauge = 25 + 0j, lambda _: None
    boat.sail(10).order("charge", charge=1.0)
    assert boat.until(boat.is_home, within_s=60).sail(10).reply.state == "waiting"
    boat.route()
    boat.until(lambda: boat.position_m.real > 50, within_s=100)


@both
def test_a_boat_that_is_truly_aground_is_not_driven_on_until_it_is_told(mission):
    boat = Launch(mission, chart=Chart(land=[box(-100 - 200j, -3 + 200j)]), fix_s=1)
    boat.position_m, boat.power = -5 + 0j, 0.0
    assert "ashore" in boat.sail(5).warnings
    boat.until(lambda: boat.waypoint_m is None, within_s=25)
    assert all(reply.command is None for reply in boat.sail(200).replies[-200:])
    assert "aground" in boat.warnings
    boat.power = 1.0
    boat.order("resume")
    boat.route()
    boat.until(lambda: boat.position_m.real > 50, within_s=100)


@both
def test_in_a_stream_such_a_hold_ends_with_enough_to_get_home_though_fouled_meanwhile(mission):
    boat = Launch(mission, goal_m=3_000)
    boat.current_mps = lambda _: 0.3 + 0j
    boat.until(lambda: "turned-home" in boat.warnings).until(lambda: abs(boat.position_m) < 150)
    boat.order("hold")
    boat.sail(20).power = 0.55
    assert boat.until(boat.is_home).battery > 0


def dragged(boat, by_mps, seconds):
    for _ in range(seconds // boat.fix_s):
        if boat.waypoint_m is None:
            boat.position_m += by_mps * boat.fix_s
        boat.step()
    return boat


@both
def test_one_that_is_dragged_from_a_hold_says_how_far_until_it_is_under_way_again(mission):
    boat = Launch(mission, lasts_s=40_000.0).sail(200)
    boat.order("hold")
    assert not dragged(boat.sail(10), 0.1j, 250).warnings
    [warning] = dragged(boat, 0.1j, 250).reply.warnings
    assert (boat.reply.state, warning.code) == ("holding", "dragging")
    assert "is 50 m off" in warning.text
    boat.order("resume")
    assert not boat.sail(15).warnings
    boat.order("hold")
    assert not boat.sail(60).warnings


@both
@pytest.mark.parametrize(("by_mps", "state"), [(0.0, "holding"), (-0.15, "returning")])
def test_in_a_strong_stream_a_hold_ends_if_it_cannot_be_kept(mission, by_mps, state):
    boat = Launch(mission, goal_m=3_000, fix_s=10, lasts_s=40_000.0)
    boat.current_mps = lambda _: -0.6 + 0j
    boat.sail(1_500).order("hold")
    assert dragged(boat, by_mps, 230).reply.state == state


@both
def test_one_that_is_moved_about_its_berth_is_not_dragging(mission):
    boat = Launch(mission).sail(60)
    boat.order("home")
    boat.until(boat.is_home).sail(10).position_m = 50j
    assert not any(reply.warnings for reply in boat.sail(10).replies)
