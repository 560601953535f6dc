"""What we send, as pynmea2 reads it. It does not know ALR, so pynmeagps reads that."""

import itertools

import pynmea2
import pytest
from geographiclib.geodesic import Geodesic
from hypothesis import given
from hypothesis import strategies as st
from links.wire import checksummed
from pynmea2.nmea_utils import dm_to_sd
from pynmeagps import NMEAReader

from seahelm.core.messages import Hold, Nav, Reply, Waypoint
from seahelm.guidance.settings import TrackSettings
from seahelm.links.nmea.driver import NmeaBoat
from seahelm.links.nmea.leg import Leg
from seahelm.links.nmea.steering import alarm, steer

NORTH, EAST = Waypoint(41.01, 3.0), Waypoint(41.0, 3.01)


def parsed(data):
    lines = data.decode("ascii").splitlines(keepends=True)
    assert all(line.endswith("\r\n") and len(line) <= 82 for line in lines)
    return [
        NMEAReader.parse(line.encode()) if line[3:6] == "ALR" else pynmea2.parse(line, check=True)
        for line in lines
    ]


def setting_off(fix, waypoint):
    return steer(fix, Leg(1, Waypoint(fix.lat, fix.lon), waypoint, 0.0), waypoint)


def kinds(data):
    return [line[3:6] for line in data.decode().splitlines()]


class Bridge:
    """A boat at 41 N 3 E, served ten times a second."""

    def __init__(self):
        self.boat, self.tenths = NmeaBoat(TrackSettings()), 0

    def order(self, command, reason=None):
        self.boat.obey(Reply("tracking", [], command, [], reason=reason), self.tenths / 10)

    def run(self, tenths, fixes=True):
        """What is sent in each tenth of a second."""
        sent = []
        for _ in range(tenths):
            self.tenths += 1
            now_s = self.tenths / 10
            position = checksummed(f"GPGLL,4100.0,N,00300.0,E,1200{now_s:04.1f},A")
            self.boat.receive(checksummed("HEHDT,0,T") + position * fixes, now_s)
            sent.append(self.boat.transmit(now_s))
        return sent


@pytest.fixture
def bridge():
    return Bridge()


def test_the_sentences_in_the_manual():
    waypoint = Waypoint(41 + 46.64 / 60, 3 + 2.0068 / 60)
    start = Geodesic.WGS84.Direct(waypoint.lat, waypoint.lon, 225, 52)
    fix = Nav(0.0, start["lat2"], start["lon2"], heading=45.0, speed=1.03)
    assert setting_off(fix, waypoint) == (
        checksummed("GPAPB,A,A,0.0000,R,N,V,V,45.0,T,001,45.0,T,45.0,T,A")
        + checksummed("GPRMB,A,0.0000,R,000,001,4146.6400,N,00302.0068,E,0.028,45.0,2.0,V,A")
    )


@given(st.floats(-70, 70), st.floats(-180, 180), st.floats(0, 360), st.floats(-200, 200))
def test_the_cross_track_error_says_which_way_to_steer_and_how_far(lat, lon, track_deg, right_m):
    line = Geodesic.WGS84.Line(lat, lon, track_deg)
    abeam, end = line.Position(400), line.Position(1000)
    boat = Geodesic.WGS84.Direct(abeam["lat2"], abeam["lon2"], abeam["azi2"] + 90, right_m)
    leg = Leg(1000, Waypoint(lat, lon), Waypoint(end["lat2"], end["lon2"]), 0.0)
    apb, rmb = parsed(steer(Nav(0, boat["lat2"], boat["lon2"], 0), leg, leg.end))
    left_m = float(apb.cross_track_err_mag) * 1852 * {"L": 1, "R": -1}[apb.dir_steer]
    assert left_m == pytest.approx(right_m, abs=0.1)
    assert (rmb.data[1:3], rmb.data[3:5]) == (apb.data[2:4], ["999", "000"])
    assert abs((float(apb.bearing_to_dest) - track_deg + 180) % 360 - 180) < 0.1


@given(st.floats(-85, 85), st.floats(-180, 180), st.floats(0, 360), st.floats(1, 20_000))
def test_bearing_range_and_place_agree_with_a_geodesic(lat, lon, bearing_deg, range_m):
    end = Geodesic.WGS84.Direct(lat, lon, bearing_deg, range_m)
    apb, rmb = parsed(
        setting_off(Nav(0, lat, lon, 0, speed=50), Waypoint(end["lat2"], end["lon2"]))
    )
    assert abs((float(apb.heading_to_dest) - bearing_deg + 180) % 360 - 180) < 0.06
    assert 0 <= float(apb.heading_to_dest) < 360
    assert float(rmb.dest_range) * 1852 == pytest.approx(range_m, abs=1)
    read_lat = dm_to_sd(rmb.dest_lat) * {"N": 1, "S": -1}[rmb.dest_lat_dir]
    read_lon = dm_to_sd(rmb.dest_lon) * {"E": 1, "W": -1}[rmb.dest_lon_dir]
    assert (read_lat, read_lon) == pytest.approx((end["lat2"], end["lon2"]), abs=1e-6)


