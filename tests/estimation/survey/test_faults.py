"""Surveys that break the plain range equation, or what the operator stated."""

import re
from dataclasses import replace

import numpy as np
import pytest
from synthetic_surveys import PLAIN, Scene, miss_m, mixed_scene, truths_held

from seahelm.core.ellipse import accuracy_m, holds
from seahelm.estimation.survey import Known, SurveyPings, fit_deployments, fit_survey
from seahelm.models.refraction import SoundProfile

GNSS = Scene(pings=60, wander_m=1.5)
CORNER = replace(GNSS, track="corner", depth_m=1500, size_m=1000, speed_mps=4)


def codes(fix):
    return {warning.code for warning in fix.warnings}


def joined(first, second, gap_s):
    second = second._replace(time_s=second.time_s + np.ptp(first.time_s) + gap_s)
    return SurveyPings(*map(np.append, first[:5], second[:5]))


@pytest.mark.parametrize(
    ("scene", "known", "expected", "widest_m"),
    [
        (GNSS, Known(), set(), 5),
        (replace(CORNER, lever_m=-25 + 3j), Known(), {"lever-arm"}, 10),
        (replace(GNSS, drift_m=40j), Known(), {"target-moved"}, 30),
        (replace(GNSS, bounced=0.65), Known(), {"many-rejected"}, 6),
        (GNSS, Known(depth_m=120), {"depth-overruled"}, 5),
        (
            replace(GNSS, lever_m=-12, delay_s=0.1, late=0.2),
            Known(),
            {"lever-arm", "turnaround"},
            5,
        ),
    ],
    ids=["sound", "offset", "drift", "steady echo", "wrong depth", "mixed"],
)
def test_a_fault_is_named_and_a_small_ellipse_holds_the_truth(scene, known, expected, widest_m):
    fixes = [fit_survey(scene.survey(seed), known) for seed in range(10)]
    assert sum(holds(fix.covariance_m2, miss_m(fix.place, scene)) for fix in fixes) >= 9
    assert np.median([accuracy_m(fix.covariance_m2) for fix in fixes]) < widest_m
    assert sum(codes(fix) == expected for fix in fixes) >= 7


@pytest.mark.parametrize("track", ["cross", "circle", "line"])
def test_the_stated_errors_hold_the_truth_under_mixes_of_unstated_faults(track):
    held = []
    for seed in range(20):
        scene = replace(mixed_scene(seed, track, fault_chance=0.6), pings=40)
        fix = fit_survey(scene.survey(seed), Known())
        held.append(truths_held(fix, scene))
    assert (np.sum(held, axis=0) >= 18).all()


@pytest.mark.parametrize(
    ("fault", "stated"),
    [
        ({"delay_s": 0.0625}, {"turnaround_s": 0.0625}),
        ({"draught_m": 6}, {"lever_down_m": 6}),
        ({"tide_m": 2}, {}),
    ],
    ids=["delay", "draught", "tide"],
)
def test_what_looks_like_depth_shows_in_its_error_until_it_is_stated(fault, stated):
    scene = Scene(depth_m=2000, size_m=1500, pings=60, sound_speed_mps=1490, **fault)
    for seed in range(3):
        pings = scene.survey(seed)
        unsaid = fit_survey(pings, replace(PLAIN, **dict.fromkeys(stated)))
        said = fit_survey(pings, replace(PLAIN, **stated))
        assert abs(unsaid.place.depth_m - 2000) < 2 * unsaid.depth_sd_m
        assert abs(said.place.depth_m - 2000) < 2.5 * said.depth_sd_m < 6


@pytest.mark.parametrize("track", ["circle", "arc"])
def test_a_survey_that_leaves_a_long_valley_does_not_depend_on_rounding(track):
    for seed in range(10):
        pings = mixed_scene(seed, track).survey(seed)
        one, other = (
            fit_survey(pings._replace(range_m=pings.range_m + nudge_m), Known())
            for nudge_m in (0, 1e-9)
        )
        assert one.place.depth_m == pytest.approx(other.place.depth_m, abs=one.depth_sd_m / 100)
        assert one.depth_sd_m == pytest.approx(other.depth_sd_m, rel=0.01)


def test_fixes_that_wander_about_a_circle_do_not_deepen_the_target():
    scene = Scene(track="circle", depth_m=2000, size_m=3000, offset_m=1200, sound_speed_mps=1500)
    scene = replace(scene, wander_m=1.5, speed_mps=4)
    depths_m = [fit_survey(scene.survey(seed), Known()).place.depth_m for seed in range(5)]
    assert np.median(depths_m) == pytest.approx(2000, abs=30)


def test_pings_rejected_in_one_stretch_widen_the_ellipse_and_scattered_echoes_do_not():
    pings, fixes = Scene().survey(), []
    for spoilt in (np.arange(40, 64), np.arange(0, 120, 5)):
        range_m = pings.range_m.copy()
        range_m[spoilt] += np.random.default_rng(0).uniform(10, 40, 24)
        fixes.append(fit_survey(pings._replace(range_m=range_m), Known(position_error_m=0)))
    assert [codes(fix) for fix in fixes] == [{"not-echoes"}, set()]
    assert accuracy_m(fixes[0].covariance_m2) > 5 > 0.5 > accuracy_m(fixes[1].covariance_m2)


