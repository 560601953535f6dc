import importlib
import re
import subprocess
import sys
from pathlib import Path

import pytest
from geographiclib.geodesic import Geodesic

EXAMPLE = Path(__file__).parents[2] / "examples" / "wave_glider"


@pytest.fixture
def seahelm(tmp_path):
    flags = ["--platform", "wave-glider", "--target-depth", "200", "--out", str(tmp_path / "run")]
    return [sys.executable, "-m", "seahelm", "track", *flags]


@pytest.fixture
def sail(monkeypatch):
    """Sails for 90 reports, altered by `alter`. Gives the status, the reports and the commands."""
    monkeypatch.syspath_prepend(EXAMPLE)
    adapter = importlib.import_module("adapter")

    def sail(command, alter=lambda number, report: report):
        reports, watches = [], []

        class Logged(adapter.PretendGlider):
            def reports(self):
                for number, report in enumerate(super().reports()):
                    reports.append(alter(number, report))
                    yield reports[-1]

            def go_to_watch(self, lat, lon, radius_m):
                watches.append((len(reports) - 1, (lat, lon)))
                super().go_to_watch(lat, lon, radius_m)

        return adapter.sail(Logged(hours=0.25), command), reports, watches

    return sail


def test_the_example_finds_its_transponder_with_the_standard_library_alone(seahelm):
    without_packages = [sys.executable, "-S", EXAMPLE / "adapter.py"]
    ran = subprocess.run([*without_packages, *seahelm], capture_output=True, text=True, check=True)
    fix, truth = (
        map(float, re.search(rf"{label} +([-\d.]+), ([-\d.]+)", ran.stderr).groups())
        for label in ("Fix", "Truth")
    )
    assert Geodesic.WGS84.Inverse(*fix, *truth)["s12"] < 3
    assert "refused" not in ran.stderr


def test_without_gps_it_watches_its_last_position_and_then_carries_on(sail, seahelm):
    def blinded(number, report):
        return report._replace(position=None) if 30 <= number < 50 else report

    _, reports, watches = sail(seahelm, blinded)
    assert [place for number, place in watches if 30 <= number < 50] == [reports[29].position]
    assert any(50 <= number < 89 for number, _ in watches)


def test_a_pilot_is_not_overruled_even_by_the_last_hold(sail, seahelm):
    def piloted(number, report):
        return report._replace(piloted=20 <= number < 40 or number >= 70)

    _, reports, watches = sail(seahelm, piloted)
    assert not any(reports[number].piloted for number, _ in watches)
    assert any(number >= 40 for number, _ in watches)


def test_if_guidance_dies_the_glider_watches_where_it_is(sail):
    reply = '{"state": "searching", "ping": [], "command": null, "targets": []}'
    status, reports, watches = sail([sys.executable, "-c", f"input(); print({reply!r}); exit(3)"])
    assert (status, watches) == (3, [(1, reports[0].position)])
