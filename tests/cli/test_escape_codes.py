"""Whoever wrote it, text cannot send the terminal an escape code."""

import json
import re

import pytest
from peers import DEADLINE_S, exchange

from seahelm.runtime.journal import FILE_NAME
from seahelm.runtime.preflight import Finding

NASTY = "net\x1b[31m\x9b8m\x07done"
SPELLED = r"net\x1b[31m\x9b8m\x07done"


def assert_spelled_out(text):
    assert SPELLED in text
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", text)


@pytest.mark.parametrize("command", [["track", "--out"], ["track", "--speed"], ["report"], []])
def test_an_argument_with_one_is_refused(run_seahelm, command, capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert run_seahelm(*command, NASTY) == 2
    assert_spelled_out("".join(capsys.readouterr()))


def test_an_error_that_quotes_a_file(run_seahelm, tmp_path, capsys):
    profile = tmp_path / "boat.toml"
    profile.write_text(f"{json.dumps(NASTY)} = 1")
    assert run_seahelm("check", "--platform", profile) == 2
    assert_spelled_out(capsys.readouterr().err)


def test_a_devices_words_in_check(run_seahelm, monkeypatch, capsys):
    monkeypatch.setattr("seahelm.cli.check.findings", lambda *_: [Finding("note", "fix", NASTY)])
    monkeypatch.setattr("seahelm.cli.check.listen", lambda *_: None)
    run_seahelm("check")
    assert_spelled_out(capsys.readouterr().out)


def test_a_vehicles_reason_during_a_run_in_an_order_and_in_a_replay(
    seahelm, run_seahelm, tmp_path, capsys
):
    process = seahelm("track", "--vehicle", "stdio", "--out", tmp_path)
    exchange(process, type="nav", time=0, lat=41, lon=3, heading=0)
    exchange(process, type="control", time=1, granted=False, reason=NASTY)
    assert run_seahelm("order", tmp_path, "hold") == 0
    assert_spelled_out(capsys.readouterr().out)
    exchange(process, type="order", time=2, order="open", id=NASTY)
    assert_spelled_out(process.communicate(timeout=DEADLINE_S)[1])

    header, first, *_ = map(json.loads, (tmp_path / FILE_NAME).read_text().splitlines())
    header["seahelm"], first["reply"]["state"] = NASTY, "done"
    (tmp_path / FILE_NAME).write_text(f"{json.dumps(header)}\n{json.dumps(first)}\n")
    assert_spelled_out(run_seahelm("replay", tmp_path))


def test_a_pieces_name_in_a_plan(run_seahelm, tmp_path, capsys):
    debris = tmp_path / "debris.geojson"
    point = {"type": "Point", "coordinates": [3.2, 41]}
    debris.write_text(json.dumps({"type": "Feature", "id": NASTY, "geometry": point}))
    flags = "--home", "41,3", "--endurance", 60, "--seconds", 0, "--out", tmp_path / "plan"
    assert run_seahelm("collect", "plan", debris, *flags) == 0
    assert_spelled_out("".join(capsys.readouterr()))
