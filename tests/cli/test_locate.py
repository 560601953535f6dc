import csv
import json
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest
from synthetic_runs import entry, write_run
from synthetic_surveys import Scene, miss_m, write_log

from seahelm.cli import main
from seahelm.core.messages import Range, Sounding, TargetEstimate

SCENE = Scene(sound_speed_mps=1490, pings=60, late=0.2)


@pytest.fixture(autouse=True)
def _elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def log(tmp_path):
    return write_log(tmp_path / "log.csv", SCENE.survey())


@pytest.fixture
def locate(capsys):
    def locate(*arguments, status=0):
        try:
            main(["locate", *map(str, arguments)])
            ended = 0
        except SystemExit as stop:
            ended = stop.code or 0
        assert ended == status
        return capsys.readouterr()

    return locate


def error_m(result, truth):
    return np.hypot(*miss_m(SimpleNamespace(**result), truth))


def test_real_surveys_are_located_within_tolerance(shared_data, locate):
    folder = shared_data / "surveys"
    for answer in csv.DictReader((folder / "answers.csv").read_text().splitlines()):
        printed = locate(folder / answer["file"], *answer["options"].split(), "--json")
        (result,) = json.loads(printed.out)
        truth = Scene(float(answer["lat"]), float(answer["lon"]))
        assert error_m(result, truth) < float(answer["tolerance_m"]), answer["file"]


def test_json_has_the_fix_and_writes_nothing(tmp_path, locate):
    log = write_log(tmp_path / "log.csv", SCENE.survey(), delay_s=0.02)
    (result,) = json.loads(locate(log, "--turnaround", 0.02, "--json").out)
    assert error_m(result, SCENE) < 0.5
    assert (result["depth"], result["sound_speed"]) == pytest.approx((100, 1490), abs=2)
    assert (result["file"], result["target"]) == (str(log), "1")
    assert (result["used"], result["rejected"]) == (48, 12)
    assert np.shape(result["cov"]) == (2, 2)
    assert list(tmp_path.iterdir()) == [log]


def test_text_says_what_was_assumed_and_where_the_report_is(log, locate, tmp_path):
    printed = locate(log, "--depth", 100)
    assert "100.00 m  (given)" in printed.out
    assert "no turn-around time" in printed.out
    assert "locate.html" in printed.err
    assert "Pings used" in (tmp_path / "runs" / "locate.html").read_text(encoding="utf-8")


def test_a_target_that_hardly_answered_is_left_out_aloud(log, locate):
    header, *rows = log.read_text().splitlines()
    log.write_text("\n".join([f"target,{header}", f"B,{rows[0]}", *(f"A,{row}" for row in rows)]))
    printed = locate(log, "--json")
    assert [result["target"] for result in json.loads(printed.out)] == ["A"]
    assert "target B has under 3 answers" in printed.err


@pytest.mark.parametrize("motion", ["still", "straight"])
def test_a_run_is_located_and_a_moving_target_pointed_out(tmp_path, locate, motion):
    estimate = TargetEstimate("7", 0, 0, ((1, 0), (0, 1)), 2.4, 0, 1500, (0, 0), motion)
    entries = [
        entry(Range(0, 7, range_m), targets=[estimate], sounding=Sounding(*place, False, 0))
        for *place, range_m in np.transpose(SCENE.survey()[:4]).tolist()
    ]
    write_run(tmp_path / "run", [entry(Range(0, 7, None)), *entries])
    printed = locate(tmp_path / "run", tmp_path / "run" / "journal.jsonl", "--json")
    by_folder, by_file = json.loads(printed.out)
    assert error_m(by_folder, SCENE) == error_m(by_file, SCENE) < 0.5
    assert any("evidently moving" in each for each in by_file["warnings"]) == (motion != "still")


