import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env

import seahelm.gym  # noqa: F401 - registers the environments
from seahelm.core.errors import InputError


@pytest.mark.parametrize("name", ["seahelm/Tracking-v0", "seahelm/TrackingPaper-v0"])
def test_gymnasium_accepts_the_environment(name):
    check_env(gymnasium.make(name, render_mode="rgb_array").unwrapped)


def test_keeping_the_target_abeam_finds_it_and_the_time_limit_truncates(tmp_path):
    (moored := tmp_path / "moored.toml").write_text(
        "scenario = {targets = {moored = 1}, faults = {}}"
    )
    environment = gymnasium.make(
        "seahelm/Tracking-v0", render_mode="rgb_array", scenario=str(moored)
    )
    _, first = environment.reset(seed=1)
    frame = environment.render()
    steps = [environment.step(np.zeros(1, np.float32)) for _ in range(160)]
    assert [step[2:4] for step in steps] == [(False, False)] * 159 + [(False, True)]
    assert steps[-1][4]["error_m"] < first["error_m"] / 3
    assert (environment.render() != frame).any()
    with pytest.raises(InputError, match="finite"):
        environment.step(np.array([np.nan]))


def test_a_vector_of_episodes_restarts_each_on_the_step_after_it_ends():
    environments = gymnasium.make_vec("seahelm/TrackingPaper-v0", 16, render_mode="rgb_array")
    environments = gymnasium.wrappers.vector.RecordEpisodeStatistics(environments)
    environments.reset(seed=0)
    ended, lengths = np.zeros(16, bool), []
    for _ in range(210):
        seen, reward, terminated, truncated, info = environments.step(np.ones((16, 1), np.float32))
        assert seen in environments.observation_space
        assert (seen[ended, :2] == 0).all()
        assert (seen[~ended, :2] != 0).all()
        assert not reward[ended].any()
        ended = terminated | truncated
        lengths += list(info["episode"]["l"][ended]) if ended.any() else []
    assert min(lengths) < max(lengths) == 200
    assert len(environments.render()) == 16
    reset_mask = np.arange(16) < 3
    again, _ = environments.unwrapped.reset(options={"reset_mask": reset_mask})
    assert (again[:3, :2] == 0).all()
    assert (again[3:] == seen[3:]).all()


def test_a_vector_takes_a_list_of_seeds_and_counts_each_episodes_steps_from_its_own_reset():
    environments = gymnasium.make_vec("seahelm/TrackingPaper-v0", 16, max_episode_steps=2)
    first, again = (environments.reset(seed=list(range(16)))[1]["error_m"] for _ in range(2))
    assert (first == again).all()
    terminated = environments.step(np.zeros((16, 1), np.float32))[2]
    reset_mask = terminated | (np.arange(16) < 3)
    assert not reset_mask.all()
    environments.reset(options={"reset_mask": reset_mask})
    assert (environments.step(np.zeros((16, 1), np.float32))[3] == ~reset_mask).all()
