"""Our draws against JAX's own, and against SciPy's distributions."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy.stats import kstest, norm

from seahelm.learn import speedups
from seahelm.learn.speedups import normal, split, uniform

KEYS = [jax.random.key(0), jax.random.fold_in(jax.random.key(2**31), 7)]


@pytest.mark.parametrize("shape", [(2,), (40, 3)])
@pytest.mark.parametrize("key", KEYS)
def test_keys_are_those_that_jax_splits(key, shape):
    assert (split(key, shape) == jax.random.split(key, shape)).all()


@pytest.mark.parametrize("shape", [(), (0, 4), (5, 2000)])
@pytest.mark.parametrize("key", KEYS)
def test_uniform_numbers_are_those_that_jax_draws(key, shape):
    np.testing.assert_array_equal(uniform(key, shape), jax.random.uniform(key, shape))


@pytest.mark.parametrize("key", KEYS)
def test_normal_numbers_are_standard_and_independent(key):
    rows = np.array(normal(key, (4, 100_000)), float)
    assert kstest(rows.ravel(), "norm").pvalue > 0.01
    assert (abs(rows) > 3).mean() == pytest.approx(2 * norm.sf(3), rel=0.1)
    assert np.corrcoef([*rows, *rows**2, np.roll(rows[0], 1)]) == pytest.approx(np.eye(9), abs=0.02)


@pytest.mark.parametrize("word", [0, 2**32 - 1])
def test_the_generators_extreme_words_give_finite_normal_numbers(monkeypatch, word):
    monkeypatch.setattr(speedups, "_threefry", lambda *_: (jnp.uint32(word), jnp.uint32(0)))
    with jax.disable_jit():
        assert 0 <= normal(KEYS[0], ()) < 6
