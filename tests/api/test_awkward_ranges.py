"""Invented logs, each with a fault that real ones showed. Targets are at 40 N, 30 W."""

from pathlib import Path

import numpy as np
import pytest
from synthetic_surveys import Scene, miss_m

from seahelm import locate
from seahelm.core.ellipse import holds
from seahelm.core.errors import InputError

LOGS = Path(__file__).with_name("awkward_ranges")
TRUTH = Scene(40, -30)


def is_inside(fix, truth=TRUTH, moved_m=(0, 0)):
    return holds(np.array(fix.cov), miss_m(fix, truth) + moved_m)


@pytest.mark.parametrize(
    ("name", "flags", "depth_m", "codes"),
    [
        ("hemisphere_column.csv", {}, 800, []),
        ("turnaround_column.csv", {}, 1300, []),
        ("depth_column.csv", {}, 600, ["depth-column"]),
        ("depth_column.csv", {"columns": "transducer_depth_m=depth_m"}, 600, []),
        ("blank_fix.csv", {}, 500, ["no-fix"]),
        ("spaces_extra_columns.txt", {}, 500, ["few-pings"]),
        ("lever_arm.csv", {}, 1500, ["lever-arm"]),
        ("lever_arm.csv", {"lever_forward": -25}, 1500, []),
        ("ship_moves.csv", {}, 4500, ["ship-motion"]),
        ("ship_moves.csv", {"fix_at": "send"}, 4500, []),
        ("echo_majority.csv", {}, 200, ["many-rejected"]),
        ("turnaround_circle.csv", {"turnaround": 0.2}, 100, ["depth-unresolved", "unchecked"]),
        ("thermocline.csv", {"sound_profile": LOGS / "thermocline_profile.csv"}, 80, []),
    ],
)
def test_the_right_answer_and_no_other_warning(name, flags, depth_m, codes):
    for fix in locate(LOGS / name, **flags):
        assert np.hypot(*miss_m(fix, TRUTH)) < 1
        assert fix.accuracy < 10
        assert fix.depth == pytest.approx(depth_m, abs=1.5 + depth_m / 2000)
        assert fix.warning_codes == codes
        assert fix.rejected == (57 if "echo" in name else 0)


def test_minutes_in_columns_of_their_own_count():
    (fix,) = locate(LOGS / "split_minutes.csv")
    assert np.hypot(*miss_m(fix, Scene(40.5, 30.5))) < 1
    assert fix.depth == pytest.approx(800, abs=3)


def test_what_was_left_out_is_counted_or_named():
    blank, extra = locate(LOGS / "blank_fix.csv", LOGS / "spaces_extra_columns.txt")
    assert (blank.used, blank.skipped) == (37, 3)
    assert extra.ignored == ["sats", "hdop", "snr"]


def test_a_log_with_no_header_is_named_and_its_columns_can_be_given():
    batch = LOGS / "no_header.dat", LOGS / "blank_fix.csv"
    with pytest.warns(UserWarning, match="no_header.dat.*--columns"):
        assert len(locate(*batch)) == 1
    bare, headed = locate(*batch, columns="lat,lat_min,lon_west,lon_min,two_way_time_s")
    assert (bare.pings.lat[2], bare.pings.lon[2]) == pytest.approx((39 + 59.6 / 60, -29.995))
    assert bare.pings.range_m[2] == pytest.approx(862.5)
    assert is_inside(headed)


def test_placeholders_give_no_fix():
    with pytest.raises(InputError, match="exactly 20 m, which is a placeholder"):
        locate(LOGS / "constant_range.csv")


def test_an_unstated_offset_is_measured():
    (fix,) = locate(LOGS / "lever_arm.csv")
    assert fix.lever["forward"] == pytest.approx(-25, abs=3)


def test_the_ellipse_covers_the_whole_path_of_a_mooring_that_moves():
    (fix,) = locate(LOGS / "mooring_moves.csv")
    assert (fix.warning_codes, fix.rejected) == (["target-moved"], 0)
    assert all(is_inside(fix, moved_m=(east_m, 0)) for east_m in (-30, 30))
    assert not any(is_inside(fix, moved_m=each) for each in [(45, 0), (0, 10)])


def test_one_circle_says_that_it_cannot_check_the_delay():
    (fix,) = locate(LOGS / "turnaround_circle.csv")
    assert "unchecked" in fix.warning_codes
    assert is_inside(fix)
    assert abs(fix.depth - 100) < 2 * fix.depth_sd < 50


def test_accuracy_grows_with_the_error_of_the_fixes():
    log, stated = (
        LOGS / "three_stations.csv",
        {"turnaround": 0, "lever_forward": 0, "lever_down": 0},
    )
    fixes = [locate(log, position_error=each, **stated)[0] for each in (0.1, 10, 50)]
    assert fixes[0].accuracy < 15 < 24.5 < fixes[1].accuracy < 60 < 122 < fixes[2].accuracy
    assert is_inside(fixes[1])
