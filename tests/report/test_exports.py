import csv
import json
from datetime import UTC, datetime

import gpxpy
import pytest
import shapely
from geographiclib.geodesic import Geodesic
from synthetic_runs import (
    DEPTH_M,
    FIJI,
    MISS_M,
    MONTEREY,
    SLANT_M,
    START_S,
    away,
    entry,
    orbit,
    square,
    write_run,
)

from seahelm.core.chart import Chart
from seahelm.core.messages import Nav, Range
from seahelm.report.exports import write_exports


@pytest.fixture
def exported(tmp_path):
    def export(name, entries, **header):
        (path,) = write_exports(write_run(tmp_path, entries, **header), name)
        return path.read_bytes().decode()

    return export


def shapes(text):
    kinds = [feature["properties"]["kind"] for feature in json.loads(text)["features"]]
    return dict(zip(kinds, shapely.from_geojson(text).geoms, strict=True))


def table(text):
    return list(csv.DictReader(text.splitlines(keepends=True)))


def test_geojson_puts_the_fix_and_its_ellipse_in_their_places(exported):
    found = shapes(exported("geojson", orbit()))
    assert list(found) == ["ellipse", "vehicle", "estimate", "truth", "fix", "home"]
    fix = away(MONTEREY, 90, MISS_M)
    assert (found["fix"].y, found["fix"].x) == fix
    for bearing_deg, semi_axis_m in [(90, 2.448), (0, 1.224)]:
        inside, outside = (away(fix, bearing_deg, semi_axis_m * share) for share in (0.99, 1.01))
        assert found["ellipse"].contains(shapely.Point(inside[::-1]))
        assert not found["ellipse"].contains(shapely.Point(outside[::-1]))


def test_geojson_is_cut_at_the_antimeridian_and_wound_anticlockwise(exported):
    found = shapes(exported("geojson", orbit(FIJI), chart=Chart([[square(FIJI, 500)]])))
    for kind in ("fence", "ellipse", "vehicle"):
        assert found[kind].bounds[::2] == (-180, 180)
        assert found[kind].length < 0.1
    assert all(part.exterior.is_ccw for kind in ("fence", "ellipse") for part in found[kind].geoms)


def test_one_position_is_a_point_since_a_line_needs_two(exported):
    assert shapes(exported("geojson", orbit(pings=1)))["vehicle"].geom_type == "Point"


def test_gpx_has_the_fix_and_tracks_in_utc(exported):
    gpx = gpxpy.parse(exported("gpx", orbit()))
    assert gpx.version == "1.1"
    (fix,) = gpx.waypoints
    miss = Geodesic.WGS84.Inverse(*MONTEREY, fix.latitude, fix.longitude)
    assert miss["s12"] == pytest.approx(MISS_M, abs=1e-3)
    assert fix.elevation == -DEPTH_M
    assert [track.get_points_no() for track in gpx.tracks] == [20, 19, 20]
    assert gpx.tracks[0].get_time_bounds().start_time == datetime.fromtimestamp(START_S, UTC)


def test_gpx_longitudes_are_plain_decimals_short_of_180(exported):
    lons = [180.0, 179.9999999999, 350.0, 1e-7]
    text = exported("gpx", [entry(Nav(time, 0, lon, 0)) for time, lon in enumerate(lons)])
    points = gpxpy.parse(text).tracks[0].segments[0].points
    assert [point.longitude for point in points] == [-180, -180, -10, 1e-7]
    assert "e-" not in text


def test_gpx_keeps_a_target_id_as_text(exported):
    target = "<script>&\x01é"
    gpx = gpxpy.parse(exported("gpx", orbit(target=target), target=target))
    assert gpx.waypoints[0].name == "Target <script>&\ufffdé"


def test_csv_has_a_row_for_each_ping_and_blanks_for_what_is_missing(exported):
    rows = table(exported("csv", orbit(pings=6)))
    assert [row["kept"] for row in rows] == ["", "1", "1", "1", "1", "0"]
    unanswered, heard = rows[:2]
    assert (unanswered["range_m"], unanswered["estimate_lat"]) == ("", "")
    assert float(unanswered["lon"]) == MONTEREY[1]
    assert heard["time"] == "2026-09-21T14:13:30.000Z"
    assert float(heard["range_m"]) == SLANT_M


def test_csv_sets_apart_a_range_that_has_no_position(exported):
    (row,) = table(exported("csv", [entry(Range(START_S, "1", 12.5))]))
    assert (row["lat"], row["range_m"], row["unused_range_m"]) == ("", "", "12.5000")


@pytest.mark.parametrize(
    ("target", "cell"),
    [("=cmd()", "'=cmd()"), ("\t@x", "'\t@x"), ("-2+3", "'-2+3"), ('a,"b"\n', 'a,"b"\n')],
)
def test_csv_keeps_a_target_id_as_text(exported, target, cell):
    rows = table(exported("csv", orbit(pings=2, target=target), target=target))
    assert [row["target"] for row in rows] == [cell, cell]


@pytest.mark.parametrize(
    ("name", "contents"),
    [("geojson", shapes), ("gpx", lambda text: gpxpy.parse(text).tracks), ("csv", table)],
)
def test_an_empty_run_gives_a_valid_empty_file(exported, name, contents):
    assert len(contents(exported(name, []))) == 0
