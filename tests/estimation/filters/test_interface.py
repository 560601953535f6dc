"""What every estimator must do, alike under NumPy and JAX."""

import jax
import numpy as np
import pytest
from scripted_sea import circle, follow, mission, ping_at

from seahelm.estimation.filters import LeastSquares, MultiHypothesis, ParticleFilter, Smoothed
from seahelm.learn.speedups import compiled

ESTIMATORS = [MultiHypothesis(), LeastSquares(), ParticleFilter(), Smoothed(LeastSquares(), 5)]
TIMES_S = np.arange(60) * 20.0
TARGET = 40 - 25j


@pytest.fixture(params=ESTIMATORS, ids=lambda estimator: type(estimator).__name__)
def estimator(request):
    return request.param


def test_a_circle_finds_a_moored_target(estimator):
    belief, miss, _ = follow(estimator, mission(), circle(), lambda _: TARGET, TIMES_S)[-1]
    assert abs(miss) < 1.2
    assert 0.01 < np.trace(belief.position_covariance_m2) < 9


def test_one_range_claims_no_more_than_a_ring(estimator):
    belief, miss, accepted = follow(estimator, mission(), circle(), lambda _: TARGET, [0.0])[0]
    assert accepted
    assert np.trace(belief.position_covariance_m2) > abs(miss) ** 2 / 2


def test_a_missed_ping_is_not_a_range_of_zero(estimator):
    def spoil(number, range_m):
        return None if number >= 50 else range_m

    results = follow(estimator, mission(), circle(), lambda _: TARGET, TIMES_S, spoil=spoil)
    assert abs(results[-1][1] - results[49][1]) < 0.01
    assert not results[-1][2]


def test_a_compiled_batch_gives_what_numpy_gives_for_each(estimator):
    random, stated, targets = np.random.default_rng(1), mission(target_speed=0.3), [TARGET, 90j]
    pings = [
        [ping_at(place, np.hypot(abs(place - target), 80)) for target in targets]
        for place in map(circle(), TIMES_S[:12])
    ]
    draws = random.normal(size=(len(pings), *estimator.draws_shape, 2))

    def step(state, stated, ping, draws):
        moved = estimator.predict(state, stated, stated.ping_interval_s)
        return estimator.correct(moved, stated, ping, draws)[0]

    def batched(records):
        return jax.tree.map(lambda *parts: jax.numpy.stack(parts, axis=-1), *records)

    singles = [estimator.start(stated)] * 2
    with jax.enable_x64():
        both, compiled_step = batched(singles), compiled(step)
        for pair, noise in zip(pings, draws, strict=True):
            both = compiled_step(both, batched([stated] * 2), batched(pair), noise)
            singles = [step(singles[n], stated, pair[n], noise[..., n]) for n in (0, 1)]
        together = jax.tree.map(np.asarray, compiled(estimator.belief)(both))
    for number, single in enumerate(singles):
        for one, many in zip(
            *map(jax.tree.leaves, (estimator.belief(single), together)), strict=True
        ):
            assert one == pytest.approx(many[..., number], rel=1e-6, abs=1e-6)
