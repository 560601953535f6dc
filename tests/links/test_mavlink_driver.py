"""The driver alone: fixes, leave to steer, and commands."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from links.mavlink_bench import BOAT, HERE, POSITION, SUB, THERE, WAYPOINT, Bench, controls, fixes

from seahelm.core.errors import InputError
from seahelm.core.messages import Control, Hold, Nav
from seahelm.links.mavlink.port import mavlink_port
from seahelm.links.mavlink.wire import Wire


@pytest.fixture
def bench():
    return Bench().connected()


def test_it_beats_as_the_vehicles_companion_and_asks_for_streams():
    def streams():
        return [each.param1 for each in bench.sent() if getattr(each, "command", 0) == 511]

    bench = Bench()
    [heartbeat] = bench.sent()
    assert (heartbeat.type, heartbeat.autopilot) == (18, 8)
    bench.report()
    assert sorted(streams()) == [1, 24, 33, 87, 193]
    bench.report(1)
    assert {(each.get_srcSystem(), each.get_srcComponent()) for each in bench.sent()} == {(7, 191)}
    bench.report(5)
    assert len(streams()) == 5  # SYS_STATUS has not come


@pytest.mark.parametrize(("h_acc", "sd"), [(1_414, 1.0), (14, 0.01), (0, None), (2**32 - 1, None)])
def test_the_receivers_radial_accuracy_is_shared_between_east_and_north(bench, h_acc, sd):
    assert fixes(bench.report(1, h_acc=h_acc))[0].sd == sd


def test_a_submerged_sub_does_not_quote_its_receiver():
    assert fixes(Bench(SUB).report(gps=1, h_acc=900))[0].sd is None


@pytest.mark.parametrize(("percent", "battery"), [(64, 0.64), (-1, None)])
def test_units(bench, percent, battery):
    bench.status(percent=percent)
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
        bench.echo(HERE)
        bench.report(1)
        assert bench.targets() == [(3576, *THERE)]
    assert bench.driver.trouble == "the autopilot has not taken its target"
    bench.echo(THERE)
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
    bench.report(0.5)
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


def test_a_rovers_hold_is_only_stops_and_they_go_on_while_it_drifts(bench):
    def masks(seconds):
        sent = []
        for _ in range(4 * seconds):
            bench.report(0.25, vx=0, vy=0)
            sent += [target[0] for target in bench.targets()]
        return sent

    bench.command(Hold())
    assert (masks(10), bench.driver.settled) == ([1479] * 3, True)
    bench.command(None, drift=True)
    assert masks(5) == [1479] * 5
    bench.command(None)
    assert masks(5) == []


def test_a_stop_that_was_lost_is_sent_again(bench):
    bench.command(WAYPOINT)
    bench.sent()
    bench.command(Hold())
    stops = []
    for _ in range(16):
        bench.echo(THERE)
        bench.report(0.25)
        stops += bench.targets()
    assert len(stops) > 3


def sub_orders(bench):
    return [
        (each.get_msgId(), each.type_mask, getattr(each, "lat_int", None))
        for each in bench.orders()
    ]


def test_a_sub_turns_to_its_waypoint_by_velocity_and_faces_that_way():
    bench = Bench(SUB).connected()
    bench.command(WAYPOINT)
    yaws_deg = []
    orders = []
    for _ in range(40):
        bench.report(0.25, hdg=15_000, vx=125, vy=0)
        orders += bench.orders()
    assert 10 < len(orders) < 15, "once a second, and sooner in the turn"
    for order in orders:
        assert (order.get_msgId(), order.coordinate_frame, order.type_mask) == (84, 1, 2503)
        velocity = 1.25 * math.cos(order.yaw), 1.25 * math.sin(order.yaw), 0
        assert (order.vx, order.vy, order.vz) == pytest.approx(velocity, abs=1e-5)
        yaws_deg.append(math.remainder(math.degrees(order.yaw), 360))
    assert yaws_deg[:2] == pytest.approx([105, 82.5])
    assert yaws_deg[-1] == pytest.approx(0, abs=0.01)
    bench.now_s += 1.2
    assert bench.orders() == [], "with no new fix, the velocity is left to expire"


def test_a_sub_that_falls_short_of_its_speed_is_asked_for_more_within_a_limit():
    def asked_mps(share):
        bench, speed_mps = Bench(SUB).connected(), 0.0
        bench.command(WAYPOINT)
        for _ in range(120):
            bench.report(1, vx=round(100 * share * speed_mps), vy=0)
            speed_mps = bench.orders()[0].vx
        return speed_mps

    assert [0.9 * asked_mps(0.9), asked_mps(0)] == pytest.approx([1.25, 1.25 * 1.25], abs=0.01)


def test_a_sub_anchors_at_its_waypoint_and_at_the_depth_that_it_was_handed():
    bench = Bench(SUB).connected()
    assert fixes(bench.report(1, gps=1, relative_alt=-12_500))[0].depth == 12.5
    bench.command(WAYPOINT)
    bench.sent()
    bench.report(1, place=(THERE[0] - 50, THERE[1]), relative_alt=-13_000)
    [order] = bench.orders()
    assert (order.type_mask, order.lat_int, order.alt) == (3576, THERE[0], -12.5)


def test_a_subs_hold_anchors_where_it_came_to_rest_until_that_place_is_doubted():
    bench = Bench(SUB).connected()
    for _ in range(5):
        bench.report(1)
    bench.command(Hold())
    assert sub_orders(bench) == [(84, 2503, None)]
    bench.report(1, place=THERE, vx=5, vy=0)
    assert sub_orders(bench) == [(86, 3576, THERE[0])]
    bench.command(None, error="the position jumped")
    assert sub_orders(bench) == [(84, 2503, None)]


def test_a_subs_hold_is_never_anchored_at_a_first_or_refused_position():
    bench, orders = Bench(SUB).connected(), []
    bench.command(Hold())
    for _ in range(8):
        bench.report(1, place=THERE, vx=0, vy=0)
        orders += sub_orders(bench)
        bench.command(None, error="the position jumped")
    assert (orders, bench.driver.settled) == ([(84, 2503, None)] * 3, True)


RADIO, FENCE, BATTERY = 1 << 16, 1 << 20, 1 << 25


@pytest.mark.parametrize(
    ("vehicle", "report", "sensors", "words"),
    [
        (BOAT | {"custom_mode": 11}, {}, (RADIO, RADIO), "is in RTL, not GUIDED"),
        (BOAT | {"custom_mode": 99}, {}, (0, 0), "is in 99, not GUIDED"),
        (BOAT | {"custom_mode": 11}, {}, (FENCE, 0), "RTL, not GUIDED, and has breached"),
        (BOAT | {"custom_mode": 4}, {}, (BATTERY, 0), "HOLD, not GUIDED, and its battery"),
        (BOAT | {"system_status": 5}, {}, (RADIO, 0), "its radio failsafe, in GUIDED"),
        (BOAT | {"system_status": 5}, {}, (RADIO, RADIO), "its ground-station failsafe"),
        (BOAT | {"system_status": 5}, {"ekf": 0x80}, (RADIO, RADIO), "its EKF failsafe"),
        (SUB | {"custom_mode": 2}, {}, (0, 0), "is in ALT_HOLD, not GUIDED"),
        (SUB | {"system_status": 5, "base_mode": 1}, {}, (0, 0), '("Leak Detected"), disarmed'),
    ],
)
def test_a_refusal_names_the_mode_or_the_failsafe(vehicle, report, sensors, words):
    bench = Bench(vehicle)
    bench.report()
    bench.status(*sensors)
    bench.far.out.statustext_send(2, b"Leak Detected")
    bench.report(**report)
    bench.report(heartbeat={"custom_mode": 0, "system_status": 4}, **report)
    assert words in controls(bench.report(**report))[-1].reason


@pytest.mark.parametrize("mode", [2, 15])
def test_a_sub_is_not_steered_in_depth_hold_or_in_rovers_guided(mode):
    assert Bench(SUB).report(heartbeat={"custom_mode": mode})[0].granted is False


@given(st.lists(st.binary(max_size=300) | st.sampled_from([b"\xfd", b"\xfe", b"\xfd\xff\x01"])))
def test_garbage_gives_no_event_and_the_link_recovers(chunks):
    bench = Bench().connected()
    assert [event for chunk in chunks for event in bench.driver.receive(chunk, 0)] == []
    assert any(fixes(bench.report(0.25)) for _ in range(20))


@pytest.mark.parametrize(
    "address", ["udp:14550", "udp:127.0.0.1:70000", "tcp::1", "ftp:a:1", "/dev/null,fast"]
)
def test_a_bad_address_is_named(address):
    with pytest.raises(InputError, match=address):
        mavlink_port(address, 115_200)
