import jax
import jax.numpy as jnp
import numpy as np

from seahelm.learn.environment import Outcome, draw_spares, restart_finished

BATCH = 4


class Numbered:
    def reset(self, key, batch):
        return jnp.stack([jnp.arange(batch), -jnp.arange(batch)])


def test_only_ended_episodes_restart_and_each_from_any_of_many_spares_but_not_the_same():
    spares = draw_spares(Numbered(), None, BATCH)
    outcome = Outcome(None, jnp.array([1, 0, 0, 0], bool), jnp.array([0, 0, 0, 1], bool))
    states = np.array(
        jax.vmap(lambda key: restart_finished(jnp.full((2, BATCH), 9), outcome, spares, key))(
            jax.random.split(jax.random.key(0), 100)
        )
    )
    assert (states[:, :, 1:3] == 9).all()
    assert (states[:, 1, ::3] == -states[:, 0, ::3]).all()
    assert set(states[:, 0, 0]) == set(range(BATCH + 1))
    assert set(states[:, 0, 3]) == set(range(BATCH - 1, 2 * BATCH))
    assert (states[:, 0, 0] != states[:, 0, 3]).all()
