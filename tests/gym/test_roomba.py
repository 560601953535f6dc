import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import seahelm.gym  # noqa: F401 - registers the environments
from seahelm.core.errors import InputError

NAME = "seahelm/SeaRoomba-v0"
LEFT, RIGHT, UP, DOWN = range(4)


@pytest.mark.parametrize("scenario", ["a", "varied"])
def test_gymnasium_accepts_the_environment(scenario):
    check_env(gymnasium.make(NAME, scenario=scenario, render_mode="rgb_array").unwrapped)


def test_the_observation_shows_the_board():
    environment = gymnasium.make(NAME, width=3, height=2, pieces=4, move_prob=1)
    environment.reset(seed=0)
    seen, reward, _, _, info = environment.step(DOWN)
    robot, trash, creatures, start, end, board = seen[:36].reshape(6, 2, 3).tolist()
    assert (robot, trash) == ([[0, 0, 0], [0, 1, 0]], [[0, 0, 1], [1, 0, 1]])
    assert (start[0], end[0], np.sum(creatures), np.sum(board)) == ([0, 1, 0], [1, 0, 0], 0, 6)
    assert seen[36:] == pytest.approx([0, 0, 1, 0, 0, 0.99, 1])
    assert (reward, info["observation"]) == (10, "trash")
    with pytest.raises(InputError, match="action"):
        environment.step(4)


@pytest.mark.parametrize(("penalty", "ending"), [(0, (-5, False, True)), (9, (-14, True, False))])
def test_a_flat_battery_is_a_time_limit_unless_stranding_is_penalised(penalty, ending):
    environment = gymnasium.make(NAME, stranding_penalty=penalty)
    environment.reset(seed=0)
    steps = [environment.step(UP)[1:4] for _ in range(100)]
    assert steps == [(-5, False, False)] * 99 + [ending]


def test_a_vector_of_episodes_restarts_each_on_the_step_after_it_ends():
    environments = gymnasium.make_vec(NAME, 2)
    environments.reset(seed=0)
    _, _, terminated, _, info = environments.step([LEFT, UP])
    assert (terminated.tolist(), info["observation"].tolist()) == ([True, False], ["end", "wall"])
    seen, reward, terminated, _, info = environments.step([UP, UP])
    assert (reward.tolist(), info["observation"].tolist()) == ([0, -5], ["start", "wall"])
    assert seen[:, -2] == pytest.approx([1, 0.98])
    assert not terminated.any()


def test_a_reset_mask_restarts_only_its_episodes():
    environments = gymnasium.make_vec(NAME, 2)
    environments.reset(seed=0)
    before, *_ = environments.step([UP, UP])
    seen, info = environments.reset(options={"reset_mask": np.array([False, True])})
    assert info["observation"].tolist() == ["wall", "start"]
    assert ((seen[0] == before[0]).all(), seen[1, -2]) == (True, 1)
    with pytest.raises(InputError, match="reset_mask"):
        environments.reset(options={"reset_mask": np.array([1])})


def test_a_list_of_seeds_repeats_the_episodes():
    environments = gymnasium.make_vec(NAME, 2)
    first, again, other = (environments.reset(seed=[1, last])[0].tolist() for last in (2, 2, 3))
    assert first == again != other


def test_max_episode_steps_truncates_each_episode_of_a_vector():
    environments = gymnasium.make_vec(NAME, 2, max_episode_steps=2)
    environments.reset(seed=0)
    truncated = [environments.step([UP, UP])[3].all() for _ in range(5)]
    assert truncated == [False, True, False, False, True]
