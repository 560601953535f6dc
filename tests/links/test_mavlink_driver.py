"""The driver alone, against messages written out with the numbers of the MAVLink specification."""

import pytest
from hypothesis import given
from hypothesis import strategies as st
from links.rig import is_order

from seahelm.core.errors import InputError
from seahelm.core.messages import Control, Hold, Nav, Reply, Waypoint
from seahelm.guidance.settings import TrackSettings
from seahelm.links.mavlink.driver import ArduPilot
from seahelm.links.mavlink.port import mavlink_port
from seahelm.links.mavlink.wire import Wire

HERE, THERE = (417780000, 30340000), (417790000, 30340000)
WAYPOINT = Waypoint(41.779, 3.034)
BOAT = {"type": 11, "autopilot": 3, "base_mode": 129, "custom_mode": 15, "system_status": 4}
SUB = BOAT | {"type": 12, "custom_mode": 4}
POSITION = {"alt": 0, "relative_alt": 0, "vx": 60, "vy": 80, "vz": 0, "hdg": 4150}


class Bench:
    def __init__(self, vehicle=BOAT):
        self.driver, self.now_s = ArduPilot(TrackSettings(speed=1.25)), 0.0
        self.vehicle, self.far = vehicle, Wire(7, 1)
        self.driver.reset(0.0)

    def report(self, after_s=0.0, heartbeat=None, ekf=0x33F, gps=3, place=HERE, **position):
        self.now_s += after_s
        out = self.far.out
        out.heartbeat_send(**self.vehicle | (heartbeat or {}))
        if ekf is not None:
            out.ekf_status_report_send(ekf, 0, 0, 0, 0, 0)
        if gps is not None:
            out.gps_raw_int_send(0, gps, *place, 0, 0, 0, 0, 0, 9)
        stamp = {"time_boot_ms": 60_000 + int(1000 * self.now_s), "lat": place[0], "lon": place[1]}
        out.global_position_int_send(**stamp | POSITION | position)
        return self.driver.receive(self.far.take(), self.now_s)

    def command(self, command, error=None):
        self.driver.obey(Reply("tracking", [], command, [], error=error), self.now_s)

    def sent(self):
        return self.far.parse(self.driver.transmit(self.now_s))

    def orders(self):
        return [message for message in self.sent() if is_order(message)]

    def targets(self):
        targets = [order for order in self.orders() if order.get_msgId() == 86]
        return [(each.type_mask, each.lat_int, each.lon_int) for each in targets]


def fixes(events):
    return [event for event in events if isinstance(event, Nav)]


@pytest.fixture
def bench():
    bench = Bench()
    bench.report()
    return bench


def test_it_beats_as_the_vehicles_companion_and_asks_for_streams(bench):
    heartbeat, *requests = bench.sent()
    assert (heartbeat.get_srcSystem(), heartbeat.get_srcComponent()) == (7, 191)
    assert (heartbeat.type, heartbeat.autopilot) == (18, 8)
    assert {(each.command, each.param1) for each in requests} == {
        (511, number) for number in (1, 24, 33, 87, 193)
    }
    bench.report(0.5)
    assert bench.sent() == []
    bench.report(5)
    assert len(bench.sent()) == 6  # SYS_STATUS has not come


@pytest.mark.parametrize(("percent", "battery"), [(64, 0.64), (-1, None)])
def test_units(bench, percent, battery):
    bench.far.out.sys_status_send(0, 0, 0, 0, 15_000, 100, percent, 0, 0, 0, 0, 0, 0)
    assert bench.report(1) == [Nav(1, 41.778, 3.034, 41.5, speed=1.0, battery=battery)]


@pytest.mark.parametrize(
    "report",
    [
        {"place": (0, 0)},
        {"place": (2_000_000_000, 0)},
        {"gps": 1},
        {"gps": 2},
        {"ekf": 0x0F},
        {"ekf": 0x33F | 128},
        {"ekf": 0x33F | 32_768},
        {"ekf": None, "gps": None},
        {"hdg": 65_535},
    ],
)
def test_a_position_that_nothing_vouches_for_is_no_fix(report):
    assert fixes(Bench().report(**report)) == []


def test_an_overtaken_position_is_dropped_but_a_reboot_is_not(bench):
    assert bench.report(0.25, time_boot_ms=59_750) == []
    assert fixes(bench.report(0.25, time_boot_ms=100))


def test_a_target_goes_first_and_then_the_speed(bench):
    bench.command(WAYPOINT)
    target, speed = bench.orders()
    assert (target.target_system, target.coordinate_frame, target.type_mask) == (7, 6, 3576)
    assert (target.lat_int, target.lon_int) == THERE
    assert (speed.command, speed.param1, speed.param2) == (178, 1, 1.25)


