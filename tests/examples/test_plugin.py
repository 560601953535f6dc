"""The example plug-in, installed by pip into a folder of its own and used as its users would."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from seahelm.learn.folder import read_curve

EXAMPLE = Path(__file__).parents[2] / "examples" / "plugin"
TINY = """
steps = 80
[scenario]
base = "escort"
estimator = "point-mass"
distance_m = 1e6
[off_policy]
environments = 2
rollout_steps = 20
updates_a_step = 1
batch = 4
replay = 100
units = [4]
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Runs Python with the plug-in on its path, and gives the finished process."""
    folder = tmp_path_factory.mktemp("plugin")
    source = shutil.copytree(EXAMPLE, folder / "source")
    install = [sys.executable, "-m", "pip", "install", "--quiet", "--no-deps", "--target"]
    subprocess.run([*install, folder / "site", source], check=True)
    path = os.pathsep.join([str(folder / "site"), *sys.path])
    environment = os.environ | {
        "PYTHONPATH": path,
        "JAX_COMPILATION_CACHE_DIR": str(folder / "xla"),
    }

    def run(*arguments, status=0):
        command = [sys.executable, *map(str, arguments)]
        done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
        assert done.returncode == status, done.stderr
        return done

    return run


@pytest.fixture(scope="module")
def seahelm(python):
    return lambda *arguments, status=0: python("-m", "seahelm", *arguments, status=status)


@pytest.fixture(scope="module")
def swept(seahelm, tmp_path_factory):
    """A run that a sweep's worker trained, with the observation named as `module:name`."""
    folder = tmp_path_factory.mktemp("sweep")
    (folder / "tiny.toml").write_text(TINY)
    observation = "scenario.observation=seahelm_example.observation:BEARING"
    seahelm("sweep", folder / "tiny.toml", "--seeds", 0, "--set", observation, "--out", folder)
    return folder / "seed=0"


@pytest.mark.parametrize(
    ("pilot", "estimator"),
    [
        ("wide-circle", "point-mass"),
        ("seahelm_example.pilot:WideCircle", "seahelm_example.estimator:PointMass"),
    ],
)
def test_a_pilot_and_an_estimator_track_and_replay(seahelm, tmp_path, pilot, estimator):
    flags = "--pilot", pilot, "--estimator", estimator, "--target-speed", 0, "--target-depth", 20
    seahelm("track", *flags, "--pings", 30, "--out", tmp_path)
    allowed = ["--plugin", pilot, "--plugin", estimator] * (":" in pilot)
    assert "replies matched" in seahelm("replay", tmp_path, *allowed).stdout


def test_a_pilot_and_an_estimator_are_evaluated(seahelm):
    flags = "--pilots", "wide-circle", "--estimators", "point-mass", "--missions", 32, "--json"
    (result,) = json.loads(seahelm("evaluate", "escort", *flags).stdout)
    assert result["distance_m"]["value"] == pytest.approx(3 * 100, rel=0.1)
    assert result["median_m"]["value"] < 50


def test_training_uses_the_scenarios_own_reward_and_setting(swept):
    # A million metres short, each of a round's 40 steps costs 1.
    assert [row["return"] for row in read_curve(swept)] == pytest.approx([-40, -40], rel=0.01)


def test_the_run_resumes_and_its_policy_tracks_and_replays(seahelm, swept, tmp_path):
    allowed = "--plugin", "seahelm_example.observation:BEARING"
    again = tmp_path / "again"
    again.mkdir()
    shutil.copy(swept / "settings.toml", again)
    assert "give --plugin" in seahelm("train", again, status=2).stderr
    seahelm("train", again, *allowed)
    assert read_curve(again) == read_curve(swept)

    flags = "--policy", again / "policy.safetensors", "--pings", 10, "--out", tmp_path / "run"
    assert "give --plugin" in seahelm("track", *flags, status=2).stderr
    seahelm("track", *flags, *allowed)
    assert "replies matched" in seahelm("replay", tmp_path / "run", *allowed).stdout


def test_gymnasium_takes_the_scenario(python):
    script = (
        "import gymnasium, seahelm.gym\n"
        "env = gymnasium.make('seahelm/Tracking-v0', scenario='seahelm_example.scenario:Escort')\n"
        "print(env.reset(seed=0)[0].shape)"
    )
    assert python("-c", script).stdout == "(2,)\n"
