"""The litter map, in a basin that is open to the east and has a pier on its south side."""

import numpy as np
import pytest
import shapely

from seahelm.estimation.litter_drift import DriftError
from seahelm.estimation.litter_map import LitterMap, chance_seen, strata
from seahelm.planning.harbour_tables import fairway_of, tabulate
from seahelm.planning.roadmap import Roadmap

PIER = shapely.box(200, -200, 215, 50)
WATER = shapely.box(-50, -200, 550, 200) - PIER
LAND = (shapely.box(-150, -300, 700, 300) - shapely.box(-50, -200, 700, 200)) | PIER
SIGHT_M = 30.0


@pytest.fixture(scope="module")
def harbour():
    roadmap = Roadmap.inside(WATER, 5.0)
    return tabulate(WATER, LAND, roadmap, fairway_of(WATER, roadmap, SIGHT_M), SIGHT_M, 128, 64)


def column(east, north):
    return np.array([[east], [north]], float)


def carried(harbour, from_m, step_m, steps):
    point_m = column(*from_m)
    for _ in range(steps):
        point_m, within = harbour.moved(point_m, column(*step_m))
        if not within:
            return None
    return point_m[:, 0]


@pytest.mark.parametrize(
    ("start_m", "step_m", "end_m"),
    [
        ((100, 150), (1, 5), (160, 199)),  # along a quay
        ((100, 100), (-7, 5), (-49, 199)),  # into a corner
        ((100, -100), (40, 0), (199, -100)),  # against a pier that is thinner than a step
    ],
)
def test_walls_hold_litter_and_let_it_slide(harbour, start_m, step_m, end_m):
    assert carried(harbour, start_m, step_m, 60) == pytest.approx(end_m, abs=3)


def test_litter_leaves_by_the_open_side_even_along_a_wall(harbour):
    assert carried(harbour, (400, 190), (5, 5), 40) is None


def test_a_way_goes_round_the_pier(harbour):
    way_m, bend_m = harbour.way(column(150, -150), column(265, -150))
    assert way_m == pytest.approx(2 * np.hypot(45, 205) + 25, rel=0.15)
    assert bend_m[:, 0] == pytest.approx([220, 55], abs=25)


def test_a_look_misses_some_and_does_not_depend_on_how_its_leg_is_cut_up():
    points_m = np.array([[50.0, 50, 50], [0, 28, 31]])
    start, middle, end = column(0, 0), column(40, 0), column(100, 0)
    whole = chance_seen(points_m, start, end, SIGHT_M)
    first, second = (
        chance_seen(points_m, *leg, SIGHT_M) for leg in [(start, middle), (middle, end)]
    )
    assert 1 > whole[0] > whole[1] > whole[2] == 0
    assert 1 - whole == pytest.approx((1 - first) * (1 - second))


def test_sampling_gives_each_weight_its_share():
    for steps in range(5):
        chosen = strata(np.array([0.0, 3, 0, 1, 4, 0]), 16, np.asarray(steps))
        assert np.bincount(chosen, minlength=6).tolist() == [0, 6, 0, 2, 8, 0]


def test_a_drain_is_traced_back_from_where_its_litter_is_found(harbour):
    """Boats only ever look 60 to 100 m down the drift from it, and all along the quay."""
    litter, drift_mps = LitterMap.unknown(harbour, 2_048), column(0, -0.02)
    for _ in range(30):
        for _ in range(3):
            litter = litter.drifted(harbour, drift_mps, 0.002, 600.0)
        litter = litter.found(harbour, column(350, 130), np.array([2.0]), SIGHT_M)
        litter = litter.looked(np.array([-40.0, 120]), np.array([540.0, 120]), SIGHT_M)
    near = np.hypot(*harbour.sources_m - column(350, 200)) < 70
    assert 3_600 * litter.rate_ps[near].sum() == pytest.approx(4, rel=0.3)
    along_quay = (harbour.sources_m[1] > 150) & ~near
    assert litter.rate_ps[along_quay].sum() < litter.rate_ps[near].sum() / 4


def test_litter_that_is_caught_on_its_way_out_did_not_come_from_the_open_side(harbour):
    """The wind is offshore, and boats guard the exit."""
    litter, drift_mps = LitterMap.unknown(harbour, 2_048), column(0.03, 0)
    for _ in range(48):
        for _ in range(3):
            litter = litter.drifted(harbour, drift_mps, 0.002, 600.0)
        litter = litter.found(harbour, column(530, 120), np.array([2.0]), SIGHT_M)
        litter = litter.looked(np.array([525.0, -180]), np.array([525.0, 180]), SIGHT_M)
    at_exit = (harbour.sources_m[0] > 535) & (abs(harbour.sources_m[1]) < 180)
    assert litter.finds[at_exit].sum() < 0.1 * litter.finds.sum()


def test_the_drift_is_learned_from_noisy_sightings():
    random, error, true_mps = (
        np.random.default_rng(0),
        DriftError(np.zeros(2)),
        np.array([0.02, -0.015]),
    )
    for _ in range(100):
        error = error.predict(300.0).update(30 * true_mps + random.normal(0, 1, 2), 30.0)
    assert error.mean_mps == pytest.approx(true_mps, abs=2 * error.variance_m2ps2**0.5)
    assert error.variance_m2ps2**0.5 < 0.008
