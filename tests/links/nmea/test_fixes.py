import pytest
from hypothesis import given
from hypothesis import strategies as st
from links.wire import checksummed, damaged, with_bad_fields

from seahelm.guidance.settings import TrackSettings
from seahelm.links.nmea.driver import NmeaBoat

PLACE = "4146.6400,N,00302.0068,E"
LAT, LON = 41 + 46.64 / 60, 3 + 2.0068 / 60
HDT = "HEHDT,45.0,T"


def gga(time="120000", quality=1, talker="GP", place=PLACE):
    return f"{talker}GGA,{time},{place},{quality},08,0.9,5.4,M,46.9,M,,"


def rmc(time="120000", status="A", knots="2.0", variation=",", mode=",A"):
    return f"GPRMC,{time},{status},{PLACE},{knots},84.4,230326,{variation}{mode}"


def hear(boat, now_s, *bodies):
    return boat.receive(b"".join(map(checksummed, bodies)), now_s)


@pytest.fixture
def boat():
    return NmeaBoat(TrackSettings())


@pytest.mark.parametrize(
    "position",
    [
        gga(),
        gga("120000.25", quality=4, talker="GN"),
        rmc(),
        rmc(mode=""),
        rmc(mode=",D,V"),
        f"IIGLL,{PLACE},120000,A",
        f"GPGLL,{PLACE},120000,A,D",
    ],
)
def test_a_valid_position_and_a_heading_make_a_fix(boat, position):
    (fix,) = hear(boat, 7.0, position, HDT)
    assert (fix.time, fix.lat, fix.lon, fix.heading) == pytest.approx((7.0, LAT, LON, 45.0))
    assert boat.trouble is None


def test_south_and_west_are_negative(boat):
    (fix,) = hear(boat, 0.0, HDT, gga(place="0030.0000,S,17945.0000,W"))
    assert (fix.lat, fix.lon) == (-0.5, -179.75)


@pytest.mark.parametrize(
    "position",
    [
        *(gga(quality=quality) for quality in ("", 0, 6, 7, 8)),
        *(rmc(mode=f",{mode}") for mode in "NEMS"),
        rmc(status="V"),
        f"GPGLL,{PLACE},120000,V",
        f"GPGLL,{PLACE},120000,A,E",
    ],
)
def test_a_position_that_no_satellite_gave_is_no_fix(boat, position):
    assert hear(boat, 0.0, HDT, position) == []
    assert boat.trouble == "the receiver has no valid fix"


@pytest.mark.parametrize(
    "line",
    [
        f"${gga()}\r\n".encode(),
        checksummed(gga()).replace(b"4146", b"4147"),
        checksummed(gga(place=",,,")),
        checksummed(gga(place="9100.0,N,00302.0,E")),
        checksummed(gga(place="4160.0,N,00302.0,E")),
        checksummed(gga(place="4146.0,,00302.0,E")),
        checksummed(gga(time="250000")),
    ],
)
def test_a_malformed_position_is_no_fix(boat, line):
    assert boat.receive(checksummed(HDT) + line, 0.0) == []


def test_noise_or_a_tag_block_may_come_before_a_sentence(boat):
    data = b"\xfe$GP\x00" + checksummed(HDT) + b"\\s:mux*00\\" + checksummed(gga())
    assert len(boat.receive(data, 0.0)) == 1


@pytest.mark.parametrize(
    ("bodies", "heading_deg"),
    [
        (["GPTHS,12.5,A", gga()], 12.5),
        (["HCHDG,100.0,2.0,E,7.0,W", gga()], 95.0),
        (["HCHDG,358.0,,,5.0,E", gga()], 3.0),
        (["HCHDG,100.0,,,,", rmc(variation="3.0,W")], 97.0),
        (["APHDM,100.0,M", rmc(knots="", variation="3.0,E")], 103.0),
        (["HCHDG,100.0,,,7.0,W", rmc(variation="0.0,E")], 93.0),
        (["HCHDG,100.0,0.0,,7.0,W", rmc(variation="3.0,E")], 93.0),
        (["HCHDG,100.0,,,0.0,E", rmc(variation="3.0,E")], 103.0),
        ([HDT, "HCHDG,100.0,,,7.0,W", rmc()], 45.0),
    ],
)
def test_headings_are_made_true(boat, bodies, heading_deg):
    assert hear(boat, 0.0, *bodies)[0].heading == pytest.approx(heading_deg)
    assert boat.trouble is None


@pytest.mark.parametrize(
    ("bodies", "words"),
    [
        ([rmc()], "no heading"),
        (["GPTHS,12.5,V", rmc()], "no heading"),
        (["GPVTG,84.4,T,,M,2.0,N,3.7,K,A", gga()], "no heading"),
    ],
)
def test_the_course_over_ground_is_a_stated_last_resort(boat, bodies, words):
    (fix,) = hear(boat, 0.0, *bodies)
    assert (fix.heading, fix.speed) == pytest.approx((84.4, 1.029), abs=1e-3)
    assert words in boat.trouble
    assert "using the course over ground" in boat.trouble


SEATTLE = "4737.2300,N,12220.9580,W"
JANUARY_2025_S, YEAR_S = 1_735_689_600.0, 31_557_600.0


