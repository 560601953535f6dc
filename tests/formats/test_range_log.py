import numpy as np
import pytest

from seahelm.core.errors import InputError
from seahelm.formats import text as text_files
from seahelm.runtime.survey_files import read_surveys

CLEAN = "lat,lon,range_m\n36.75,-122.5,1200.5\n36.76,-122.25,300\n"
PINGS = [[36.75, 36.76], [-122.5, -122.25], [0, 0], [1200.5, 300]]


@pytest.fixture
def read(tmp_path):
    def read(text, encoding="utf-8"):
        (tmp_path / "log.csv").write_bytes(text.encode(encoding))
        return read_surveys(tmp_path / "log.csv")

    return read


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", "  "),
        CLEAN.replace(",", ";").replace(".", ","),
        CLEAN.replace("lat,lon,range_m", " Latitude (°), LONGITUDE ,Range [m]"),
        "Survey of lat and lon on Monday\n,,\n" + CLEAN.replace("\n", ",\n\n"),
        CLEAN.replace("1200.5", '"1,200.5"'),
        CLEAN.replace("36.75,-122.5", "36 45.0 N,122°30'W"),
        CLEAN + "36.7,-122,\n,,NaN\n36.7,-122,0\n36.7,-122,-1\n36.7,-122\n",
        CLEAN.replace("5\n", "5\n# paused, for lunch\nlat,lon,range_m\n"),
        "two_way_time_ms,lat,lon\n1600.666667,36.75,-122.5\n400,36.76,-122.25",
        "one_way_time_s,lat,lon\n0.800333333,36.75,-122.5\n0.2,36.76,-122.25",
        "time,lat,lon,range\n13/02/24 9:00,36.76,-122.25,300\n12/02/24 10:00,36.75,-122.5,1200.5",
    ],
)
def test_a_log_reads_alike_however_it_was_saved(read, text):
    (survey,) = read(text)
    np.testing.assert_allclose(survey.pings, PINGS)


def test_a_windows_degree_sign_does_no_harm(read):
    (survey,) = read(CLEAN.replace("36.75", "36°45'N"), "cp1252")
    np.testing.assert_allclose(survey.pings, PINGS)


def test_targets_are_kept_apart_under_their_own_names(read):
    surveys = read("target,lat,lon,range_m\n007,1,1,10\n#7,1,1,20\n007 ,1,1,30\nmute,1,1,\n")
    ranges = {survey.target: survey.pings.range_m.tolist() for survey in surveys}
    assert ranges == {"007": [10, 30], "#7": [20], "mute": []}


def test_an_unreadable_clock_costs_only_a_remark(read):
    (survey,) = read("time,lat,lon,range_m\nlater,1,1,10\nsooner,1,1,20\n")
    assert survey.pings.range_m.tolist() == [10, 20]
    assert "line 2: time 'later'" in survey.assumed[-1]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file is empty"),
        ("Title\nlat,range_m\n1,2", "line 2: no header row names a column lon"),
        ("lat,lon,range_ft\n1,2,3", "line 1: no column is named range_m"),
        ("lat,Latitude,lon,range_m\n", "line 1: two columns give lat"),
        (CLEAN + "\n-122,36,5", "line 5: lat '-122' is outside -90 to 90"),
        (CLEAN + "36,,5", "line 4: lon has no value"),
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
