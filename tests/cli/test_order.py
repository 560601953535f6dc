"""`seahelm order`, to runs in other processes."""

import json
import os
import stat

import pytest
from fleet_missions import HOME, START, box, place
from peers import DEADLINE_S, eventually, exchange

from seahelm.core.messages import Order, Waypoint
from seahelm.runtime.journal import FILE_NAME, Journal
from seahelm.runtime.orders import ADDRESS_NAME

HOLD = {"type": "hold"}


def fix(clock_s, at_m=None, **more):
    lat, lon = place(clock_s if at_m is None else at_m)
    return {"type": "nav", "time": START + clock_s, "lat": lat, "lon": lon, "heading": 90} | more


def set_off(process):
    for clock_s in 0, 10, 20:
        exchange(process, **fix(clock_s))
        reply = exchange(process, type="range", time=START + clock_s, target="1", range=300)
    assert reply["command"]["type"] == "waypoint"


def orders(run):
    return [entry.event for entry in Journal(run) if isinstance(entry.event, Order)]


def test_an_order_is_taken_while_stdio_is_quiet_and_outlasts_a_kill(
    seahelm, run_seahelm, tmp_path, capsys
):
    command = "track", "--vehicle", "stdio", "--out", tmp_path
    first = seahelm(*command, "--charge", 0.9)
    set_off(first)
    assert run_seahelm("order", tmp_path, "hold") == 0
    assert "Boat 1    holding" in capsys.readouterr().out
    assert [exchange(first, **fix(s))["command"] for s in (21, 22)] == [HOLD, None]
    assert orders(tmp_path) == [Order(START + 20, "hold")]

    first.kill()
    first.wait()
    assert run_seahelm("order", tmp_path, "resume") == 2
    assert "no run that is under way" in capsys.readouterr().err
    second = seahelm(*command, "--charge", 0.7)
    assert exchange(second, **fix(30, 22))["state"] == "holding"
    assert run_seahelm("order", tmp_path, "resume") == 0
    assert exchange(second, **fix(31, 22))["command"]["type"] == "waypoint"
    assert second.communicate(timeout=DEADLINE_S)[0] == ""
    assert run_seahelm("replay", tmp_path) == 0


def test_each_order_reaches_a_collecting_fleet_or_is_refused_with_the_cause(
    seahelm, run_seahelm, tmp_path, capsys
):
    (debris := tmp_path / "debris.csv").write_text("id,lat,lon\n7,{},{}\n".format(*place(300)))
    area, run = tmp_path / "swimmers.geojson", tmp_path / "run"
    area.write_text(json.dumps({"type": "Polygon", "coordinates": box(100 + 50j, 150 + 90j)}))
    flags = "--boats=2", "--home={},{}".format(*HOME), "--vehicle=stdio", "--wait-for-plans"
    process = seahelm("collect", "run", debris, *flags, "--out", run)
    exchange(process, **fix(0))

    for words in ["charge", 0.8, "--boat", 1], ["close", "--area", area], ["open", "swimmers"]:
        assert run_seahelm("order", run, *words) == 0
    assert exchange(process, **fix(1, 0))["battery"] == pytest.approx(0.8, abs=0.01)
    assert run_seahelm("order", run, "withdraw", 7) == 0
    assert orders(run)[1].area == list(map(tuple, box(100 + 50j, 150 + 90j)[0]))
    for words, cause in [
        (["hold", "--boat", 3], "not taken: boat must be from 1 to 2"),
        (["open", "regatta"], "not taken: "),
        (["close", "regatta"], "takes --id and --area"),
        (["home", "2"], "nothing but --boat"),
        (["charge", "80%"], "from 0 to 1"),
    ]:
        assert run_seahelm("order", run, *words) == 2
        assert cause in capsys.readouterr().err


def test_a_mavlink_boat_holds_at_once_and_its_run_goes_on(seahelm, run_seahelm, tmp_path):
    links = seahelm("emulate", "--time-scale", 5).stdout.readline().split()
    process = seahelm("track", *links, "--out", tmp_path)
    eventually((tmp_path / ADDRESS_NAME).exists)
    eventually(lambda: any(isinstance(each.reply.command, Waypoint) for each in Journal(tmp_path)))
    assert run_seahelm("order", tmp_path, "hold") == 0

    def at_rest():
        since_s = orders(tmp_path)[0].time + 10
        fixes = [each.event for each in Journal(tmp_path) if hasattr(each.event, "heading")]
        return fixes[-1].time > since_s and fixes[-1].speed == 0

    eventually(at_rest)
    assert process.poll() is None


def test_nobody_else_may_write_what_a_restart_obeys(run_seahelm, tmp_path):
    umask = os.umask(0)
    try:
        assert run_seahelm("track", "--pings", 1, "--out", tmp_path / "run") == 0
    finally:
        assert os.umask(umask) == 0
    for path in tmp_path / "run", tmp_path / "run" / FILE_NAME:
        assert not path.stat().st_mode & (stat.S_IWGRP | stat.S_IWOTH)
