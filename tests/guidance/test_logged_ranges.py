"""Ranges that were logged elsewhere, fed to tracking guidance ping by ping."""

import csv
import math
from pathlib import Path

import msgspec
import numpy as np
import pytest
from geographiclib.geodesic import Geodesic

import seahelm
from seahelm.core.messages import Nav, Range
from seahelm.runtime.survey_files import read_surveys

AWKWARD = Path(__file__).parents[1] / "api" / "awkward_ranges"
SHIP = {"speed": 4, "max_range": 9000, "ping_interval": 60, "target_speed": 0}


def replies_to_ranges(events, **flags):
    tracker, state = seahelm.tracker(**flags), None
    for event in events:
        state, reply = tracker.step(state, event)
        if isinstance(event, Range):
            yield reply


def miss(reply, lat, lon):
    """The distance to a place, and whether the ellipse holds it."""
    estimate = reply.targets[0]
    line = Geodesic.WGS84.Inverse(estimate.lat, estimate.lon, lat, lon)
    bearing_rad = math.radians(line["azi1"])
    off_m = line["s12"] * np.array([math.sin(bearing_rad), math.cos(bearing_rad)])
    return line["s12"], off_m @ np.linalg.solve(estimate.cov, off_m) < 5.99


def awkward(name):
    return msgspec.json.Decoder(Nav | Range).decode_lines((AWKWARD / name).read_bytes())


def logged(path):
    """With the course for a heading. Pings that share a time are parted."""
    pings = read_surveys(path)[0].pings
    east, north = np.gradient(pings.lon) * np.cos(np.radians(pings.lat)), np.gradient(pings.lat)
    times = pings.time_s + 0.01 * np.arange(len(east))
    columns = times, pings.lat, pings.lon, np.degrees(np.arctan2(east, north)), pings.depth_m
    for (time, *fix), range_m in zip(np.transpose(columns).tolist(), pings.range_m, strict=True):
        yield from (Nav(time, *fix), Range(time, "1", float(range_m)))


def answers(shared_data):
    rows = csv.DictReader((shared_data / "surveys" / "answers.csv").read_text().splitlines())
    return {row["file"]: (float(row["lat"]), float(row["lon"])) for row in rows}


def test_a_constant_range_never_finishes_a_mission():
    flags = {"platform": "sparus2", "target_speed": 0, "target_depth": 4, "accuracy": 2}
    replies = list(replies_to_ranges(awkward("constant_range.jsonl"), position_error=0, **flags))
    assert "done" not in {reply.state for reply in replies}
    assert not replies[-1].targets
    assert [warning.code for warning in replies[-1].warnings] == ["frozen"]


def test_a_deep_target_of_unknown_depth_stays_inside_the_ellipse():
    replies = list(replies_to_ranges(awkward("deep_unknown_depth.jsonl"), **SHIP))
    assert all(miss(reply, 40, -30)[1] for reply in replies)
    last = replies[-1].targets[0]
    assert last.accuracy < 6
    assert abs(last.depth - 4500) < 2 * last.depth_sd


def test_ship_surveys_with_no_depth_keep_their_answers_inside_the_ellipse(shared_data):
    held = []
    for name, place in answers(shared_data).items():
        if name.endswith(".txt"):
            replies = replies_to_ranges(logged(shared_data / "surveys" / name), **SHIP)
            errors_m, inside = np.transpose([miss(reply, *place) for reply in replies])
            assert errors_m[-1] < 10, name
            assert inside.mean() > 0.85, name
            held += list(inside)
    assert np.mean(held) > 0.9


@pytest.mark.parametrize("day", ["20210723", "20210823", "20211210"])
def test_the_wave_gliders_transponder_is_found(shared_data, day):
    name, flags = f"waveglider_{day}.csv", {"target_depth": 54, "target_speed": 0}
    *_, last = replies_to_ranges(logged(shared_data / "surveys" / name), position_error=0, **flags)
    assert miss(last, *answers(shared_data)[name])[0] < 0.5
