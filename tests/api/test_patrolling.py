"""A patrol from its flags to its report."""

import json

import pytest
from fleet_missions import HOME, box

import seahelm
from seahelm.api.collecting import set_up_collecting
from seahelm.core.errors import InputError
from seahelm.core.messages import Nav, Waypoint
from seahelm.formats.patrol_policy import read_patrol_policy
from seahelm.links.stdio import StdioLink
from seahelm.runtime.reducer import debris
from seahelm.runtime.reducer.state import RunState
from seahelm.runtime.replay import replay_journal


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    out = tmp_path_factory.mktemp("patrol") / "run"
    return seahelm.collect(
        patrol=True, days=0.03, start="2026-05-04T23:40Z", pilot="learned", out=out
    )


def test_the_demonstration_shares_the_work_and_ends_at_home(run):
    assert {each.boat for each in run.pickups if each.outcome == "collected"} == {"1", "2"}
    assert [boat.state for boat in run.vehicles] == ["done", "done"]
    assert not run.warnings


def test_it_replays(run):
    assert replay_journal(run.journal)[1] is None


def test_the_report_has_each_days_haul(run):
    page = run.report().read_text()
    assert "Where litter was found" in page
    assert all(f"<td>2026-05-0{day}</td>" in page for day in (4, 5))


def test_a_running_patrol_keeps_its_totals_but_not_its_pieces(run, monkeypatch):
    monkeypatch.setattr(debris, "REMEMBERED", 2)
    live = RunState(run.journal.header)
    for entry in run.entries():
        live.add(entry)
    assert len(live.layer.pieces) < len(run.pieces)
    assert live.layer.haul(debris.TAKEN) == run.history.run.layer.haul(debris.TAKEN)


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ({"fence": None}, "needs a --fence"),
        ({"sight": 0}, "needs a camera"),
        ({"trips": 3}, "--trips is not for --patrol"),
        ({"pilot": "greedy"}, "one of planner, learned"),
        ({"hours": "7-19"}, "--time-zone"),
        ({"land_margin": 500, "fence_margin": 500}, "no water"),
    ],
)
def test_a_patrol_that_cannot_work_is_refused(tmp_path, flags, cause):
    fence = tmp_path / "fence.geojson"
    fence.write_text(json.dumps({"type": "Polygon", "coordinates": box(-90 - 90j, 90 + 90j)}))
    with pytest.raises(InputError, match=cause):
        set_up_collecting(None, {"patrol": True, "home": HOME, "fence": fence} | flags)


def test_a_tide_table_is_replaced_while_boats_wait_and_the_run_then_restarts(tmp_path, monkeypatch):
    table, out = tmp_path / "tide.csv", tmp_path / "run"

    def forecast(east_mps, *hours):
        rows = [f"2026-05-04T{hour:02}:00Z,{east_mps},0" for hour in hours]
        table.write_text("\n".join(["time,east (m/s),north (m/s)", *rows]))

    def sail(*minutes, **flags):
        """A fix at each time, but for a function, which is called."""

        def events(self, idle):
            for each in minutes:
                if callable(each):
                    each()
                else:
                    yield Nav(1_777_881_600 + 60.0 * each, *HOME, 90.0, battery=1.0)

        monkeypatch.setattr(StdioLink, "events", events)
        site = {"home": HOME, "fence": "{},{},200".format(*HOME), "currents": table}
        link = {"vehicle": "stdio", "wait_for_plans": True, "start": "2026-05-04T08:00Z"}
        run = seahelm.collect(patrol=True, out=out, **site, **link, **flags)
        return [each.reply for each in run.entries() if isinstance(each.event, Nav)]

    forecast(0.9, 8, 9, 10)
    replies = sail(0, 100, lambda: forecast(0.85, 9, 10, 11, 12), 102, 104)
    reasons = ["for slack water", "the forecast has run out"]
    assert [each.reason for each in replies] == [*reasons, *reasons[::-1]]
    forecast(0.1, 9, 10, 11, 12)
    assert sail(110, 112, resume=True)[-1].state == "sailing"
    assert replay_journal(seahelm.open_run(out).journal)[1] is None


def test_a_patrol_can_be_stepped_by_its_caller(tmp_path):
    fence = tmp_path / "fence.geojson"
    fence.write_text(json.dumps({"type": "Polygon", "coordinates": box(-200 - 200j, 200 + 200j)}))
    patrol = seahelm.collector(patrol=True, home=HOME, fence=fence, start=0)
    _, reply = patrol.step(None, Nav(0.0, *HOME, 0.0, battery=1.0))
    assert (reply.state, type(reply.command)) == ("sailing", Waypoint)


def test_a_trained_patrol_steers(run_seahelm, tmp_path):
    settings, out = tmp_path / "small.toml", tmp_path / "trained"
    settings.write_text("steps = 8\n[evolution]\npairs = 2\n[scenario]\nharbours = 1\nhours = 2\n")
    assert not run_seahelm("collect", "train", settings, "--out", out)
    assert read_patrol_policy(out).network.layers[-1].weights.any()
    patrol = set_up_collecting(None, {"patrol": True, "policy": out, "start": 0})
    fix = Nav(0.0, *patrol.header.settings.home, 0.0, battery=1.0)
    assert patrol.guidance.step(None, fix)[1].state == "sailing"
