"""`collect run` as users start it: simulated, on the line protocol, and after a crash."""

import subprocess
import sys
from contextlib import ExitStack
from itertools import count

import psutil
import pytest
from fleet_missions import HOME, START, place
from peers import DEADLINE_S, eventually, exchange

from seahelm.core.messages import Routes, Sighting
from seahelm.runtime.journal import Journal

AT_HOME = ["--home", "{},{}".format(*HOME)]


@pytest.fixture
def debris(tmp_path):
    path = tmp_path / "debris.csv"
    path.write_text("id,lat,lon\nnet,{},{}\n".format(*place(3_000 + 2_000j)))
    return path


@pytest.fixture
def on_stdio(debris, tmp_path):
    with ExitStack() as started:

        def start(*flags):
            command = ["collect", "run", debris, *AT_HOME, "--vehicle", "stdio", "--seconds", "1"]
            command += ["--out", tmp_path / "run", *flags]
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            process = subprocess.Popen(
                [sys.executable, "-m", "seahelm", *map(str, command)], text=True, **pipes
            )
            started.enter_context(process)
            started.callback(process.kill)
            return process

        yield start


def fix(clock_s, **more):
    lat, lon = place(clock_s)
    return {"type": "nav", "time": START + clock_s, "lat": lat, "lon": lon, "heading": 90} | more


def test_the_demonstration_repeats_from_its_seed_and_replays(run_seahelm, tmp_path, capsys):
    outcomes = []
    for name in "ab":
        assert not run_seahelm("collect", "run", "--endurance", 2_400, "--out", tmp_path / name)
        outcomes.append(capsys.readouterr().out.partition("Run ")[0])
    assert outcomes[0] == outcomes[1]
    assert "0 boats stranded, 0 aground" in outcomes[0]
    assert not outcomes[0].startswith("Collected 0 ")

    assert not run_seahelm("replay", tmp_path / "a")
    journal = tmp_path / "a" / "journal.jsonl"
    journal.write_text(journal.read_text().replace('"collect":true', '"collect":false', 1))
    assert "differs" in run_seahelm("replay", tmp_path / "a")


def test_each_line_gets_one_reply_and_added_rows_are_planned_for(on_stdio, debris, tmp_path):
    process, clock_s = on_stdio("--charge", 1), count(step=0.001)
    reply = exchange(process, **fix(next(clock_s)))
    assert (reply["state"], reply["boat"], reply["piece"]) == ("sailing", "1", "net")
    assert reply["command"]["lon"] > HOME[1]
    assert "routes" in exchange(process, type="routes", time=START)["error"]

    with debris.open("a") as file:
        file.write("crate,{},{}\n".format(*place(200 + 5j)))

    def planned_for():
        exchange(process, **fix(next(clock_s)))
        return any("crate" in str(getattr(event, "routes", "")) for event in events())

    def events():
        return [entry.event for entry in Journal(tmp_path / "run")]

    eventually(planned_for)
    process.stdin.close()
    assert process.stdout.read() == ""
    assert process.wait(DEADLINE_S) == 0
    assert "STILL OUT" in process.stderr.read()
    assert [event.id for event in events() if isinstance(event, Sighting)] == ["crate"]


def test_a_killed_run_leaves_no_planner_and_goes_on_where_it_was(
    on_stdio, debris, tmp_path, run_seahelm
):
    first = on_stdio()
    exchange(first, **fix(0, battery=0.9))
    exchange(first, type="sighting", time=START, lat=41.001, lon=3.0, id="buoy")
    helpers = psutil.Process(first.pid).children()
    first.kill()
    first.wait()
    assert helpers
    eventually(lambda: not any(is_alive(helper) for helper in helpers))

    debris.write_text("half saved")
    second = on_stdio()
    assert exchange(second, **fix(60, battery=0.9))["command"]["type"] == "waypoint"
    second.stdin.close()
    assert second.wait(DEADLINE_S) == 0
    assert "of 2 pieces" in second.stderr.read()
    assert not run_seahelm("replay", tmp_path / "run")
    assert isinstance(next(iter(Journal(tmp_path / "run"))).event, Routes)


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--boats", 2, "--vehicle", "mavlink:udpin:127.0.0.1:0"], "once for each"),
        (["--duration", 60], "not for --vehicle sim"),
        (["--wait-for-plans"], "stdio"),
        (["--resume"], "--out"),
        (["--reach", 0], "reach must be"),
        (["--vehicle", "sim", "--vehicle", "stdio"], "KIND:ADDRESS"),
    ],
)
def test_bad_flags_are_refused_before_anything_is_written(
    flags, cause, debris, run_seahelm, capsys, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    assert run_seahelm("collect", "run", debris, *AT_HOME, *flags) == 2
    assert cause in capsys.readouterr().err
    assert not (tmp_path / "runs").exists()


@pytest.mark.parametrize("flags", [["--vehicle", "stdio"], AT_HOME, ["--current", "0.1,0"]])
def test_the_demonstration_takes_no_real_boat_or_place(flags, run_seahelm, capsys):
    assert run_seahelm("collect", "run", *flags) == 2
    assert "file of sightings" in capsys.readouterr().err


def test_a_planner_that_fails_at_the_dock_is_named_and_no_boat_moves(on_stdio):
    process = on_stdio()

    def planner():
        children = psutil.Process(process.pid).children()
        return next((child for child in children if "spawn_main" in str(child.cmdline())), None)

    eventually(planner)
    planner().kill()
    replies, errors = process.communicate(timeout=DEADLINE_S)
    assert (process.returncode, "waypoint" in replies) == (2, False)
    assert errors.endswith("seahelm: the planner failed: its process ended\n")
    assert "Traceback" not in errors
