"""Whole missions over MAVLink."""

from contextlib import closing

import pytest
from links.fault_missions import LEARNED, fault_mission
from links.loopback import BLUEBOAT, error_m, new_sea, over_mavlink, over_stdio
from links.rig import START_S, Rig, WatchedAutopilot, replays_exactly
from peers import eventually

from seahelm.links.emulation.emulator import Lockstep
from seahelm.links.emulation.ends import serve
from seahelm.links.emulation.faults import Fault
from seahelm.links.mavlink.refusals import REPLACED
from seahelm.links.registry import connect_vehicle
from seahelm.runtime.journal import Journal


@pytest.fixture(scope="module")
def stdio_accuracy_m(tmp_path_factory):
    return over_stdio(tmp_path_factory.mktemp("stdio"), new_sea()).reply.targets[0].accuracy


@pytest.mark.parametrize(
    ("vehicle", "modem", "kind"),
    [
        ("udpout:127.0.0.1:0", "socket://127.0.0.1:0", 11),
        ("tcp:127.0.0.1:0", "pty", 12),
        ("pty", "pty", 11),
    ],
)
def test_a_mission_is_about_as_accurate_as_over_stdio(
    tmp_path, stdio_accuracy_m, vehicle, modem, kind
):
    sea = new_sea(position_error=0.0) if kind == 12 else new_sea()  # a Sub's receiver is silent
    last, autopilot = over_mavlink(tmp_path, sea, vehicle, modem, kind)
    assert stdio_accuracy_m < 3
    assert last.reply.targets[0].accuracy < 1.5 * stdio_accuracy_m
    assert error_m(last, sea) < 1.5 * stdio_accuracy_m
    assert sea.vehicle.waypoint_m is None
    # Nothing that could arm the vehicle or change its mode.
    orders = {(each.get_msgId(), getattr(each, "command", 0)) for _, each in autopilot.orders}
    assert orders == {(86, 0), (84, 0) if kind == 12 else (76, 178)}


def test_a_dropped_connection_is_made_again():
    listener, address = serve("tcp:127.0.0.1:0")
    sea, clock = new_sea(), iter(range(10**6))
    autopilot = WatchedAutopilot(sea)
    with closing(listener), closing(connect_vehicle(f"mavlink:{address}", BLUEBOAT)) as vehicle:

        def hears_the_autopilot():
            now_s = next(clock)
            listener.read(4096)
            listener.write(autopilot.transmit(now_s))
            return vehicle.read(now_s)

        eventually(hears_the_autopilot)
        listener.hang_up()
        eventually(lambda: not vehicle.read(0) and not vehicle.health(0).connected)
        eventually(hears_the_autopilot)
        assert vehicle.health(0).connected


@pytest.mark.parametrize(
    ("fault", "state", "reason"),
    [
        ("takeover", "waiting", "the vehicle is in MANUAL, not GUIDED"),
        ("failsafe", "waiting", "the autopilot is in its radio failsafe, in GUIDED"),
        ("go-to", "waiting", REPLACED),
        ("no-fix", "holding", "the fixes have stopped"),
        ("link-down", "waiting", "there is no heartbeat from an ArduPilot Rover or Sub"),
        ("silent-modem", "holding", "the target has been silent for too long"),
    ],
)
def test_each_fault_has_its_outcome_and_the_mission_goes_on(tmp_path, fault, state, reason):
    rig = Rig(new_sea(hold_after=20.0), [Fault(fault, 20, 30)])
    rig.sail(tmp_path, LEARNED, Lockstep(rig.emulator, 0.25), 80)
    replies = [(entry.event.time - START_S, entry.reply) for entry in Journal(tmp_path)]
    assert {(reply.state, reply.reason) for time, reply in replies if 42 < time < 50} == {
        (state, reason)
    }
    assert {reply.state for time, reply in replies if 70 < time < 79} == {"tracking"}
    order_times = [time - START_S for time, _ in rig.autopilot.orders]
    assert not [time for time in order_times if 45 < time < 50]
    assert [time for time in order_times if 50 < time < 79]
    assert replays_exactly(tmp_path, LEARNED)


def test_a_low_battery_brings_the_boat_home_and_the_run_goes_on(tmp_path):
    rig = Rig(new_sea(), [Fault("low-battery", 50, 1_000)])
    last = rig.sail(tmp_path, LEARNED, Lockstep(rig.emulator, 0.25), 130)
    assert "returning" in {entry.reply.state for entry in Journal(tmp_path)}
    assert abs(rig.sea.vehicle.position_m) < 20
    assert rig.sea.vehicle.waypoint_m is None
    assert last.event.time == pytest.approx(START_S + 130, abs=1)


def test_a_run_ends_holding_once_it_is_accurate_enough(tmp_path):
    rig = Rig(new_sea(accuracy=3.0))
    last = rig.sail(tmp_path, LEARNED, Lockstep(rig.emulator, 0.25), 1_000)
    assert (last.reply.state, rig.sea.vehicle.waypoint_m) == ("done", None)
    assert last.event.time < START_S + 900


@pytest.mark.parametrize("seed", [0, 1, 13, 26, 66, 1055])
def test_random_faults_in_a_random_basin(tmp_path, seed):
    outcome = fault_mission(seed, tmp_path)
    assert (outcome.left_fence, outcome.disobeyed) == (False, 0)
    assert outcome.replayed
    assert outcome.left_holding
    assert outcome.sailed_radii > 1
