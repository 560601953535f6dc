from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import least_squares
from synthetic_surveys import PLAIN, Scene, earth_centred, miss_m

from seahelm.core.ellipse import accuracy_m, holds
from seahelm.core.errors import InputError
from seahelm.estimation.survey import Known, SurveyPings, fit_at_best_scale, fit_survey, unstated

LINE = Scene(track="line", offset_m=150, pings=60)


def error_m(place, scene):
    return np.hypot(*miss_m(place, scene))


def warns(fix, words):
    return any(words in warning.text for warning in fix.warnings)


@settings(max_examples=25)
@given(
    lat=st.floats(-89.999, 89.999),
    lon=st.floats(-180, 180) | st.just(179.9999),
    depth_m=st.floats(50, 6000),
    vehicle_share=st.sampled_from([0.0, 0.3]),
    sound_speed_mps=st.floats(1430, 1550),
)
def test_exact_ranges_give_the_exact_answer_anywhere(
    lat, lon, depth_m, vehicle_share, sound_speed_mps
):
    """At 6 km a flat earth would put the depth out by metres."""
    scene = Scene(lat, lon, depth_m, sound_speed_mps, size_m=2 * depth_m, noise_m=0)
    fix = fit_survey(replace(scene, vehicle_depth_m=vehicle_share * depth_m).survey(), Known())
    assert error_m(fix.place, scene) < 0.005
    assert fix.place.depth_m == pytest.approx(depth_m, abs=0.02)
    assert fix.sound_speed_mps == pytest.approx(sound_speed_mps, abs=0.02)
    assert fix.warnings == []


def test_a_clean_survey_agrees_with_scipy_on_the_fix_and_its_covariance(monkeypatch):
    """SciPy's model has no further terms, so none are calibrated or allowed for."""
    monkeypatch.setattr("seahelm.estimation.survey.fit.FEWEST_PINGS", 1000)
    monkeypatch.setattr(unstated, "usual_sd", lambda *_: np.zeros(unstated.UNKNOWNS))
    scene = Scene(offset_m=250, pings=600)
    pings = scene.survey()
    track_m = earth_centred(pings.lat, pings.lon, pings.depth_m)
    metres_per_degree = np.array([111_000 * np.cos(np.radians(scene.lat)), 111_000])

    def residuals(guess):
        lon, lat = [scene.lon, scene.lat] + guess[:2] / metres_per_degree
        slant_m = np.linalg.norm(track_m - earth_centred(lat, lon, guess[2]), axis=1)
        return (slant_m * 1500 / guess[3] - pings.range_m) / scene.noise_m

    theirs = least_squares(residuals, [1, 1, 100, 1500], jac="3-point", diff_step=1e-3)
    bound = np.linalg.inv(theirs.jac.T @ theirs.jac)
    fix = fit_survey(pings, PLAIN)
    assert -miss_m(fix.place, scene) == pytest.approx(theirs.x[:2], abs=0.04)
    widening = fix.depth_sd_m**2 / bound[2, 2]
    assert 0.9 < widening < 2.5
    assert fix.covariance_m2 == pytest.approx(widening * bound[:2, :2], rel=0.15)
    assert fix.sound_speed_sd_mps**2 == pytest.approx(widening * bound[3, 3], rel=0.15)


@pytest.mark.parametrize("seed", range(4))
def test_it_survives_more_bad_pings_than_good(seed):
    scene = Scene(late=0.4, wild=0.15, sound_speed_mps=1480)
    pings = scene.survey(seed)
    spoilt = pings.range_m != replace(scene, late=0, wild=0).survey(seed).range_m
    fix = fit_survey(pings, Known())
    assert error_m(fix.place, scene) < 0.5
    assert (fix.accepted == spoilt).sum() <= 2
    assert warns(fix, "More than half")


def test_a_receiver_that_logs_zero_for_no_fix_does_no_harm():
    pings = Scene().survey()
    pings.lat[:5] = pings.lon[:5] = 0
    fix = fit_survey(pings, Known())
    assert error_m(fix.place, Scene()) < 0.3
    assert not fix.accepted[:5].any()


