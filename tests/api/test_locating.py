import json
from pathlib import Path

import pytest
from synthetic_runs import MONTEREY, orbit, write_run
from synthetic_surveys import Scene, write_log

from seahelm.api.locate import locate, write_report
from seahelm.api.runs import open_run
from seahelm.core.errors import InputError


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return write_run(tmp_path / "run", orbit(jitter_m=0.001)).path.parent


def test_a_fix_has_the_fields_of_the_json_and_nothing_is_written(run, run_seahelm, capsys):
    (fix,) = locate(str(run), depth=75)
    assert (fix.lat, fix.lon) == pytest.approx(MONTEREY, abs=1e-6)
    assert run_seahelm("locate", run, "--depth", "75", "--json") == 0
    (printed,) = json.loads(capsys.readouterr().out)
    assert printed == {name: getattr(fix, name) for name in printed}
    assert not Path("runs").exists()


def test_a_tracking_report_is_not_replaced(run):
    report = open_run(run).report()
    before = report.read_bytes()
    with pytest.raises(InputError, match="other inputs"):
        locate(run, out=report)
    assert report.read_bytes() == before


def test_by_default_each_survey_keeps_a_report_of_its_own(run):
    log = write_log(Path("log.csv"), Scene(pings=30).survey())
    surveys = locate(run), locate(log), locate(run, turnaround=0.001)
    assert [write_report(each).name for each in surveys] == [
        "locate.html",
        "locate-2.html",
        "locate.html",
    ]
