import numpy as np
import pytest

from seahelm.core.errors import InputError
from seahelm.formats import text as text_files
from seahelm.formats.column_map import ColumnMap
from seahelm.formats.range_log import SPELLINGS
from seahelm.runtime.survey_files import read_surveys

CLEAN = "lat,lon,range_m\n36.75,-122.5,1200.5\n36.76,-122.25,300\n"
PINGS = [[36.75, 36.76], [-122.5, -122.25], [0, 0], [1200.5, 300]]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8", columns=None):
        (tmp_path / "log.csv").write_bytes(text.encode(encoding))
        return read_surveys(tmp_path / "log.csv", columns and ColumnMap.parse(columns, SPELLINGS))

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "  "),
        "lat lon range a b c \n36.75 -122.5 1200.5 1 1 1 \n36.76 -122.25 300 1 1 1 \n",
        "lat,lon,range,heading,gyro\n36.75,-122.5,1200.5,NE,45\n36.76,-122.25,300,SW,225",
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("lat,lon,range_m", " Latitude (°), LONGITUDE ,Range [m]"),
        "Survey of lat and lon on Monday\n,,\n" + CLEAN.replace("\n", ",\n\n"),
        CLEAN.replace("1200.5", '"1,200.5"'),
        CLEAN.replace("36.75,-122.5", "36 45.0 N,122°30'W"),
        CLEAN + "36.7,-122,\n,,NaN\n36.7,-122,0\n36.7,-122,-1\n36.7,-122\n",
        CLEAN.replace("5\n", "5\n# paused, for lunch\nlat,lon,range_m\n"),
        "lat,lon,Slant range (km)\n36.75,-122.5,1.2005\n36.76,-122.25,0.3",
        "lat,lon,range_ft\n36.75,-122.5,3938.648294\n36.76,-122.25,984.251969",
        "Lat (N),Lon (W),RTT (µs)\n36.75,122.5,1600666.667\n36.76,122.25,400000",
        "lat,min,,lon,min,,range\n36,45,N,122,30,W,1200.5\n36,45.6,north,122,15,w,300",
        "EW,lon,lat,lat_min,lat_sec,range\nW,122.5,36,45,0,1200.5\nW,122.25,36,45,36,300",
        "lat,N/S,lon,E/W,range\n3645.0,N,12230.0,W,1200.5\n3645.6,N,12215.0,W,300",
        "time,lat,lon,range\n23:59:50,36.75,-122.5,1200.5\n00:00:10,36.76,-122.25,300",
        "two_way_time_ms,lat,lon\n1600.666667,36.75,-122.5\n400,36.76,-122.25",
        "one_way_time_s,lat,lon\n0.800333333,36.75,-122.5\n0.2,36.76,-122.25",
        "time,lat,lon,range\n13/02/24 9:00,36.76,-122.25,300\n12/02/24 10:00,36.75,-122.5,1200.5",
    ],
)
def test_a_log_reads_alike_however_it_was_saved(read, text):
    (survey,) = read(text)
    np.testing.assert_allclose(survey.pings[:4], PINGS)


def test_a_windows_degree_sign_does_no_harm(read):
    (survey,) = read(CLEAN.replace("36.75", "36°45'N"), "cp1252")
    np.testing.assert_allclose(survey.pings[:4], PINGS)


def test_targets_are_kept_apart_under_their_own_names(read):
    surveys = read("target,lat,lon,range_m\n007,1,1,10\n#7,1,1,20\n007 ,1,1,30\nmute,1,1,\n")
    ranges = {survey.target: survey.pings.range_m.tolist() for survey in surveys}
    assert ranges == {"007": [10, 30], "#7": [20], "mute": []}


@pytest.mark.parametrize(
    ("text", "columns"),
    [
        (CLEAN.replace("lat,lon,range_m", "Y,X,Dist"), "lat=y,lon=X,range_m=Dist"),
        ("lat,lon,range_m,fixed\n36.75,-122.5,1,1200.5\n36.76,-122.25,2,300", "range_m=fixed"),
        ("Monday\n36.75 122.5 7 1200.5\n36.76 122.25 7 300\n", "lat,lon_west,-,range_m"),
        (CLEAN, "range_m,lon,lat"),
    ],
)
def test_a_user_can_say_what_the_columns_are(read, text, columns):
    (survey,) = read(text, columns=columns)
    np.testing.assert_allclose(survey.pings[:4], PINGS)


def test_rows_with_no_fix_are_counted(read):
    (survey,) = read(CLEAN + "36,,5\n0,0,5\n,,5\n,,\n")
    assert (len(survey.pings.lat), survey.skipped) == (2, 3)


def test_every_column_is_used_or_named(read):
    (survey,) = read(
        "date,time,lat,lon,range,hdg (rad),pitch,TAT (ms),drop_lat,drop_lon,snr,delay\n"
        "2024-02-01,00:00:05,1,2,900,3.14159265,4,13,1.5,2.5,30,7\n"
    )
    np.testing.assert_allclose(survey.pings[4:7], [[1_706_745_605], [180], [4]])
    assert (survey.pings.turnaround_s, survey.drop_point) == (pytest.approx([0.013]), (1.5, 2.5))
    assert survey.ignored == ("snr", "delay")
    assert [(each.code, "snr" in each.text) for each in survey.warnings] == [
        ("column-ignored", False)
    ]


def test_an_unreadable_clock_costs_only_a_remark(read):
    (survey,) = read("time,lat,lon,range_m\nlater,1,1,10\nsooner,1,1,20\n")
    assert survey.pings.range_m.tolist() == [10, 20]
    assert "line 2: time 'later'" in survey.assumed[-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file is empty"),
        ("Title\nlat,range_m\n1,2", "line 2: no header row names a column lon"),
        ("lat,lon,range_cubits\n1,2,3", "line 1: no column is named range_m"),
        ("lat,Latitude,lon,range_m\n", "line 1: two columns give lat"),
        (CLEAN + "\n-122,36,5", "line 5: lat '-122' is outside -90 to 90"),
        ("lat,lon,EW,range\n1,-2,E,5", "line 2: lon is negative, and yet"),
        ("lat,lon,EW,range\n1,2,N,5", "line 2: lon_hemisphere 'N' should be E or W"),
        ("lat,lat_min,lon,range\n1.5,30,2,5", "line 2: lat_min adds to an angle that already"),
        (CLEAN + "36,-122,far", "line 4: range_m 'far' is not a number"),
        (CLEAN + "36,7,-122,5,300", "line 4: 5 cells lie under 3 headings"),
        ('lat,lon,range_m,note\n1,1,5,"calm\n1,2,6,\n', "line 2: a quote is opened here"),
        ("lat,lon,range_m,target\n1,1,5,A\n1,2,6,\n", "line 3: target has no value"),
        ("\0".join(CLEAN), "line 1: this is not UTF-8"),
    ],
)
def test_a_fault_is_named_with_its_file_and_line(read, text, message):
    with pytest.raises(InputError, match=f"log.csv, {message}"):
        read(text)


@pytest.mark.parametrize(("limit", "size"), [("MAX_BYTES", len(CLEAN)), ("MAX_LINES", 3)])
def test_both_sides_of_a_size_limit(read, monkeypatch, limit, size):
    monkeypatch.setattr(text_files, limit, size)
    assert read(CLEAN)
    with pytest.raises(InputError, match="at most"):
        read(CLEAN + "\n")
