"""Files as each format version wrote them. They must open for ever, so never regenerate one."""

import json
from pathlib import Path

import jax
import msgspec
import numpy as np
import pytest
from safetensors.numpy import load_file

from seahelm.formats.policy import read_pilot
from seahelm.formats.profiles import read_profile
from seahelm.guidance.settings import TrackSettings
from seahelm.learn.checkpoint import read_checkpoint
from seahelm.runtime.journal import Journal
from seahelm.runtime.reducer.history import RunHistory
from seahelm.runtime.snapshots import read_snapshot
from seahelm.sim.faults import Faults
from seahelm.sim.training import TrackingTraining

STORED = Path(__file__).parent / "stored"


def holds_all_of(read, written):
    if isinstance(written, dict):
        return all(holds_all_of(read[key], value) for key, value in written.items())
    if isinstance(written, list):
        return len(read) == len(written) and all(map(holds_all_of, read, written))
    return read == written


@pytest.mark.parametrize("name", ["run-1", "collection-1", "run-2", "collection-2", "patrol-2"])
def test_a_journal_of_each_version_opens_whole(name):
    journal = Journal(STORED / name)
    read = json.loads(msgspec.json.encode([journal.header, *journal]))
    written = map(json.loads, journal.path.read_text().replace("battery_r", "r").splitlines())
    assert all(holds_all_of(*pair) for pair in zip(read, written, strict=True))


@pytest.mark.parametrize(
    ("name", "states", "elapsed_s"),
    [
        ("collection-1", ["done", "waiting"], 60),
        ("collection-2", ["holding", "holding"], 32),
        ("patrol-2", ["done"], 695),
    ],
)
def test_a_stored_run_reduces_to_how_it_ended(name, states, elapsed_s):
    run = RunHistory(Journal(STORED / name)).run
    assert ([each.state for each in run.vehicles.values()], run.elapsed_s) == (states, elapsed_s)


def test_a_version_1_profile_opens():
    assert TrackSettings(**read_profile(str(STORED / "profile-1.toml"))).ping_interval == 5


@pytest.mark.parametrize("name", ["sac-1", "ppo-1", "ppo-2"])
def test_a_training_run_of_each_version_opens(name):
    learner = TrackingTraining.read(str(STORED / name / "settings.toml")).learner()
    like = jax.eval_shape(learner.start, jax.random.key(0))
    state, curve = read_checkpoint(STORED / name / "checkpoint.safetensors", like, lambda: like)
    assert [row["steps"] for row in curve] == [8]
    pilot = read_pilot(STORED / name / "policy.safetensors")
    assert (pilot.actor.layers[0].weights == learner.actor(state).layers[0].weights).all()


def test_a_version_1_training_run_goes_on_with_its_own_scenario_and_all_that_it_learned():
    training = TrackingTraining.read(str(STORED / "ppo-1" / "settings.toml"))
    assert (training.scenario.faults, training.scenario.hypotheses) == (Faults(), 3)
    like = jax.eval_shape(training.learner().start, jax.random.key(0))
    fresh = jax.tree.map(lambda leaf: np.full(leaf.shape, 7, leaf.dtype), like)
    path = STORED / "ppo-1" / "checkpoint.safetensors"
    state, _ = read_checkpoint(path, like, lambda: fresh)
    assert jax.tree.all(jax.tree.map(np.array_equal, state.episodes, fresh.episodes))
    assert state.rounds == 1
    assert state.optimiser[0].count == load_file(path)["optimiser.0.count"]


def test_a_version_1_snapshot_opens():
    _, (matrix, *rest), time = read_snapshot(STORED / "snapshot-1" / "journal.jsonl")
    assert (matrix.tolist(), time) == ([[1, 0], [0, 1]], 12.5)
    assert rest == [1 - 2j, float("inf"), 2, [7, "net", None], {"a": True}]
