import numpy as np
import pytest
import shapely

from seahelm.estimation.debris_search import HOPELESS, next_look, swept, worth
from seahelm.estimation.debris_tracks import DebrisTracks, DriftField
from seahelm.models.debris import Debris
from seahelm.models.dispersion import PROBE_M, Dispersion
from seahelm.models.sea import Sea

SIGHT_M = 50.0


def seen_ago(*ages_s):
    ones = np.ones(len(ages_s))
    debris = Debris(tuple(map(str, ages_s)), 0j * ones, -np.array(ages_s), ones, ones)
    return DebrisTracks.of(debris, DriftField(Sea(), 0.0, shapely.Polygon()), 0.0)


@pytest.mark.parametrize("seed", range(5))
def test_shear_changes_a_scatter_as_it_does_a_covariance_matrix(seed):
    random = np.random.default_rng(seed)
    scatter, covariance = Dispersion.after(np.zeros(1)), 9 * np.eye(2)
    for flow in random.normal(np.eye(2), 0.5, (3, 2, 2)):
        scatter = scatter.sheared(*PROBE_M * (flow[0] + 1j * flow[1])[:, None])
        covariance = flow @ covariance @ flow.T
    axes_m = scatter.spread(0, np.array([1, 1j]))
    spread = np.array([axes_m.real, axes_m.imag])
    assert spread @ spread.T == pytest.approx(covariance, abs=2e-3 * covariance.trace())


def test_a_search_finds_most_pieces_that_are_as_far_off_as_is_believed():
    tracks, looks_m = seen_ago(1_800.0), [0j]
    sd_m = tracks.covariance.axes_m()[0][0]
    while tracks.chance[0] >= HOPELESS:
        tracks = swept(tracks, looks_m[-1], 0.0, SIGHT_M)
        tracks = next_look(tracks, 0, looks_m[-1], 0.0, SIGHT_M)
        looks_m.append(tracks.look_m[0])
    truths_m = np.random.default_rng(0).normal(0, sd_m, 4_000).view(complex)
    found = np.abs(truths_m[:, None] - looks_m) < SIGHT_M
    assert found[:, 0].mean() < 0.3
    assert found.any(axis=1).mean() > 0.9
    assert len(looks_m) < 30


def test_a_piece_is_worth_less_the_longer_ago_it_was_seen_but_only_to_a_lookout():
    tracks = seen_ago(0.0, 3_600.0, 86_400.0)
    fresh, stale, old = worth(tracks, SIGHT_M)
    assert 1 > fresh > stale > old > 0.5
    assert list(worth(tracks, 0.0)) == [1, 1, 1]
