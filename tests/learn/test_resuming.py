"""A folder resumes with its own settings. The stored ones were made under other defaults."""

import shutil
from pathlib import Path

import pytest

from seahelm.api.train import train
from seahelm.core.errors import InputError
from seahelm.gridworld.training import GridTraining
from seahelm.learn.folder import claim, new_or_saved_run
from seahelm.learn.sweep import plan
from seahelm.sim.training import TrackingTraining

STORED = Path(__file__).parents[1] / "formats" / "stored"


@pytest.fixture
def stored(tmp_path):
    return lambda name: shutil.copytree(STORED / name, tmp_path / name)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.is_file()}


@pytest.mark.parametrize(
    ("name", "command"),
    [
        ("ppo-1", ["train", "default", "--steps", 8, "--set", "scenario.hypotheses=3", "--out"]),
        ("sac-1", ["train"]),
        ("q-learning-1", ["grid", "train", "b", "--out"]),
        ("dqn-1", ["grid", "train", "--out"]),
    ],
)
def test_a_stored_run_resumes(run_seahelm, stored, capsys, name, command):
    folder = stored(name)
    assert run_seahelm(*command, folder) == 0
    assert "Resuming" in capsys.readouterr().err
    for file in ("settings.toml", "curve.csv"):
        assert contents(folder)[file] == contents(STORED / name)[file]


def test_train_gives_the_saved_settings_and_the_curve(stored):
    result = train("paper", algorithm="sac", out=stored("sac-1"))
    assert (result.settings.lstm, result.settings.off_policy.batch) == (True, 4)
    assert [row["steps"] for row in result.curve] == [8]
    assert result.policy.is_file()


@pytest.mark.parametrize(
    ("name", "command", "cause"),
    [
        ("sac-1", ["train", "default"], "its scenario is not default"),
        ("sac-1", ["train", "paper", "--steps", 9], "steps is 8, not 9"),
        ("sac-1", ["train", "--set", "off-policy.batch=64"], "off_policy.batch is 4, not 64"),
        ("sac-1", ["train", "--set", "scenario.targets.levy=1"], "scenario.targets is"),
        ("dqn-1", ["grid", "train", "--agent", "q-learning"], 'agent is "dqn"'),
        ("q-learning-1", ["grid", "train", "a"], "its scenario is not a"),
        ("q-learning-1", ["grid", "train", "--paper"], "q_learning.discount is 0.995, not 0.95"),
    ],
)
def test_a_flag_that_contradicts_the_folder_is_named(
    run_seahelm, stored, capsys, name, command, cause
):
    folder = stored(name)
    assert run_seahelm(*command, "--out", folder) == 2
    assert cause in capsys.readouterr().err
    assert contents(folder) == contents(STORED / name)


def test_a_grid_run_resumes_by_the_command_that_made_it(tmp_path):
    command = GridTraining, "a", {"scenario.move_prob": [0.5, 1.0]}, tmp_path
    claim(*(first := new_or_saved_run(*command)))
    assert new_or_saved_run(*command) == first


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda run: (run / "checkpoint.safetensors").unlink(), "no checkpoint"),
        (lambda run: shutil.copy(STORED / "ppo-1" / "policy.safetensors", run), "not trained with"),
        (lambda run: (run / "curve.csv").write_text("steps,return,note"), "not as this run wrote"),
    ],
)
def test_what_the_user_put_in_a_folder_is_not_replaced(stored, change, cause):
    change(folder := stored("sac-1"))
    before = contents(folder)
    with pytest.raises(InputError, match=cause):
        train(folder)
    assert before.items() <= contents(folder).items()


@pytest.fixture
def sweep(tmp_path):
    """Plans in a folder whose runs have a batch that is not today's default."""
    choices = {"off_policy.units": [[4, 4], [8]], "off_policy.batch": [256], "seed": [4, 5]}
    plan(TrackingTraining, "paper", choices, tmp_path)
    return lambda source, choices: plan(TrackingTraining, source, choices, tmp_path)


@pytest.mark.parametrize(
    ("source", "choices", "seeds"),
    [
        (None, {}, [4, 5]),
        ("paper", {}, [4, 5]),
        ("paper", {"off_policy.units": [[4, 4], [8]]}, [4, 5]),
        ("paper", {"off_policy.units": [[4, 4], [8]], "seed": [5, 6]}, [5, 6]),
    ],
)
def test_a_sweep_resumes_and_grows_with_its_saved_settings(sweep, source, choices, seeds):
    settings = [run.training for run in sweep(source, choices)]
    assert [(each.off_policy.units, each.off_policy.batch, each.seed) for each in settings] == [
        (units, 256, seed) for units in ((4, 4), (8,)) for seed in seeds
    ]


@pytest.mark.parametrize(
    ("source", "choices", "cause"),
    [
        ("default", {}, "scenario is not default"),
        ("paper", {"off_policy.batch": [64]}, "batch is 256, not 64"),
        ("paper", {"off_policy.units": [[4, 4], [8]], "steps": [9], "seed": [6]}, "steps is"),
        ("paper", {"seed": [6]}, "a sweep over off_policy.units, seed"),
    ],
)
def test_a_sweep_is_never_mixed_with_another(sweep, tmp_path, source, choices, cause):
    with pytest.raises(InputError, match=cause):
        sweep(source, choices)
    assert len(list(tmp_path.iterdir())) == 4
