"""The sea roomba's stored runs must open for ever, so never regenerate one."""

from dataclasses import replace
from pathlib import Path

import jax
import numpy as np
import pytest

from seahelm.core.errors import InputError
from seahelm.gridworld import features
from seahelm.gridworld.policy_file import SHIPPED, encode_grid_policy, read_grid_policy
from seahelm.gridworld.task import begin
from seahelm.gridworld.training import GridTraining
from seahelm.learn.checkpoint import read_checkpoint

STORED = Path(__file__).parent / "stored"


@pytest.mark.parametrize("name", ["q-learning-1", "dqn-1"])
def test_a_version_1_run_opens(name):
    training = GridTraining.read(str(STORED / name / "settings.toml"))
    learner = training.learner()
    like = jax.eval_shape(learner.start, jax.random.key(0))
    state, _ = read_checkpoint(STORED / name / "checkpoint.safetensors", like, pytest.fail)
    agent = read_grid_policy(STORED / name / "policy.safetensors")
    episodes = begin(training.scenario.boards(20, seed=0))
    assert np.array_equal(agent(episodes), learner.agent(state)(episodes))


def test_a_network_is_refused_if_its_features_have_changed_meaning(monkeypatch):
    monkeypatch.setattr(features, "_softsign", lambda value, scale: value / scale)
    with pytest.raises(InputError, match="test vector"):
        read_grid_policy(SHIPPED)


def test_a_table_of_the_wrong_length_is_refused(tmp_path):
    agent = read_grid_policy(STORED / "q-learning-1" / "policy.safetensors")
    (tmp_path / "short").write_bytes(encode_grid_policy(replace(agent, best=agent.best[1:]), ""))
    with pytest.raises(InputError, match="does not fit"):
        read_grid_policy(tmp_path / "short")
