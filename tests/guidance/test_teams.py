"""Several vehicles and targets, against a sea that shares no code with the product."""

import cmath
import copy

import pytest
from scripted_sea import EPOCH_S
from team_sea import Team

from seahelm.core.messages import Order, Packet, Range
from seahelm.runtime.state_codec import decode_state, encode_state


def curving(time_s):
    return 60 + 250j + cmath.rect(250, 0.4 * time_s / 250 - cmath.pi / 2)


def pair(**stated):
    return Team([0j, -80j], {"1": curving}, target_speed=0.5, **stated)


@pytest.fixture(scope="module")
def sailed():
    return pair(loss=0.3).sail(60)


def test_a_pair_on_a_lossy_link_holds_a_turning_target_and_keeps_apart(sailed):
    for boat in sailed.boats:
        error_m, held, _ = sailed.miss(copy.copy(boat), "1")
        assert error_m < 3
        assert held
    assert sailed.closest_m > 10
    assert max(map(len, sailed.packets)) <= 64


def test_each_vehicle_pings_in_its_own_slot(sailed):
    for boat, slot_s in zip(sailed.boats, (0, 6), strict=True):
        times = [EPOCH_S + reply.clock for reply in boat.replies if reply.ping]
        assert len(times) > 55
        assert all((time - slot_s) % 12 < 6 for time in times)


def test_packets_that_come_again_in_any_order_change_nothing(sailed):
    boat = copy.copy(sailed.boats[0])
    theirs = [reply.packet for reply in sailed.boats[1].replies if reply.packet]
    for packet in theirs:  # those that were lost still count, once
        sailed.deliver(boat, packet)
    before = sailed.deliver(boat, theirs[-1])
    for packet in theirs[::-1]:
        after = sailed.deliver(boat, packet)
    assert after.error is None
    assert (after.targets, after.teammates) == (before.targets, before.teammates)


@pytest.mark.parametrize(
    ("data", "cause"),
    [("0a1b", "damaged"), ("xyz", "hexadecimal"), ("00" * 2000, "at most"), (None, "our own")],
)
def test_an_unusable_packet_is_refused_and_changes_nothing(sailed, data, cause):
    boat = sailed.boats[0]
    data = data or [reply.packet for reply in boat.replies if reply.packet][-1]
    state, reply = boat.tracker.step(boat.state, Packet(EPOCH_S + boat.time_s, data))
    assert cause in reply.error
    assert state is boat.state


def test_a_members_state_is_plain_data(sailed):
    boat = copy.copy(sailed.boats[1])
    restored = decode_state(encode_state(boat.state))
    assert (
        boat.tracker.step(restored, boat.fix())[1] == boat.tracker.step(boat.state, boat.fix())[1]
    )


def test_an_order_is_for_a_members_own_number(sailed):
    boat = sailed.boats[1]
    assert boat.tracker.step(boat.state, Order(0, "hold", boat=2))[1].state == "holding"
    assert "boat must be 2" in boat.tracker.step(boat.state, Order(0, "hold", boat=1))[1].error


@pytest.mark.parametrize("fault", ["delay", "fixes"])
def test_one_vehicles_fault_does_not_become_the_teams(fault):
    team = pair()
    sound, faulty = team.boats
    if fault == "delay":
        faulty.spoil = lambda range_m: range_m + 25
    else:
        faulty.fix_error = 20 + 15j
    team.sail(70)
    assert "teammate" in sound.warned()
    error_m, held, _ = team.miss(sound, "1")
    assert error_m < 6
    assert held


def test_a_vehicle_takes_over_from_one_that_falls_silent_and_keeps_clear_of_it():
    targets = {"near": lambda time_s: 0.1 * time_s + 40j, "far": lambda time_s: 0.1 * time_s + 520j}
    team = Team([0j, 480j], targets, target_speed=0.2).sail(15)
    survivor, casualty = team.boats
    team.stop(casualty)
    team.sail(65)
    assert "boat 2" in survivor.warned()["team"]
    assert survivor.place.imag > 130  # within reach of both
    assert max(team.miss(survivor, name)[0] for name in targets) < 15
    assert team.closest_m > 10


def test_wide_turning_vehicles_that_meet_head_on_pass_clear():
    team = Team([-200 + 0j, 200 + 0j], {"1": 0j}, loss=0.3, turn_radius=60.0, separation=20.0)
    team.boats[0].heading, team.boats[1].heading = 1, -1
    assert team.sail(40).closest_m > 20


def test_one_vehicle_surveys_an_array_wider_than_its_reach_and_is_done_when_all_are():
    targets = {"a": 60 + 0j, "b": 400 + 100j, "c": 100 + 450j, "dead": None}
    hints = {"b": 430 + 80j, "c": 80 + 420j}
    stated = {"max_range": 250.0, "speed": 2.0, "accuracy": 3.0, "hold_after": 120.0}
    team = Team([0j], targets, hints=hints, **stated).sail(100)
    (boat,) = team.boats
    while boat.replies[-9].state != "holding" and boat.time_s < 3_000:
        team.sail(5)
    assert boat.replies[-1].state == "holding"
    assert boat.warned()["given-up"].startswith("Target dead:")
    assert {name for reply in boat.replies[-9:] for name in reply.ping} == {"dead"}
    boat.tell(Order(0, "withdraw", id="dead"))
    for name in "abc":
        error_m, _, accuracy_m = team.miss(boat, name)
        assert error_m < 3
        assert accuracy_m <= 3.1
        boat._move(1.0)
    assert boat.replies[-1].state == "done"


def test_a_range_to_an_unlisted_target_is_refused():
    (boat,) = Team([0j], {"a": 50j, "b": 90j}).sail(1).boats
    assert "listed targets" in boat.tell(Range(EPOCH_S + boat.time_s, "c", 50.0)).error


def test_a_vehicle_that_is_held_just_before_a_decision_still_uses_its_teammates_ranges():
    team = pair()
    held = team.sail(2).boats[0]
    held.tell(Order(EPOCH_S + held.time_s, "hold"))
    tracking = held.state.mission
    steering = tracking.vehicles[0].steering._replace(deferred=True)
    held.state = held.state._replace(mission=tracking.with_vehicle(0, steering=steering))
    team.sail(5)
    assert len(held.state.mission.exchange.waiting) <= 1


def test_with_a_fix_a_round_no_range_is_left_waiting(monkeypatch):
    monkeypatch.setattr("team_sea.FIXES_A_PING", 1)
    targets = {str(number): cmath.rect(150, number) for number in range(4)}
    team = Team([0j, -80j], targets, target_speed=0.5, packet_bytes=200).sail(5)
    assert all(boat.state.mission.targets[0].track.teammates for boat in team.boats)
    assert not any(boat.state.mission.exchange.waiting for boat in team.boats)
