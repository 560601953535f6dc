"""The tracking mission's step, with a boat that shares no code with it."""

from itertools import groupby

import numpy as np
import pytest
import shapely
from scripted_sea import EPOCH_S, Boat

from seahelm.core.chart import Chart
from seahelm.core.messages import Control, Hold, Range, Restart, Tick, Waypoint

TARGET = 70 + 40j


def error_m(boat, target=TARGET):
    return abs(boat.local(boat.replies[-1].targets[0]) - target)


def polygon(boat, points):
    return [[boat.geodetic(point)[1::-1] for point in (*points, points[0])]]


@pytest.mark.parametrize("origin", [(48.0, -5.0), (-17.0, 179.9995), (89.9995, 30.0)])
@pytest.mark.parametrize("pilot", ["learned", "orbit", "greedy"])
def test_every_pilot_finds_a_transponder_anywhere_on_earth(origin, pilot):
    boat = Boat(origin, current=0.15 - 0.1j, pilot=pilot)
    assert boat.sail(100, TARGET).state == "tracking"
    assert error_m(boat) < boat.replies[-1].targets[0].accuracy < 1.5


@pytest.mark.parametrize("pilot", ["learned", "orbit", "greedy"])
def test_every_pilot_keeps_up_with_a_moving_target(pilot):
    def target(time_s):
        return TARGET + 0.4 * time_s

    boat = Boat(pilot=pilot, target_speed=0.5)
    boat.sail(150, target)
    assert error_m(boat, target(boat.time_s)) < 5
    assert abs(boat.place - target(boat.time_s)) < 100


def test_the_first_fix_asks_for_a_ping_and_has_no_estimate():
    reply = (boat := Boat()).tell(boat.fix())
    assert (reply.ping, reply.targets) == (["1"], [])


def test_pings_come_no_faster_than_the_modem_allows():
    boat = Boat()
    boat.sail(10, TARGET)
    assert sum(bool(reply.ping) for reply in boat.replies) == 10


def test_a_waypoint_is_beyond_the_turning_circle():
    boat = Boat()
    for _ in range(20):
        decided_at = boat.place
        boat.sail(1, TARGET)
        assert abs(boat.waypoint - decided_at) > 2 * boat.settings.turn_radius


def test_decisions_are_spaced_by_distance_and_not_by_pings():
    boat = Boat(turn_radius=500.0, ping_interval=1.0)
    boat.sail(100, TARGET)
    assert 9 <= sum(isinstance(reply.command, Waypoint) for reply in boat.replies) <= 12


def test_a_stalled_vehicle_still_decides():
    boat, decided_s = Boat(), []
    boat.sail(5, TARGET)
    for _ in range(55):
        boat.time_s += 1
        if boat.tell(boat.fix()).command:
            decided_s.append(boat.time_s)
    assert np.diff(decided_s).tolist() == [18, 18]


def test_the_estimate_is_for_the_time_of_the_event():
    boat = Boat(target_speed=0.5)
    boat.sail(120, lambda time_s: TARGET + 0.4j * time_s)
    earlier, later = (boat.local(reply.targets[0]) for reply in boat.replies[-2:])
    assert later - earlier == pytest.approx(0.8j, abs=0.1)


def test_silence_brings_a_search_then_a_hold_and_a_range_ends_it():
    boat = Boat(hold_after=200.0)
    boat.sail(40, TARGET)
    boat.replies.clear()
    boat.sail(40, None)
    states = [state for state, _ in groupby(reply.state for reply in boat.replies)]
    assert states == ["tracking", "searching", "holding"]
    assert [reply.command for reply in boat.replies if reply.state == "holding"].count(Hold()) == 1
    assert abs(boat.place - TARGET) < 60
    assert error_m(boat) < 2

    assert boat.sail(2, TARGET).state == "tracking"
    assert boat.waypoint is not None


def test_the_search_spirals_out_to_a_target_beyond_reach():
    boat = Boat(max_range=100.0, hold_after=3000.0)
    boat.sail(300, 170 + 0j)
    assert boat.replies[1].state == "searching"
    assert error_m(boat, 170) < 1


