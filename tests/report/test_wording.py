import pytest

from seahelm.report.wording import degrees_and_minutes, duration


@pytest.mark.parametrize(
    ("time_s", "text"),
    [(0, "0 s"), (59.6, "1 min 0 s"), (3_725, "1 h 2 min"), (608_400, "7 d 1 h")],
)
def test_duration(time_s, text):
    assert duration(time_s) == text


def test_minutes_that_round_to_sixty_carry_into_degrees():
    expected = "36° 45.0000' S, 123° 00.0000' E".replace("'", "\N{PRIME}")
    assert degrees_and_minutes(-36.75, 122.9999999) == expected
