"""A command that has no vehicle to stop ends at once, quietly, and with its workers."""

import signal
from pathlib import Path

import psutil
import pytest
from peers import DEADLINE_S, eventually


def handles_signals(process):
    """Python leaves SIGHUP alone, so it is caught only once the command has begun."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("SigCgt:")[2].split()[0], 16) >> (signal.SIGHUP - 1) & 1


@pytest.fixture
def mission(tmp_path):
    rows = [f"{41 + n % 7 / 1e3},{3 + n % 11 / 1e3}" for n in range(60)]
    (tmp_path / "debris.csv").write_text("\n".join(["lat,lon", *rows]))
    return tmp_path / "debris.csv", "--home=41,3", "--seconds=3000", "--out", tmp_path / "out"


@pytest.mark.skipif(not Path("/proc").is_dir(), reason="it reads Linux's /proc")
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_collect_plan_ends(seahelm, mission, number):
    process = seahelm("collect", "plan", *mission)
    eventually(lambda: handles_signals(process))
    process.send_signal(number)
    assert process.communicate(timeout=DEADLINE_S) == ("", "")
    assert process.returncode == 128 + number


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_collect_run_ends_during_its_first_plan_with_its_planner(seahelm, mission, number):
    process = seahelm("collect", "run", *mission, "--vehicle=stdio", "--current=0,0")
    parent = psutil.Process(process.pid)
    eventually(lambda: any("spawn_main" in str(each.cmdline()) for each in parent.children()))
    for each in [*parent.children() * (number == signal.SIGINT), parent]:  # as Ctrl-C does
        each.send_signal(number)
    # The pipes close only once the workers, which share them, have gone too.
    assert process.communicate(timeout=DEADLINE_S) == ("", "")
    assert process.returncode == 128 + number
