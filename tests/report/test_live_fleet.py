"""The live page of a collecting run: its data, and the page in headless Chromium."""

import json
from itertools import islice

import numpy as np
import pytest
from fleet_missions import START, box, place
from playwright.sync_api import expect
from synthetic_fleet_runs import MARKUP, TURNED, fix, header, outing, plan, told, write_run

from seahelm.core.chart import Chart
from seahelm.core.messages import BoatStatus, Hold, Restart, RunWarning, Tick, Waypoint
from seahelm.links.devices import LinkHealth
from seahelm.report.live import live_page
from seahelm.report.live._model import MAX_FLEET_TRACK_POINTS, LiveModel

POINTS_M = [100, 300 + 200j, -200j]


def state_after(entries, model=None):
    model = model or LiveModel(header())
    for each in entries:
        model.observe(each, ())
    state = json.loads(model.state_json())
    return state | {"facts": {fact.pop("label"): fact for fact in state["facts"]}}


def points(pairs):
    return pytest.approx([complex(*pair) for pair in pairs], abs=0.1)


def test_each_boat_has_a_card_of_its_own():
    facts = state_after(islice(outing(), 20))["facts"]
    assert (facts["Boat 1"]["value"], facts["Boat 1"]["alarming"]) == ("returning", True)
    lines = [TURNED, "battery 86%, 5 min 20 s spare", "collected 1, worth 2"]
    assert facts["Boat 1"]["detail"].splitlines()[:3] == lines
    assert "battery not reported\ncollected 0" in facts["Boat 2"]["detail"]
    assert (facts["Collected"]["value"], facts["Collected"]["detail"]) == (
        "1 of 3",
        "worth 2 of 7.125",
    )
    assert facts["Left"]["detail"].startswith("1 afloat, 1 ashore")


@pytest.mark.parametrize(
    ("state", "piece", "route_m"),
    [
        ("sailing", "can", [100, 300 + 200j, 0, -200j, 500]),
        ("sailing", MARKUP, [300 + 200j, 0, -200j, 500]),
        ("returning", None, [0, -200j, 500]),
        ("sailing", "# 3", [-200j, 500]),
        ("done", None, []),
    ],
)
def test_a_route_is_what_is_left_of_the_plan(state, piece, route_m):
    entries = [plan(0, [[["can", MARKUP], ["# 3"]], []], POINTS_M), fix(0, 5, state, piece=piece)]
    (boat,) = state_after(entries, LiveModel(header(finish=place(500))))["map"]["vehicles"]
    assert route_m == points(boat["route"])


@pytest.mark.parametrize(
    ("later", "stands"),
    [
        (fix(1, 1), True),
        (fix(1, 0, "holding", "2", command=Hold()), True),
        (fix(1, 1, "holding", command=Hold()), False),
        (fix(1, 1, "waiting", reason="the operator has control"), False),
    ],
)
def test_a_waypoint_is_shown_for_as_long_as_it_stands(later, stands):
    boat = state_after([fix(0, 0, command=Waypoint(*place(30))), later])["map"]["vehicles"][0]
    assert boat["waypoint"] == ([30, 0] if stands else None)


def test_one_silent_boat_is_stale_and_then_the_whole_page():
    now_s = 0
    model = LiveModel(header(), lambda: now_s)
    state_after([fix(0, 0), fix(0, 30j, boat="2")], model)
    now_s = 8
    state = state_after([fix(1, 1), told(Tick(START + 8, "2"), boat="2")], model)
    assert [boat["stale"] for boat in state["map"]["vehicles"]] == [False, True]
    assert state["facts"]["Boat 2"]["detail"].startswith("Stale: no fix for 8 s")
    assert state["stale"] is None
    now_s = 14
    assert "6 s" in state_after([], model)["stale"]


def test_a_restart_recalls_debris_tracks_and_totals_but_no_fix_as_fresh(tmp_path):
    model, restart = LiveModel(header()), told(Restart(0), fleet=(BoatStatus("1", "holding"),))
    model.recall(write_run(tmp_path, islice(outing(), 20)))
    state, debris = state_after([restart], model), json.loads(model.debris_json())
    assert points(debris["afloat"] + debris["lost"] + debris["collected"]) == [
        300 + 214j,
        -210j,
        100,
    ]
    assert points(state["map"]["vehicles"][0]["track"]) == list(range(0, 101, 20))
    card = state["facts"]["Boat 1"]
    assert card["value"] == "holding"
    assert card["detail"].startswith("Stale: no fix since the restart")
    assert "collected 1" in card["detail"]


def test_tracks_stop_growing():
    model = LiveModel(header(boats=50, endurance=100))
    (boat,) = state_after([fix(n, n) for n in range(300)], model)["map"]["vehicles"]
    assert points(boat["track"]) == list(range(300 - MAX_FLEET_TRACK_POINTS // 50, 300))


def middle(page, shape):
    """The shape's centre and width in pixels, with y upwards."""
    x, y, width, height = page.locator(shape).evaluate(
        "path => { const box = path.getBBox(); return [box.x, box.y, box.width, box.height] }"
    )
    return complex(x + width / 2, -y - height / 2), width


def test_the_page_shows_everything_in_its_place_and_text_as_text(visit):
    chart = Chart([box(-400 - 400j, 400 + 400j)], [box(-300, -200 + 100j)], [box(100j, 100 + 200j)])
    with live_page("0", header(chart=chart)) as (url, live):
        page = visit(url)
        expect(page.locator("#facts")).to_contain_text("drawn where they were sighted")
        entries = [
            *islice(outing(), 20),
            plan(START, [[], []], POINTS_M, ["collected", "afloat", "ashore"], "it blows"),
            fix(160, 100, piece=MARKUP, command=Waypoint(*place(150 + 50j))),
            fix(160, 0, error="it jumped", warnings=(RunWarning("link", "link 1: unplugged"),)),
        ]
        for each in entries:
            live.observe(each, (LinkHealth("link 1", "nmea:COM1", False, None, "unplugged"),))
        for words in (MARKUP, "it blows", "it jumped", "unplugged", "disconnected"):
            expect(page.get_by_text(words)).to_be_visible()

        page.get_by_label("Everything").check()
        home, fence_px = middle(page, "#fence")
        places_m = {"#land": -250 + 50j, "#zones": 50 + 150j, "#harbours": 0, "#track-1": 50}
        places_m |= {"#track-2": 30j, "#waypoint-1": 150 + 50j}
        places_m |= {"#collected": 100, "#afloat": 300 + 200j, "#lost": -210j}
        drawn = np.array([middle(page, shape)[0] for shape in places_m])
        assert (drawn - home) * 800 / fence_px == pytest.approx(list(places_m.values()), abs=0.5)
        page.get_by_label("Boat 2").check()
        assert middle(page, "#fence")[1] > 3 * fence_px

        page.set_viewport_size({"width": 360, "height": 740})
        assert page.locator("b").count() == 0
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
    expect(page.get_by_role("alert")).to_contain_text("no answer from Seahelm")
