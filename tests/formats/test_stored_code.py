"""A stored file may name code. It runs only if the user names it too."""

import sys

import pytest

from seahelm.core import plugins
from seahelm.formats.policy import SHIPPED, encode_policy, read_policy

NAME = "unwanted:part"


@pytest.fixture
def refused(run_seahelm, tmp_path, monkeypatch, capsys):
    """Checks that a command imports nothing, until it is given --plugin."""
    (tmp_path / "unwanted.py").write_text("part = None")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plugins, "_allowed", set())

    def check(*command):
        assert run_seahelm(*command) == 2
        assert f"give --plugin {NAME}" in capsys.readouterr().err
        assert "unwanted" not in sys.modules
        assert run_seahelm(*command, "--plugin", NAME) == 2
        assert "must be a" in capsys.readouterr().err
        assert "unwanted" in sys.modules

    yield check
    sys.modules.pop("unwanted", None)


@pytest.mark.parametrize("command", [["track", "--policy"], ["evaluate", "--pilots"]])
def test_a_policy(refused, tmp_path, command):
    path = tmp_path / "policy.safetensors"
    path.write_bytes(encode_policy(read_policy(SHIPPED)._replace(observation=NAME)))
    refused(*command, path)


@pytest.mark.parametrize("key", ["base", "estimator", "observation"])
@pytest.mark.parametrize(
    "command",
    [
        ["train", "sweep/seed=0"],
        ["train", "sweep/seed=0/settings.toml"],
        ["sweep", "sweep"],
        ["evaluate", "sweep/seed=0/settings.toml"],
    ],
)
def test_training_settings(refused, tmp_path, key, command):
    (folder := tmp_path / "sweep" / "seed=0").mkdir(parents=True)
    (folder / "settings.toml").write_text(f'[scenario]\n{key} = "{NAME}"')
    refused(*command)


@pytest.mark.parametrize("part", ["orbit", "least-squares"])
def test_a_journal(refused, run_seahelm, tmp_path, part):
    flags = "--pilot", "orbit", "--estimator", "least-squares", "--pings", 2, "--out", "run"
    assert run_seahelm("track", *flags) == 0
    journal = tmp_path / "run" / "journal.jsonl"
    journal.write_text(journal.read_text().replace(f'"{part}"', f'"{NAME}"'))
    refused("replay", "run")
