import base64
import json
import re

import numpy as np
import pytest
from synthetic_runs import (
    ECHO_M,
    FIJI,
    MISS_M,
    MONTEREY,
    RADIUS_M,
    START_S,
    THREE_LISTED,
    away,
    entry,
    orbit,
    square,
    two_on_two,
    write_run,
)

from seahelm.core.chart import Chart
from seahelm.core.messages import Nav
from seahelm.report.run import write_report
from seahelm.report.thinning import MAX_POINTS


@pytest.fixture
def report(tmp_path):
    def body(entries, **header):
        write_report(write_run(tmp_path, entries, **header), tmp_path / "page.html")
        return (tmp_path / "page.html").read_text(encoding="utf-8").partition("\n<body>\n")[2]

    return body


def drawn(page, name):
    """The points of each trace of a name, in the page's order."""
    starts = (match.end() for match in re.finditer(r'Plotly.newPlot\(\s*"[^"]+",\s*', page))
    traces = [trace for start in starts for trace in json.JSONDecoder().raw_decode(page, start)[0]]
    return [np.array([numbers(t["x"]), numbers(t["y"])]) for t in traces if t["name"] == name]


def numbers(axis):
    packed = isinstance(axis, dict)
    return np.frombuffer(base64.b64decode(axis["bdata"]), axis["dtype"]) if packed else axis


def warnings(page):
    return re.findall(r'class="warning">(.*?)<', page)


def test_a_clean_run_leads_with_its_fix_and_warns_of_nothing(report):
    page = report(orbit(), chart=Chart([[square(MONTEREY, RADIUS_M + 1)]]))
    top = page.partition("<section>")[0]
    assert "36.7500000, -122.0299944" in top
    assert "<dd>2.45 m</dd>" in top
    assert '<dd>0.50 m</dd><dd class="detail">inside' in top
    assert "semi-axes are 2.45 m and 1.22 m, and the longer bears 090°" in page
    assert warnings(page) == []


@pytest.mark.parametrize("place", [MONTEREY, FIJI, (89.9, 0.0)])
def test_the_map_is_in_metres_anywhere_on_earth(report, place):
    page = report(orbit(place), chart=Chart([[square(place, 150)]]))
    track_m, target_m = drawn(page, "Vehicle")[0], drawn(page, "True target")[0][:, :1]
    np.testing.assert_allclose(np.hypot(*(track_m - target_m)), RADIUS_M, atol=1e-3)
    assert np.nanmin(np.hypot(*(drawn(page, "Fence")[0] - target_m))) > RADIUS_M
    np.testing.assert_allclose(drawn(page, "True error")[0][1], MISS_M, atol=1e-3)


def test_a_track_may_go_round_the_pole(report):
    fence = [(-180, 89.998), (180, 89.998), (180, 90), (-180, 90), (-180, 89.998)]
    page = report(orbit((90.0, 0.0)), chart=Chart([[fence]]))
    from_pole_m = np.hypot(*(drawn(page, "Fence")[0] - drawn(page, "True target")[0][:, :1]))
    np.testing.assert_allclose(from_pole_m[np.isfinite(from_pole_m)], 223.4, atol=0.2)
    assert warnings(page) == []


def test_the_slider_runs_from_no_fix_to_the_final_ellipse(report):
    script = re.search(r'application/json">(.*?)</script>', report(orbit()))[1]
    first, *_, last = json.loads(script)["moments"]
    assert (first["label"], first["traces"]["ellipse"]) == ("no fix", [])
    assert (last["clock"], last["label"]) == (190, "within 2.45 m")
    assert np.ptp(last["traces"]["ellipse"], axis=0)[0] == pytest.approx(2 * 2.448, abs=0.01)


def test_pings_are_drawn_by_outcome(report):
    page = report(orbit())
    assert drawn(page, "Kept")[0].shape == (2, 16)
    np.testing.assert_allclose(drawn(page, "Unanswered")[0][0] * 60, [0, 100])
    np.testing.assert_allclose(drawn(page, "Rejected")[1][1], [ECHO_M, ECHO_M])
    assert "<td>Rejected</td><td>2</td><td>10.0%</td><td>40.0 m</td>" in page


def test_land_is_clipped_to_the_neighbourhood(report):
    coast = square(away(MONTEREY, 90, 20_200), 20_000)
    antipode = square((-MONTEREY[0], MONTEREY[1] + 180), 50_000)
    (land_m,) = drawn(report(orbit(), chart=Chart(land=[[coast], [antipode]])), "Land")
    assert 100 < np.nanmin(land_m[0]) < 300
    assert np.nanmax(np.abs(land_m)) < 2_000


def test_a_real_run_claims_no_true_error(report):
    assert "True error" not in report(orbit(truth=False))


def test_trouble_is_said_at_the_top(report):
    entries = list(orbit())
    stray = Nav(START_S + 790, *away(MONTEREY, 0, 300), 0)
    entries += [
        entry(stray, "holding", entries[-1].reply.targets, reason="<silence>"),
        entry(stray, "holding", error="<duplicate>"),
    ]
    page = report(entries, chart=Chart([[square(MONTEREY, 200)]]), accuracy=1.0)
    assert warnings(page) == [
        "No range was kept in the last 10 min 0 s, so the fix is a prediction.",
        "The fix is short of the wanted accuracy of 1.00 m.",
        "The run ended in a hold: &lt;silence&gt;.",
        "Vehicle was outside the fence or in a keep-out zone at 1 of its 21 positions.",
        "Events refused, and left out of everything shown here: 1.",
    ]
    assert "<td>&lt;duplicate&gt;</td>" in page


@pytest.mark.parametrize(
    ("pings", "warning"),
    [(0, "The journal holds no usable event."), (1, "No range was heard, so there is no fix.")],
)
def test_a_run_with_no_fix_says_so(report, pings, warning):
    assert warnings(report(orbit(pings=pings))) == [warning]


def test_a_long_run_is_drawn_thinned_but_counted_whole(report):
    page = report(orbit(pings=25_000))
    assert drawn(page, "Vehicle")[0].shape[1] == MAX_POINTS
    assert drawn(page, "Kept")[0].shape[1] <= MAX_POINTS + 2
    assert "<td>Kept</td><td>20,000</td>" in page


def test_a_flickering_state_is_summed_up(report):
    states = ["tracking", "holding"] * 200
    page = report(entry(Nav(time, *MONTEREY, 0), state) for time, state in enumerate(states))
    assert "<td>tracking</td><td>200</td><td>3 min 20 s</td><td>1 s</td>" in page
    assert page.count("<td>holding</td>") == 1 + 100


def test_a_fleet_lists_every_target_and_boat_and_how_near_the_boats_came(report):
    page = report(two_on_two(), boats=3, listed_targets=THREE_LISTED)
    assert "<dd>2 of 3</dd>" in page
    assert "<dt>Closest approach</dt><dd>400 m</dd>" in page
    assert "<td>2</td><td>20</td><td>18</td><td>tracking</td>" in page
    assert page.count('href="#target-') == page.count('<section id="target-') == 3
    assert warnings(page) == [
        "Target C: No range was heard, so there is no fix.",
        "Nothing was heard of boat 3.",
    ]


def test_a_piece_that_is_fetched_on_the_way_home_makes_no_new_turn(report):
    states = "returning", "sailing", "collecting", "returning", "recharging", "sailing", "returning"
    fixes = (Nav(START_S + second, *MONTEREY, 0.0) for second in range(len(states)))
    assert "2 turns" in report(list(map(entry, fixes, states)))