@pytest.mark.parametrize(
    ("track", "span", "widest_m"),
    [
        ("corner", (0.5, 1), 90),
        ("corner", (0.05, 0.45), 90),
        ("cross", (0.68, 1), 90),
        ("circle", (0.2, 0.6), 200),  # where the fix is up to 120 m out
    ],
)
def test_a_jump_in_the_fixes_for_most_of_a_leg_is_named_and_covered(track, span, widest_m):
    scene = replace(GNSS, track=track, pings=40, jump_m=30, jump_span=span)
    fixes = [fit_survey(scene.survey(seed), Known()) for seed in range(8)]
    assert sum(holds(fix.covariance_m2, miss_m(fix.place, scene)) for fix in fixes) >= 7
    assert sum("fix-jump" in codes(fix) for fix in fixes) >= 7
    assert np.median([accuracy_m(fix.covariance_m2) for fix in fixes]) < widest_m


def test_the_warning_says_where_the_fixes_jumped_and_how_far():
    fix = fit_survey(
        Scene(pings=40, track="corner", jump_m=30, jump_span=(0.2, 0.7)).survey(), PLAIN
    )
    (text,) = (each.text for each in fix.warnings if each.code == "fix-jump")
    size_m, first, last = map(int, re.findall(r"\d+", text))
    assert (size_m, first, last) == (pytest.approx(30, abs=3), 9, 28)


def test_early_pings_are_no_echoes():
    pings = Scene().survey()
    pings.range_m[::5] -= np.random.default_rng(0).uniform(5, 40, 24)
    assert "early" in fit_survey(pings, Known()).warnings[0].text


def test_a_wrong_sound_speed_is_overruled():
    fix = fit_survey(Scene(sound_speed_mps=1470).survey(), Known(sound_speed_mps=1530))
    assert codes(fix) == {"sound-speed-overruled"}
    assert fix.sound_speed_mps == pytest.approx(1470, abs=2)


def test_a_depth_with_a_tolerance_is_a_prior():
    pings = Scene(track="circle", size_m=100, offset_m=0, sound_speed_mps=1500).survey()
    fix = fit_survey(pings, Known(depth_m=102, depth_tolerance_m=4, turnaround_s=0))
    assert 100.5 < fix.place.depth_m < 102
    assert 1.5 < fix.depth_sd_m < 2.5


def test_a_profile_bends_the_rays():
    scene = Scene(depth_m=64, size_m=500, warm_layer=(16, 45), sound_speed_mps=1490, noise_m=0.1)
    profile = SoundProfile(np.array([15.99, 16.01]), np.array([1535.0, 1490]))
    fix = fit_survey(scene.survey(), Known(profile=profile))
    assert fix.place.depth_m == pytest.approx(64, abs=0.2)
    assert fix.sound_speed_mps == pytest.approx(64 / (16 / 1535 + 48 / 1490), abs=0.5)
    assert codes(fix) == set()


def test_logged_pitch_swings_the_transducer():
    """Bow up by 30 degrees, a transducer 10 m down lies 5 m ahead and 8.66 m down."""
    scene = Scene(lever_m=5, vehicle_depth_m=8.66, noise_m=0.05)
    pings = scene.survey()._replace(depth_m=np.zeros(120), pitch_deg=np.full(120, 30.0))
    fix = fit_survey(pings, Known(lever_down_m=10))
    assert fix.place.depth_m == pytest.approx(100, abs=0.1)
    assert codes(fix) == set()


@pytest.mark.parametrize(("north_m", "gap_s"), [(30, 86_400), (400, 10), (0, 86_400)])
def test_deployments_are_told_apart_and_visits_to_one_are_not(north_m, gap_s):
    here = Scene(pings=50, sound_speed_mps=1490)
    there = replace(here, lat=here.lat + north_m / 111_000, pings=30)
    found = fit_deployments(joined(here.survey(), there.survey(1), gap_s), Known())
    assert [len(each.pings.lat) for each in found] == ([50, 30] if north_m else [80])
    for each, scene in zip(found, (here, there), strict=False):
        assert np.hypot(*miss_m(each.fix.place, scene)) < 1


def test_a_break_in_a_log_with_no_times_parts_near_deployments_but_not_a_drift():
    here = Scene(track="cross", depth_m=2000, size_m=1500, pings=50, sound_speed_mps=1490)
    there = replace(here, lat=here.lat + 100 / 111_000, pings=36)
    pings = joined(here.survey(), there.survey(1), 0)._replace(time_s=None)
    for each, scene in zip(fit_deployments(pings, Known()), (here, there), strict=True):
        assert np.hypot(*miss_m(each.fix.place, scene)) < 1
    (adrift,) = fit_deployments(replace(here, drift_m=100).survey(), Known())
    assert "target-moved" in codes(adrift.fix)


def test_a_modem_that_freezes_for_most_of_a_survey_is_no_evidence():
    pings = Scene().survey()
    pings.range_m[50:] = 250.0
    (found,) = fit_deployments(pings, Known())
    assert (found.placeholders, codes(found.fix)) == (70, {"placeholder"})
    assert holds(found.fix.covariance_m2, miss_m(found.fix.place, Scene()))
    assert accuracy_m(found.fix.covariance_m2) < 6
