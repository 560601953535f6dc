import numpy as np
import pytest

from seahelm.core.errors import InputError
from seahelm.runtime.survey_files import read_surveys

SCRIPPS = """\
Ranging data taken on:  2020-01-02 03:04:05.000000
Site:                   A1
Drop Point (Latitude):  -0.51
Drop Point (Longitude): 170.26
Depth (meters):         2900
==================================================

 4000 msec. Lat: 0 30.0000 S  Lon: 170 15.0000 E  Alt: 10.00 Time(UTC): 2020:002:03:04:05
Event skipped - Timeout or Badly formatted data was received
*9000 msec. Lat: 0 31.0000 S  Lon: 170 15.0000 E  Alt: 10.00 Time(UTC): 2020:002:03:05:05
"""
WHOI = """\
# Instrument:           B2
# TAT:                  12.5 ms
# Sys date time utc, rng m,rng ms,    latitude  ,    longitude  , GPS time, heading
2020-01-02 03:04:05,  1499,  2000, 10 06.0000 N, 020 45.0000 W, 03:04:03.00, 90.0
2020-01-02 03:04:20,      ,      , 10 06.1000 N, 020 45.0000 W, 03:04:18.00, 90.0
"""


@pytest.fixture
def read(tmp_path):
    def read(text):
        (tmp_path / "ship.txt").write_text(text)
        return read_surveys(tmp_path / "ship.txt")

    return read


def test_scripps_leaves_out_what_the_operator_struck_out(read):
    (survey,) = read(SCRIPPS)
    assert (survey.target, survey.pings.turnaround_s, survey.struck_out) == ("A1", None, 1)
    np.testing.assert_allclose(survey.pings[:4], [[-0.5], [170.25], [0], [3000]])
    assert survey.pings.time_s == [1_577_934_245]
    assert (survey.drop_point, survey.header_depth_m) == ((-0.51, 170.26), 2900)


@pytest.mark.parametrize("separator", ",;\t")
def test_whoi_states_its_turnaround(read, separator):
    (survey,) = read(WHOI.replace(",", separator))
    assert (survey.target, *survey.pings.turnaround_s, *survey.pings.heading_deg) == (
        "B2",
        0.0125,
        90,
    )
    np.testing.assert_allclose(survey.pings[:4], [[10.1], [-20.75], [0], [1500]])


@pytest.mark.parametrize(
    "text",
    [
        WHOI + "2020-01-02 03:04:35,  1499,  2000,   ,   , 03:04:33.00, 90.0\n",
        WHOI + "2020-01-02 03:04:35,  1499,  2000,,,,\n",
        SCRIPPS + " 4000 msec. Lat:   Lon:   Alt: 0.00 Time(UTC): 2020:002:03:06:05\n",
        SCRIPPS + " 4000 msec. Lat: 0 00.0000 N  Lon: 0 00.0000 E  Alt: 0.00\n",
    ],
)
def test_a_ping_with_no_fix_is_counted(read, text):
    (survey,) = read(text)
    assert (len(survey.pings.lat), survey.skipped) == (1, 1)


def test_another_drop_point_is_another_deployment(read):
    surveys = read(SCRIPPS + SCRIPPS.replace("-0.51", "-0.71"))
    assert [each.drop_point[0] for each in surveys] == [-0.51, -0.71]


def test_joined_logs_keep_their_instruments_apart(read):
    surveys = read(SCRIPPS + SCRIPPS.replace("A1", "A2") + SCRIPPS)
    assert [(each.target, len(each.pings.lat)) for each in surveys] == [("A1", 2), ("A2", 1)]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SCRIPPS + " 4000 msec. Lat: 0 3", "line 11: .* is not a ping in the Scripps layout"),
        (SCRIPPS.replace("0 30.0", "95 30.0"), "line 8: latitude must be"),
        (WHOI.replace("12.5 ms", "0.0125 s"), "line 2: the turn-around time"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(read, text, message):
    with pytest.raises(InputError, match=f"ship.txt, {message}"):
        read(text)
