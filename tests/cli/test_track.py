import json
import re
import subprocess
import sys

import pytest

NAV = {"type": "nav", "time": 1.7e9, "lat": 36.75, "lon": -122.03, "heading": 41.5}
RANGE = {"type": "range", "time": 1.7e9, "target": "1", "range": 412.7}


def printed(text, label):
    return float(re.search(rf"{label} +([\d.]+) m", text)[1])


@pytest.mark.parametrize("platform", ["wave-glider", "sparus2", "blueboat"])
def test_a_simulated_mission_prints_its_fix_and_writes_its_report(
    run_seahelm, platform, tmp_path, capsys
):
    assert (
        run_seahelm("track", "--platform", platform, "--target-speed", "0", "--out", str(tmp_path))
        == 0
    )
    said = capsys.readouterr().out
    assert printed(said, "Error") < printed(said, "Accuracy") < 1
    assert (tmp_path / "report.html").exists()


@pytest.mark.parametrize("estimator", ["multi-hypothesis", "least-squares", "particle"])
def test_a_run_replays(run_seahelm, estimator, tmp_path, capsys):
    flags = ["--estimator", estimator, "--smoothing", "3", "--target-speed", "0.3", "--pings", "25"]
    assert run_seahelm("track", *flags, "--out", str(tmp_path)) == 0
    assert run_seahelm("replay", str(tmp_path)) == 0
    assert "All 125 replies matched" in capsys.readouterr().out


def test_a_replay_notices_another_range(run_seahelm, tmp_path):
    assert run_seahelm("track", "--pings", "25", "--out", str(tmp_path)) == 0
    journal = tmp_path / "journal.jsonl"
    journal.write_text(re.sub(r'"range":(\d)', r'"range":1\1', journal.read_text(), count=1))
    assert "differs" in run_seahelm("replay", tmp_path)


def test_a_replay_that_differs_names_the_version_that_sailed(run_seahelm, tmp_path):
    assert run_seahelm("track", "--pings", 3, "--out", tmp_path) == 0
    journal = tmp_path / "journal.jsonl"
    older = re.sub(r'"seahelm":"[^"]*"', '"seahelm":"0.0.9"', journal.read_text())
    journal.write_text(older)
    assert run_seahelm("replay", tmp_path) == 0
    journal.write_text(older.replace('"ping":["1"]', '"ping":[]'))
    assert "Seahelm 0.0.9 sailed this run" in run_seahelm("replay", tmp_path)


def test_locate_agrees_with_the_run_and_notices_a_moving_target(run_seahelm, tmp_path, capsys):
    fixes = []
    for speed in ("0", "0.4"):
        assert (
            run_seahelm(
                "track",
                "--target-speed",
                speed,
                "--target-depth",
                "40",
                "--out",
                str(tmp_path / speed),
            )
            == 0
        )
        capsys.readouterr()
        assert run_seahelm("locate", str(tmp_path / speed), "--json") == 0
        fixes += json.loads(capsys.readouterr().out)
    truth = json.loads((tmp_path / "0" / "journal.jsonl").read_text().splitlines()[-1])["truth"]
    assert [fixes[0]["lat"], fixes[0]["lon"]] == pytest.approx(truth, abs=5e-6)
    assert ["moving" in json.dumps(fix["warnings"]) for fix in fixes] == [False, True]


def test_each_line_in_gets_one_line_out_with_no_extra_installed(tmp_path):
    bare = (
        "import sys; sys.modules.update(jax=None, plotly=None, scipy=None, serial=None);"
        "from seahelm.cli import main; main()"
    )
    lines = [json.dumps(RANGE), json.dumps(NAV), "", "\xff{", "[" * 200_000, json.dumps(RANGE)]
    run = subprocess.run(
        [sys.executable, "-c", bare, "track", "--vehicle", "stdio", "--out", tmp_path],
        input="\r\n".join(lines).encode("latin-1"),
        capture_output=True,
        check=True,
    )
    replies = [json.loads(line) for line in run.stdout.splitlines()]
    assert ["error" in reply for reply in replies] == [True, False, True, True, True, False]
    assert (replies[1]["ping"], replies[1]["targets"]) == (["1"], [])
    assert replies[-1]["command"]["type"] == "waypoint"
    assert replies[-1]["targets"][0].keys() >= {"id", "lat", "lon", "cov"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--speed", "0"], "speed must be from"),
        (["--range-noise", "nan"], "range-noise must be from"),
        (["--platform", "titanic"], "blueboat, sparus2, wave-glider"),
        (["--fence", "absent.geojson"], "absent.geojson"),
        (["--policy", __file__], "not a Seahelm policy"),
        (["--sped", "1"], "--sped"),
    ],
)
def test_bad_flags_exit_2_and_start_no_run(run_seahelm, flags, message, tmp_path, capsys):
    assert run_seahelm("track", *flags, "--out", tmp_path / "run") == 2
    assert message in "".join(capsys.readouterr())
    assert not (tmp_path / "run").exists()