@pytest.mark.parametrize(
    ("scene", "known"),
    [
        (Scene(pings=60, late=0.3), PLAIN),
        (Scene(correlation=0.85), PLAIN),
        (Scene(pings=6), PLAIN),
        (Scene(pings=60, track="circle"), PLAIN),
        (replace(LINE, fix_noise_m=2), Known(depth_m=100)),
    ],
    ids=["echoes", "correlated", "few", "circle", "noisy line"],
)
def test_the_ellipse_holds_the_truth_and_is_not_far_too_large(scene, known):
    fixes = [fit_survey(scene.survey(seed), known) for seed in range(30)]
    misses = [(fix.covariance_m2, miss_m(fix.place, scene)) for fix in fixes]
    assert sum(holds(covariance, miss) for covariance, miss in misses) >= 26
    assert sum(holds(covariance / 9, miss) for covariance, miss in misses) < 26


def test_a_line_with_a_known_depth_has_two_solutions_inside_one_ellipse():
    fix = fit_survey(LINE.survey(), Known(depth_m=100))
    near_m, far_m = sorted(error_m(place, LINE) for place in (fix.place, fix.alternative))
    assert near_m < 1
    assert far_m == pytest.approx(2 * LINE.offset_m, abs=1)
    assert holds(fix.covariance_m2, miss_m(fix.place, LINE) - miss_m(fix.alternative, LINE))
    assert warns(fix, "two solutions")


def test_a_line_without_a_depth_leaves_an_arc_but_fixes_the_place_along_it():
    fix = fit_survey(LINE.survey(), PLAIN)
    assert holds(fix.covariance_m2, miss_m(fix.place, LINE))
    assert np.linalg.eigvalsh(fix.covariance_m2)[0] < 1
    assert fix.depth_sd_m > 30
    assert warns(fix, "straight line")


def test_pings_from_one_spot_give_no_direction():
    scene = replace(LINE, size_m=0, fix_noise_m=1)
    fix = fit_survey(scene.survey(), Known())
    assert np.linalg.eigvalsh(fix.covariance_m2)[0] > 50**2
    assert warns(fix, "one spot")


def test_a_circle_needs_the_depth_or_the_sound_speed():
    pings = Scene(track="circle", size_m=100, offset_m=0, sound_speed_mps=1470).survey()
    alone = fit_survey(pings, PLAIN)
    assert warns(alone, "cannot separate depth from sound speed")
    assert 2 < abs(alone.place.depth_m - 100) < 2 * alone.depth_sd_m
    assert accuracy_m(alone.covariance_m2) < 1

    with_speed = fit_survey(pings, Known(sound_speed_mps=1470))
    with_depth = fit_survey(pings, Known(depth_m=100))
    assert with_speed.place.depth_m == pytest.approx(100, abs=0.3)
    assert with_depth.sound_speed_mps == pytest.approx(1470, abs=2)
    assert [each.code for each in with_speed.warnings + with_depth.warnings] == ["unchecked"] * 2


def test_a_level_auv_cannot_tell_below_from_above_and_prefers_below():
    fix = fit_survey(Scene(depth_m=500, vehicle_depth_m=400).survey(), PLAIN)
    assert (fix.place.depth_m, fix.alternative.depth_m) == pytest.approx((500, 300), abs=1)
    assert accuracy_m(fix.covariance_m2) < 0.5


@pytest.mark.parametrize("factor", [0.5, 2])
def test_one_way_and_two_way_times_mistaken_are_put_right_aloud(factor):
    scene = Scene(track="cross", depth_m=800, size_m=900, pings=60, late=0.1)
    pings = scene.survey()
    ((_, fix, _),) = fit_at_best_scale(pings._replace(range_m=factor * pings.range_m), Known())
    assert error_m(fix.place, scene) < 1
    assert fix.place.depth_m == pytest.approx(800, abs=2)
    assert warns(fix, "one-way or two-way")


@settings(max_examples=30)
@given(
    st.lists(
        st.tuples(st.floats(-90, 90), st.floats(-180, 180), st.floats(0, 9e3), st.floats(0, 1e5)),
        min_size=3,
        max_size=12,
    )
)
def test_nonsense_gives_a_finite_answer_with_a_warning(rows):
    fix = fit_survey(SurveyPings(*np.array(rows).T), Known())
    assert np.isfinite([*fix.place, *fix.covariance_m2.ravel(), fix.sound_speed_mps]).all()
    assert fix.warnings


def test_two_pings_are_refused():
    with pytest.raises(InputError, match="needs 3 answered pings"):
        fit_survey(Scene(pings=2).survey(), Known())