def test_a_target_is_repeated_until_it_is_echoed(bench):
    bench.command(WAYPOINT)
    for _ in range(4):
        bench.far.out.position_target_global_int_send(0, 0, 0, *HERE, *[0] * 9)
        bench.report(1)
        assert bench.targets() == [(3576, *THERE)]
    assert bench.driver.trouble == "the autopilot has not taken its target"
    bench.far.out.position_target_global_int_send(0, 0, 0, *THERE, *[0] * 9)
    bench.report(1)
    assert (bench.targets(), bench.driver.trouble, bench.driver.settled) == ([], None, True)


@pytest.mark.parametrize(
    "heartbeat", [{"custom_mode": 4}, {"custom_mode": 0}, {"base_mode": 1}, {"system_status": 5}]
)
def test_a_takeover_drops_what_was_outstanding_and_a_handback_does_not_revive_it(bench, heartbeat):
    bench.command(WAYPOINT)
    assert bench.report(1, heartbeat)[0].granted is False
    bench.command(Hold())
    assert bench.orders() == []
    assert bench.report(1)[0] == Control(2, True)
    assert bench.orders() == []
    bench.command(WAYPOINT)
    assert len(bench.orders()) == 2


def test_a_lost_heartbeat_withdraws_control(bench):
    assert bench.driver.receive(b"", 4) == []
    assert bench.driver.receive(b"", 5)[0].granted is False


def test_a_ground_station_is_ignored_but_a_second_vehicle_stops_the_steering(bench):
    context, rival = Wire(255, 190), Wire(8, 1)
    context.out.heartbeat_send(6, 8, 0, 0, 4)
    rival.out.global_position_int_send(0, *THERE, **POSITION)
    assert bench.driver.receive(context.take() + rival.take(), 0) == []
    rival.out.heartbeat_send(**BOAT)
    assert "more than one" in bench.driver.receive(rival.take(), 0)[0].reason


def test_a_hold_anchors_where_the_boat_came_to_rest_until_that_place_is_doubted(bench):
    for _ in range(5):
        bench.report(1)
    bench.command(Hold())
    assert bench.targets() == [(1479, *HERE)]
    bench.report(1, place=THERE, vx=5, vy=0)
    assert bench.targets() == [(3576, *THERE)]
    bench.command(None, error="the position jumped")
    assert bench.targets() == [(1479, *THERE)]


def test_a_hold_is_not_anchored_at_a_first_fix(bench):
    bench.report(1, vx=0, vy=0)
    bench.command(Hold())
    assert bench.targets() == [(1479, *HERE)]


def test_a_hold_is_never_anchored_at_a_refused_position(bench):
    bench.command(Hold())
    masks = []
    for _ in range(8):
        bench.report(1, place=THERE, vx=0, vy=0)
        bench.command(None, error="the position jumped")
        masks += [target[0] for target in bench.targets()]
    assert (masks, bench.driver.settled) == ([1479] * 3, True)


def test_a_sub_keeps_its_depth_and_confirms_by_bearing_and_distance():
    bench = Bench(SUB)
    assert fixes(bench.report(gps=1, relative_alt=-12_500))[0].depth == 12.5
    for altitude_mm in (-12_500, -13_000):
        bench.report(1, relative_alt=altitude_mm)
        bench.command(WAYPOINT)
        assert bench.orders()[0].alt == -12.5
    for bearing_deg, taken in (90, False), (0, True):
        bench.far.out.nav_controller_output_send(0, 0, 0, bearing_deg, 111, 0, 0, 0)
        bench.report(1)
        assert bench.driver.settled == taken


@pytest.mark.parametrize("mode", [2, 15])
def test_a_sub_is_not_steered_in_depth_hold_or_in_rovers_guided(mode):
    assert Bench(SUB).report(heartbeat={"custom_mode": mode})[0].granted is False


@given(st.lists(st.binary(max_size=300) | st.sampled_from([b"\xfd", b"\xfe", b"\xfd\xff\x01"])))
def test_garbage_gives_no_event_and_the_link_recovers(chunks):
    bench = Bench()
    bench.report()
    assert [event for chunk in chunks for event in bench.driver.receive(chunk, 0)] == []
    assert any(fixes(bench.report(0.25)) for _ in range(20))


@pytest.mark.parametrize(
    "address", ["udp:14550", "udp:127.0.0.1:70000", "tcp::1", "ftp:a:1", "/dev/null,fast"]
)
def test_a_bad_address_is_named(address):
    with pytest.raises(InputError, match=address):
        mavlink_port(address, 115_200)
