"""The example plug-in, installed by pip into a folder of its own and used as its users would."""

import json
import os
import shutil
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest

from seahelm.core.geodesy import apart_m
from seahelm.core.messages import Nav
from seahelm.learn.folder import read_curve
from seahelm.runtime.journal import Journal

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

    run.start = partial(subprocess.Popen, env=environment, stdout=subprocess.PIPE, text=True)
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


@pytest.mark.parametrize(
    ("vehicle", "modem"),
    [("skiff", "pinger"), ("seahelm_example.vehicle:SKIFF", "seahelm_example.modem:PINGER")],
)
def test_a_vehicle_and_a_modem_are_emulated_checked_and_sailed(
    python, seahelm, tmp_path, vehicle, modem
):
    def moved_m(run):
        first, *_, last = (each.event for each in Journal(run) if isinstance(each.event, Nav))
        return apart_m((first.lat, first.lon), (last.lat, last.lon))

    site = "--home=41,3", "--turn-radius=3", "--time-scale=20"
    ends = f"--vehicle={vehicle}:socket://127.0.0.1:0", f"--modem={modem}:pty"
    with python.start([sys.executable, "-m", "seahelm", "emulate", *site, *ends]) as emulator:
        try:
            links = emulator.stdout.readline().split()[:4]
            assert "ok    ping" in seahelm("check", *site, *links, "--timeout=300").stdout
            seahelm("track", *site, *links, "--duration=60", "--out", tmp_path / "track")
            (debris := tmp_path / "debris.csv").write_text("lat,lon\n41.003,3\n")
            flags = *site, *links[:2], "--charge=1", "--seconds=0.1", "--duration=60"
            seahelm("collect", "run", debris, *flags, "--out", tmp_path / "collect")
        finally:
            emulator.kill()
    assert any(entry.reply.sounding for entry in Journal(tmp_path / "track"))
    assert min(moved_m(tmp_path / "track"), moved_m(tmp_path / "collect")) > 5


def test_a_profile_runs_no_code_that_the_user_did_not_name(seahelm, tmp_path):
    pilot = "seahelm_example.pilot:WideCircle"
    (tmp_path / "boat.toml").write_text(f'pilot = "{pilot}"')
    assert (
        "give --plugin" in seahelm("check", "--platform", tmp_path / "boat.toml", status=2).stderr
    )
    seahelm("check", "--platform", tmp_path / "boat.toml", "--plugin", pilot)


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
