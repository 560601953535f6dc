"""A run as the library opens it, and what its outputs may replace."""

import csv
import json
import shutil

import pytest
import synthetic_fleet_runs as fleet
from fleet_missions import START, box
from synthetic_runs import MISS_M, MONTEREY, away, orbit, write_run

from seahelm.api.runs import open_run
from seahelm.core.errors import InputError
from seahelm.core.messages import Order


def test_a_tracking_run_gives_plain_records(tmp_path):
    write_run(tmp_path, orbit(), speed=2.0)
    run = open_run(str(tmp_path))
    (target,), (vehicle,) = run.targets, run.vehicles
    assert (target.lat, target.lon) == away(MONTEREY, 90, MISS_M)
    assert (run.settings.speed, vehicle.state, run.pieces) == (2, "tracking", [])
    assert len(list(run.entries())) == 40
    assert run.export("gpx") == [tmp_path / "track.gpx"]
    with pytest.raises(InputError, match="format must be"):
        run.export("kml")


def test_a_run_that_has_grown_and_moved_replaces_its_own_exports(tmp_path):
    whole = write_run(tmp_path / "run", orbit()).path.read_bytes()
    (tmp_path / "run" / "journal.jsonl").write_bytes(whole[: len(whole) // 2])
    open_run(tmp_path / "run").export()
    moved = (tmp_path / "run").rename(tmp_path / "moved")
    (moved / "journal.jsonl").write_bytes(whole)
    open_run(moved).export()
    assert len((moved / "pings.csv").read_text().splitlines()) == 21


def test_an_edited_left_csv_and_another_runs_export_are_kept(tmp_path):
    entries = list(fleet.outing())
    one, other = (fleet.write_run(tmp_path / str(n), entries[:n]).path for n in (30, 20))
    open_run(one).export(out=tmp_path / "delivery")
    with pytest.raises(InputError, match="another run"):
        open_run(other).export(out=tmp_path / "delivery")
    left = tmp_path / "delivery" / "left.csv"
    edited = b"".join(left.read_bytes().splitlines(keepends=True)[:-1])
    left.write_bytes(edited)
    with pytest.raises(InputError, match=r"left\.csv has been changed"):
        open_run(one).export(out=left.parent)
    assert left.read_bytes() == edited


def test_a_page_from_before_there_were_records_is_kept_beside_the_new_one(tmp_path):
    earlier = '<head><meta name="generator" content="Seahelm 0.3.0">with notes'
    run = open_run(write_run(tmp_path / "run", orbit()).path)
    (run.folder / "report.html").write_text(earlier)
    with pytest.raises(InputError, match="not recorded"):
        run.report(shutil.copy(run.folder / "report.html", tmp_path))
    assert "Tracking target" in run.report().read_text()
    assert (run.folder / "report-0.3.0.html").read_text() == earlier


def test_exports_show_closed_areas_and_pass_off_nothing_withdrawn_or_counted(tmp_path):
    (area,) = box(500, 600 + 100j)
    entries = [
        *fleet.outing(),
        fleet.told(Order(START + 260, "close", id="regatta", area=area)),
        fleet.told(Order(START + 270, "open", id="regatta")),
        fleet.plan(START, [[], []], [0, 0, 0], ["collected", "withdrawn", "ashore"]),
        fleet.fix(280, 30j, boat="2", battery=0.5, counted=True),
    ]
    geojson, _, *tables = open_run(fleet.write_run(tmp_path, entries).path).export()
    left, _, tracks = (list(csv.DictReader(path.read_text().splitlines())) for path in tables)
    assert [row["id"] for row in left] == ["# 3"]
    assert (tracks[-1]["battery"], tracks[-1]["counted_battery"]) == ("", "0.500")
    assert (tracks[0]["battery"], tracks[0]["counted_battery"]) == ("1.000", "")
    features = [each["properties"] for each in json.loads(geojson.read_bytes())["features"]]
    by_kind = {each.pop("kind"): each for each in features}
    assert by_kind["withdrawn"]["id"] == fleet.MARKUP
    assert by_kind["closed"] == {
        "id": "regatta",
        "start": "2026-09-21T14:17:40.000Z",
        "end": "2026-09-21T14:17:50.000Z",
    }
