import json
import sys

import pytest
from synthetic_runs import MONTEREY, orbit, write_run

from seahelm.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_run(tmp_path / "run", orbit(jitter_m=0.001)).path.parent


def status(*arguments):
    with pytest.raises(SystemExit) as stop:
        main([str(argument) for argument in arguments])
    return stop.value.code


def outputs(run):
    paths = (path for path in run.parent.rglob("[!.]*.*") if path.name != "journal.jsonl")
    return {path.relative_to(run.parent).as_posix() for path in paths}


@pytest.mark.parametrize(
    ("command", "written"),
    [
        ("report run", {"run/report.html"}),
        ("report run/journal.jsonl --out new/page.html", {"new/page.html"}),
        ("export run", {"run/track.geojson", "run/track.gpx", "run/pings.csv"}),
        ("export run --out new", {"new/track.geojson", "new/track.gpx", "new/pings.csv"}),
        ("export run --format gpx", {"run/track.gpx"}),
        ("export run --out plotter.GPX", {"plotter.GPX"}),
        ("export run --format csv --out pings.txt", {"pings.txt"}),
    ],
)
def test_output_goes_where_asked_and_may_be_written_again(run, command, written):
    assert [status(*command.split()) for _ in range(2)] == [0, 0]
    assert outputs(run) == written


@pytest.mark.parametrize("command", ["report", "export --format csv", "export --format geojson"])
@pytest.mark.parametrize("out", ["run/journal.jsonl", "survey.csv"])
def test_other_files_are_never_replaced(run, capsys, command, out):
    (run.parent / "survey.csv").write_text("time,target,lat,lon,transducer_depth_m,range_m\n")
    before = (run.parent / out).read_bytes()
    assert status(*command.split(), run, "--out", out) == 2
    assert (run.parent / out).read_bytes() == before
    assert "give another --out" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["report", "export"])
def test_a_damaged_journal_is_named_and_nothing_is_written(run, capsys, command):
    with (run / "journal.jsonl").open("a") as journal:
        journal.write("{\n")
    assert status(command, run) == 2
    assert "journal.jsonl, line 42" in capsys.readouterr().err
    assert outputs(run) == set()


def test_an_unknown_suffix_asks_for_a_format(run, capsys):
    assert status("export", run, "--out", "track.kml") == 2
    assert "--format" in capsys.readouterr().err


def test_without_plotly_report_names_the_extra(run, capsys, monkeypatch):
    monkeypatch.setitem(sys.modules, "plotly", None)
    assert status("report", run) == 2
    assert 'pip install ".[report]"' in capsys.readouterr().err


def test_locate_finds_the_target_from_the_csv(run, capsys):
    assert status("export", run) == 0
    capsys.readouterr()
    assert status("locate", run / "pings.csv", "--json") == 0
    (fit,) = json.loads(capsys.readouterr().out)
    assert (fit["lat"], fit["lon"]) == pytest.approx(MONTEREY, abs=1e-6)
    assert (fit["target"], fit["used"], fit["rejected"]) == ("1", 16, 2)