def test_minutes_that_round_up_carry_into_the_degrees():
    _, rmb = parsed(setting_off(Nav(0, 41, 3, 0), Waypoint(40.99999999, 2.99999999)))
    assert (rmb.dest_lat, rmb.dest_lon) == ("4100.0000", "00300.0000")


@given(st.floats(0, 4e9), st.text())
def test_any_words_make_a_legal_alarm(time_s, words):
    (sentence,) = parsed(alarm(time_s, words))
    assert (sentence.alarmcond, len(sentence.payload)) == ("A", 5)


def test_nothing_is_said_before_the_first_waypoint(bridge):
    bridge.order(Hold())
    assert not any(bridge.run(100))
    assert bridge.boat.settled


def test_a_standing_waypoint_is_repeated_every_second(bridge):
    bridge.order(EAST)
    bridge.order(None)
    sent = list(filter(None, bridge.run(95)))
    assert [kinds(data) for data in sent] == [["APB", "RMB"]] * 10
    assert parsed(sent[-1])[0].heading_to_dest == "90.0"


@pytest.mark.parametrize("orders", [[NORTH, EAST, Waypoint(41.1, 3.1)], [NORTH, Hold()]])
@pytest.mark.parametrize("tenths_an_order", [1, 3, 7])
def test_restless_guidance_keeps_within_2_hz_and_4800_baud(bridge, orders, tenths_an_order):
    sent = []
    for order in itertools.islice(itertools.cycle(orders), 420 // tenths_an_order):
        bridge.order(order, "x" * 200)
        sent += bridge.run(tenths_an_order)
    steered = [tenth for tenth, data in enumerate(sent) if b"APB,A" in data]
    assert min(later - earlier for earlier, later in itertools.pairwise(steered)) > 5
    assert len(b"".join(sent)) / 42 < 480


def names(sent):
    return [parsed(data)[0].dest_waypoint_id for data in sent if b"APB,A" in data]


def test_a_turn_gets_a_new_name_but_no_sooner_than_a_crew_could_accept_it(bridge):
    bridge.order(NORTH)
    sent = bridge.run(10)
    bridge.order(EAST)
    sent += bridge.run(80)
    assert names(sent) == ["001"] * 5 + ["002"] * 4
    assert parsed(sent[10])[0].heading_to_dest == "90.0"


def test_a_waypoint_that_slides_along_the_leg_keeps_its_name_and_one_astern_does_not(bridge):
    sent = []
    for step in range(20):
        bridge.order(Waypoint(41.001 + step / 1e4, 3.0 + step % 2 / 2e4))
        sent += bridge.run(10)
    assert set(names(sent)) == {"001"}
    bridge.order(Waypoint(40.99, 3.0))
    assert names(bridge.run(10)) == ["002"]


def test_after_a_hold_the_same_waypoint_is_a_new_leg(bridge):
    sent = []
    for order in (NORTH, Hold(), NORTH):
        bridge.order(order)
        sent += bridge.run(10)
    assert names(sent) == ["001", "002"]


def test_a_hold_stops_the_steering_and_keeps_an_alarm_up(bridge):
    bridge.order(NORTH)
    bridge.run(1)
    bridge.order(Hold(), "the battery is low")
    assert not bridge.boat.settled
    (first,) = bridge.run(1)
    assert bridge.boat.settled
    apb, rmb, warning = parsed(first)
    assert (apb.status_gen, rmb.status) == ("V", "V")
    assert not any([apb.heading_to_dest, apb.bearing_pres_dest, rmb.dest_true_bearing])
    assert (len(apb.data), len(rmb.data)) == (15, 14)
    assert (warning.alarmcond, warning.alarmtext) == ("A", "TAKE THE HELM: the battery is low")
    later = b"".join(bridge.run(110))
    assert kinds(later) == ["APB", "RMB", "ALR"] * 2
    assert b"APB,A" not in later
    assert bridge.boat.trouble == "TAKE THE HELM: the battery is low"


def test_steering_again_clears_the_alarm(bridge):
    for order in (NORTH, Hold(), EAST):
        bridge.order(order)
        sent = b"".join(bridge.run(10))
    apb, _, cleared, *_ = parsed(sent)
    assert (apb.status_gen, cleared.alarmcond) == ("A", "V")
    assert bridge.boat.trouble is None


def test_no_bearing_is_sent_from_a_stale_fix(bridge):
    bridge.order(NORTH)
    bridge.run(1)
    bridge.run(30, fixes=False)
    sent = b"".join(bridge.run(100, fixes=False))
    assert b"APB,A" not in sent
    assert b"the fixes have stopped" in sent