def test_it_stops_at_the_wanted_accuracy():
    boat = Boat(accuracy=1.5)
    reply = boat.sail(120, TARGET)
    assert (reply.state, boat.waypoint) == ("done", None)
    assert error_m(boat) < reply.targets[0].accuracy <= 1.5
    assert not any(reply.ping for reply in boat.replies[-30:])


@pytest.mark.parametrize("pilot", ["learned", "orbit", "greedy"])
def test_a_smaller_scale_gives_wider_loops(pilot):
    def loop_m(scale):
        boat = Boat(pilot=pilot, scale=scale)
        boat.sail(200, TARGET)
        return np.mean(abs(np.array(boat.track[300:]) - TARGET))

    assert loop_m(1.5) > 1.6 * loop_m(None)


def test_the_stand_off_is_kept_once_the_target_is_found():
    boat = Boat(stand_off=60.0)
    boat.sail(150, 150 + 0j)
    assert abs(np.array(boat.track) - 150).min() > 60
    assert error_m(boat, 150) < 1


def test_it_leaves_a_bay_for_a_target_behind_the_land():
    bay = [-60 + 90j, 90 + 90j, 90 - 90j, -60 - 90j, -60 - 70j, 70 - 70j, 70 + 70j, -60 + 70j]
    boat = Boat(chart=Chart(land=[polygon(Boat(), bay)]))
    boat.sail(300, 300 + 0j)
    track = shapely.LineString([(place.real, place.imag) for place in boat.track])
    assert not track.intersects(shapely.Polygon([(point.real, point.imag) for point in bay]))
    bearings_rad = np.unwrap(np.angle(np.array(boat.track) - 300))
    assert np.ptp(bearings_rad) > 2 * np.pi  # it has been right round the target


def test_the_fence_holds_though_the_target_is_outside_it():
    boat = Boat(
        chart=Chart(fence=[polygon(Boat(), [-50 - 50j, 50 - 50j, 50 + 50j, -50 + 50j])]),
        current=0.2,
    )
    boat.sail(150, TARGET)
    track = np.array(boat.track)
    assert max(abs(track.real).max(), abs(track.imag).max()) < 50
    assert error_m(boat) < 2


def test_a_range_between_fixes_is_placed_by_dead_reckoning():
    boat = Boat()
    boat.sail(10, TARGET)
    boat.tell(boat.fix())
    sounding = boat.tell(Range(EPOCH_S + boat.time_s + 1.5, "1", 90.0)).sounding
    assert boat.local(sounding) == pytest.approx(boat.place + 1.5 * boat.heading, abs=0.1)


def finished():
    boat = Boat(accuracy=1.5)
    assert boat.sail(120, TARGET).state == "done"
    return boat


def test_done_survives_a_prompt_restart():
    boat = finished()
    boat.tell(Restart(EPOCH_S + boat.time_s))
    boat.time_s += 60
    assert boat.tell(boat.fix()).state == "done"


@pytest.mark.parametrize(("later_s", "away_m"), [(7 * 86_400, 5_000), (7 * 86_400, 0), (60, 5_000)])
def test_the_old_fix_is_not_reported_after_a_long_gap_or_far_away(later_s, away_m):
    boat = finished()
    boat.tell(Restart(EPOCH_S + boat.time_s))
    boat.time_s, boat.place = boat.time_s + later_s, boat.place + away_m
    waiting = boat.tell(Tick(EPOCH_S + boat.time_s))
    assert (waiting.state, bool(waiting.targets)) == ("holding", later_s < 3_600)
    reply = boat.tell(boat.fix())
    assert (reply.state, reply.targets, reply.ping) == ("searching", [], ["1"])
    assert boat.sail(120, TARGET + away_m + 30).state == "done"
    assert error_m(boat, TARGET + away_m + 30) < 1.5


def test_done_does_not_survive_being_taken_elsewhere():
    boat = finished()
    boat.tell(Control(EPOCH_S + boat.time_s, granted=False))
    boat.waypoint = boat.place + 1_000
    assert boat.sail(30, None).state == "waiting"
    assert any(reply.ping for reply in boat.replies[-6:])
