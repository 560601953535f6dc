import pytest

from seahelm.formats import cells

NOON_S = 1_707_825_600  # date -u -d '2024-02-13 12:00' +%s


@pytest.mark.parametrize(
    ("text", "nearby", "value"),
    [
        ("12,5", [], 12.5),
        ("0,125", [], 0.125),
        ("1,234.5", [], 1234.5),
        ("1.234,5", [], 1234.5),
        ("1 234,5", [], 1234.5),
        ("1,234,567", [], 1234567),
        ("\N{MINUS SIGN}1.5e3", [], -1500),
        ("1.234", [], 1.234),
        ("1,234", ["36,7512"], 1.234),
        ("1,234", ["36.7512"], 1234),
        ("1.234", ["36,7512"], 1234),
    ],
)
def test_numbers(text, nearby, value):
    assert cells.number(text, cells.decimal_marks(nearby)) == value


@pytest.mark.parametrize("text", ["1,234", "inf", "12 ft", "1,2,3"])
def test_doubtful_numbers_are_refused(text):
    with pytest.raises(ValueError, match=r"thousands|not a number"):
        cells.number(text, set())


@pytest.mark.parametrize(
    "text", ["-0,51", "0.51 S", "s0.51", "0 30.6 S", "-0 30.6", "0° 30,6' S", "0°30'36\"S"]
)
def test_angles_keep_their_sign_with_no_whole_degrees(text):
    assert cells.degrees(text, "NS") == pytest.approx(-0.51)


@pytest.mark.parametrize("text", ["4 61.0 S", "4.5 30 N", "-4 30 N", "4 30 W", "4.5-", "north"])
def test_doubtful_angles_are_refused(text):
    with pytest.raises(ValueError, match=r"is not|swapped"):
        cells.degrees(text, "NS")


@pytest.mark.parametrize(
    "text",
    [
        "2024-02-13T12:00:00Z",
        "2024-02-13 13:00+01:00",
        "2024/2/13 12:00:00 UTC",
        "13.02.2024 12:00",
        "13/02/24 12:00",
        "2/13/2024 12:00 PM",
        "13-Feb-2024 12:00:00",
        "February 13, 2024, 12:00",
    ],
)
def test_times(text):
    assert cells.unix_time_s(text, cells.day_first([text])) == NOON_S


def test_day_and_month_are_not_guessed():
    with pytest.raises(ValueError, match="day or the month"):
        cells.unix_time_s("01/02/2024", cells.day_first(["01/02/2024", "02/02/2024"]))
