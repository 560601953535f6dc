"""The sea roomba's learners: their updates against the textbook's, and that they learn."""

import jax.numpy as jnp
import numpy as np
import pytest

from seahelm.gridworld.dqn import NStepTransition, n_step_returns
from seahelm.gridworld.nearest import random_agent
from seahelm.gridworld.policy_file import read_grid_policy
from seahelm.gridworld.q_learning import TableSteps, backward_pass, watkins
from seahelm.gridworld.scoring import optimum, score
from seahelm.gridworld.training import GridTraining
from seahelm.learn import run

RATE, DISCOUNT, TRACE_DECAY = 0.75, 0.95, 0.6
SMALL = {"scenario.width": 4, "scenario.height": 3, "scenario.pieces": [1, 2]}
TABLE = SMALL | {"q_learning.environments": 32, "q_learning.boards_a_round": 100, "steps": 200_000}


@pytest.fixture
def episode():
    """A table, and six steps through its rows in turn. The third and fifth are not greedy."""
    random = np.random.default_rng(0)
    q, rows = random.normal(size=(7, 4)), np.arange(6)
    greedy = np.array([True, True, False, True, False, True])
    action = np.where(greedy, q[:6].argmax(axis=1), q[:6].argmin(axis=1))
    return (
        q,
        TableSteps(rows, action, random.normal(size=6), rows + 1, rows == 5, rows >= 0),
        greedy,
    )


def batch_of_one(steps):
    return TableSteps(*(jnp.asarray(field)[:, None] for field in steps))


def test_the_backward_pass_is_the_papers_update_last_step_first(episode):
    q, steps, _ = episode
    learned = backward_pass(jnp.asarray(q), batch_of_one(steps), RATE, DISCOUNT)
    for row, action, reward, after, final, _ in reversed(list(zip(*steps, strict=True))):
        q[row, action] += RATE * (reward + DISCOUNT * q[after].max() * ~final - q[row, action])
    assert np.allclose(learned, q, atol=1e-5)


def test_watkins_matches_eligibility_traces_updated_step_by_step(episode):
    q, steps, greedy = episode
    given = batch_of_one(steps), jnp.asarray(greedy)[:, None]
    learned, traces = watkins(jnp.asarray(q), *given, RATE, DISCOUNT, TRACE_DECAY), 0 * q
    for row, action, reward, after, final, _ in zip(*steps, strict=True):
        traces *= DISCOUNT * TRACE_DECAY * greedy[row]
        traces[row, action] += 1
        q += RATE * (reward + DISCOUNT * q[after].max() * ~final - q[row, action]) * traces
    assert np.allclose(learned, q, atol=1e-5)


def test_n_step_returns_run_to_the_end_of_each_episode():
    number, home = jnp.arange(4.0)[:, None], jnp.array([[False], [True], [False], [False]])
    half, never = jnp.full((4, 1), 0.5), jnp.zeros_like(home)
    whole = n_step_returns(
        NStepTransition(number, number, number, 1 + number, half, home, never, number + 1)
    )
    assert whole.gain.ravel().tolist() == [1 + 2 / 2, 2, 3 + 4 / 2, 4]
    assert whole.discount.ravel().tolist() == [0.25, 0.5, 0.25, 0.5]
    assert whole.home.ravel().tolist() == [True, True, False, False]
    assert whole.before.ravel().tolist() == [0, 1, 2, 3]
    assert whole.after.ravel().tolist() == [2, 2, 4, 4]


def test_watkins_with_replay_learns_to_avoid_creatures(tmp_path):
    further = {"q_learning.method": "watkins", "q_learning.replay": 5000, "steps": 600_000}
    training = GridTraining.read("b", TABLE | further | {"scenario.creatures": 1})
    run.train(training, tmp_path)
    boards = training.scenario.boards(30, seed=0)
    scores = score(read_grid_policy(tmp_path / "policy.safetensors"), boards, 1, 0)
    assert scores.mean.mean() == pytest.approx(optimum(boards).mean.mean(), abs=0.1)


def test_a_stopped_table_resumes_and_ends_as_if_unbroken(tmp_path):
    training = GridTraining.read("b", TABLE | {"checkpoint_every_s": 0})
    run.train(training, tmp_path / "unbroken")

    def interrupt(figures):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run.train(training, tmp_path / "stopped", interrupt)
    unbroken, stopped = (tmp_path / name / "policy.safetensors" for name in ("unbroken", "stopped"))
    assert stopped.read_bytes() != unbroken.read_bytes()
    run.train(training, tmp_path / "stopped")
    assert stopped.read_bytes() == unbroken.read_bytes()


def test_the_network_learns_under_jax_and_plays_under_numpy(tmp_path):
    small = {"dqn.piece_units": [16], "dqn.head_units": [32], "dqn.batch": 64}
    quick = {"agent": "dqn", "steps": 60_000, "dqn.learning_rate": 5e-3}
    training = GridTraining.read("b", SMALL | small | quick)
    run.train(training, tmp_path)
    boards = training.scenario.boards(30, seed=0)
    learned = score(read_grid_policy(tmp_path / "policy.safetensors"), boards, 10, 0)
    assert score(random_agent, boards, 1, 0).mean.mean() < 0
    assert learned.mean.mean() > optimum(boards).mean.mean() - 0.5