def test_names_in_the_report_stay_text(log, locate, tmp_path):
    header, *rows = log.read_text().splitlines()
    log.write_text("\n".join([f"target,{header}", *(f"<b>buoy</b>,{row}" for row in rows)]))
    locate(log, log, "--json", "--out", "page.html")
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "&lt;b&gt;buoy" in page
    assert "<b>buoy" not in page


def test_a_bad_file_is_named_and_loses_no_other(log, locate):
    printed = locate("absent.csv", log, "--json", status=2)
    assert [result["file"] for result in json.loads(printed.out)] == [str(log)]
    assert "absent.csv" in printed.err


def test_the_cruise_table_has_the_drift_and_keeps_names_as_text(log, locate, tmp_path):
    header, *rows = log.read_text().splitlines()
    log.write_text("\n".join([f"target,{header}", *(f"=1+1,{row}" for row in rows)]))
    for name in ("table.csv", "table.geojson"):
        locate(log, "--drop-point", f"{SCENE.lat + 0.001},{SCENE.lon}", "--out", name)
    (row,) = csv.DictReader((tmp_path / "table.csv").read_text().splitlines())
    (point,) = json.loads((tmp_path / "table.geojson").read_text())["features"]
    assert (row["target"], point["properties"]["target"]) == ("'=1+1", "=1+1")
    assert (row["date"], row["pings_used"]) == ("2026-09-21T14:13:20Z", "48")
    assert float(row["drift_m"]) == pytest.approx(111, abs=0.5)
    assert float(row["drift_bearing_deg"]) == pytest.approx(180, abs=0.5)
    assert point["geometry"]["coordinates"] == pytest.approx([SCENE.lon, SCENE.lat], abs=1e-5)
    assert float(row["depth_sd_m"]) == point["properties"]["depth_sd_m"] > 0
    assert not list(tmp_path.rglob("*.html"))


def test_a_header_depth_is_a_check_and_its_warning_is_everywhere(locate, tmp_path):
    pings = zip(*SCENE.survey()[:4], strict=True)
    lines = [f"{r / 0.75:.1f} msec. Lat: {lat} N Lon: {-lon} W\n" for lat, lon, _, r in pings]
    for depth_m, codes in (101, []), (150, ["header-depth"]):
        (tmp_path / "ship.txt").write_text(f"Site: A\nDepth (meters): {depth_m}\n" + "".join(lines))
        (result,) = json.loads(locate("ship.txt", "--json").out)
        assert (result["warning_codes"], round(result["depth"])) == (codes, 100)
    said = f"{result['warnings'][0]} [header-depth]"
    assert said in locate("ship.txt", "--out", "page.html").out
    assert said in (tmp_path / "page.html").read_text(encoding="utf-8")


def test_out_never_replaces_a_users_file(log, locate):
    before = log.read_bytes()
    assert "give another --out" in locate(log, "--out", log, status=2).err
    assert log.read_bytes() == before


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--turnaround", "13"], "in seconds"),
        (["--turnaround", "2"], "longer than most travel times"),
        (["--depth", "nan"], "depth must be"),
        (["--sound-speed", "1.5"], "sound-speed must be"),
        (["--depth-tolerance", "2"], "needs --depth"),
        (["--drop-point", "-95,10"], "latitude of --drop-point"),
        (["--columns", "-,fish"], "'fish' is not a column"),
        (["--sound-profile", "absent.csv"], "absent.csv"),
    ],
)
def test_bad_input_exits_with_2_and_prints_no_result(log, locate, arguments, message):
    printed = locate(log, *arguments, "--json", status=2)
    assert message in printed.err
    assert printed.out == ""


def test_the_bare_install_prints_its_result(log):
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['plotly', 'jax', 'scipy', 'optax']));"
        "from seahelm.cli import main; main(sys.argv[1:])"
    )
    ran = subprocess.run(
        [sys.executable, "-c", program, "locate", log], capture_output=True, text=True, check=True
    )
    assert "48 used, 12 rejected" in ran.stdout
    assert "needs the report extra" in ran.stderr