@pytest.mark.parametrize("compass", ["APHDM,100.0,M", "HCHDG,100.0,,,,", "HCHDG,100.0,,,0.0,E"])
@pytest.mark.parametrize("variation", [",", "0.0,E", "0.0,"])
def test_with_no_variation_in_the_stream_the_model_gives_it(boat, compass, variation):
    """The library's own worked example gives 15.07 degrees east in spring 2025."""
    receiver = rmc(variation=variation).replace(PLACE, SEATTLE)
    (fix,) = hear(boat, JANUARY_2025_S + YEAR_S / 4, compass, receiver)
    assert (fix.heading, fix.speed) == pytest.approx((115.07, 1.03), abs=0.02)
    assert boat.trouble is None


@pytest.mark.parametrize(("years", "expired"), [(-55, False), (7, True), (200, True)])
def test_outside_the_models_years_the_variation_stays_plausible(boat, years, expired):
    (fix,) = hear(boat, JANUARY_2025_S + years * YEAR_S, "APHDM,100.0,M", gga(place=SEATTLE))
    assert fix.heading == pytest.approx(114.5, abs=1.5)
    assert ("upgrade pygeomag" in str(boat.trouble)) == expired


def test_near_the_magnetic_pole_a_compass_is_not_used(boat):
    receiver = rmc().replace(PLACE, "8500.0000,N,14000.0000,E")
    assert hear(boat, JANUARY_2025_S, "APHDM,100.0,M", receiver)[0].heading == 84.4
    assert "near the pole" in boat.trouble


@pytest.mark.parametrize(
    ("error", "sd_m"),
    [
        ("GPGST,120000,3.1,2.4,1.1,20.0,2.2,1.4,5.0", 2.2),
        ("GNGST,120000,3.1,,,,0.012,0.015,0.03", 0.015),
        ("GPGBS,120000,1.6,1.8,3.9,,,,", 1.8),
        ("GPGST,120000,0.0,0.0,0.0,0.0,0.0,0.0,0.0", None),
        ("GPGST,120000,,,,,,,", None),
        ("INGST,120000,3.1,,,,0.012,0.015,0.03", None),
    ],
)
def test_the_receivers_own_error_comes_with_the_fix_while_it_is_fresh(boat, error, sd_m):
    assert hear(boat, 0.0, HDT, gga(), error)[0].sd == sd_m
    assert hear(boat, 10.0, HDT, gga("120010"))[0].sd == sd_m
    assert hear(boat, 20.0, HDT, gga("120020"))[0].sd is None


def test_a_boat_at_rest_with_no_compass_has_no_fix(boat):
    assert hear(boat, 0.0, rmc(knots="0.1")) == []
    assert "too slow" in boat.trouble


def test_a_heading_goes_stale(boat):
    hear(boat, 0.0, HDT)
    assert len(hear(boat, 3.0, gga())) == 1
    assert hear(boat, 4.0, gga("120001")) == []


def fixes_at(boat, positions):
    """The seconds that give a fix, with one position a second."""
    return [second for second, body in enumerate(positions) if hear(boat, second, HDT, body)]


def test_each_epoch_gives_one_fix_and_a_straggler_none(boat):
    assert fixes_at(boat, [gga(), rmc(), gga("115959"), rmc("120001")]) == [0, 3]


def test_fixes_go_on_through_midnight(boat):
    assert fixes_at(boat, map(gga, ["235959", "000000", "235959.5", "000001"])) == [0, 1, 3]


def test_a_frozen_receiver_is_never_believed_again(boat):
    assert fixes_at(boat, [gga()] * 20) == [0]
    assert "no new position" in boat.trouble


def test_a_receiver_that_steps_back_is_believed_after_a_pause(boat):
    stepped = [gga(f"11000{second}") for second in range(5)]
    assert fixes_at(boat, [gga(), *stepped]) == [0, 4, 5]


def test_a_second_receiver_is_used_only_once_the_first_is_silent(boat):
    second = [gga(f"12000{second}", talker="GN") for second in range(1, 6)]
    assert fixes_at(boat, [gga(), *second]) == [0, 4, 5]


def test_of_a_backlog_only_the_newest_is_used(boat):
    (fix,) = hear(boat, 0.0, HDT, gga("115959", place="1000.0,N,01000.0,E"), gga())
    assert fix.lat == pytest.approx(LAT)


BODIES = [
    gga(),
    rmc(variation="3.0,W"),
    f"GPGLL,{PLACE},120001,A,D",
    HDT,
    "GPGST,120000,3.1,2.4,1.1,20.0,2.2,1.4,5.0",
    "GPTHS,12.5,A",
    "APHDM,100.0,M",
    "HCHDG,100.0,2.0,E,7.0,W",
    "GPVTG,84.4,T,,M,2.0,N,3.7,K,A",
]


@given(st.lists(with_bad_fields(BODIES) | st.binary(), max_size=8))
def test_no_input_raises_or_gives_a_fix_off_the_globe(pieces):
    boat = NmeaBoat(TrackSettings())
    for now_s, piece in enumerate(pieces):
        for fix in boat.receive(piece, now_s):
            assert abs(fix.lon) <= 180
            assert 0 <= fix.heading <= 360


@given(st.data())
def test_one_wrong_byte_never_moves_the_boat(data):
    line = bytearray(checksummed(gga()))
    line[data.draw(st.integers(0, len(line) - 1))] = data.draw(st.integers(0, 255))
    noise = data.draw(damaged([checksummed(HDT)]))
    for fix in NmeaBoat(TrackSettings()).receive(noise + checksummed(HDT) + line, 0.0):
        assert (fix.lat, fix.lon) == pytest.approx((LAT, LON), abs=1e-9)
