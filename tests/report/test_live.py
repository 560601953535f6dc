import json
import socket
import subprocess
import sys
from contextlib import ExitStack, closing, suppress
from http.client import HTTPConnection
from itertools import count
from urllib.parse import urlsplit

import msgspec
import numpy as np
import pytest
from peers import DEADLINE_S, eventually
from synthetic_runs import FIJI, MONTEREY, RADIUS_M, START_S, away, entry, header, orbit, square

from seahelm.core.chart import Chart
from seahelm.core.errors import InputError
from seahelm.core.messages import Control, Hold, Nav, Waypoint
from seahelm.report.live import live_page
from seahelm.report.live._model import MAX_TRACK_POINTS, LiveModel
from seahelm.report.live._server import MAX_CONNECTIONS

NAV = Nav(START_S, *MONTEREY, 0.0)


@pytest.fixture
def url():
    with live_page("0", header()) as (url, _):
        yield url


def request(url, path="/state.json", method="GET", **headers):
    """The status and the body, or None if the server hung up."""
    with closing(HTTPConnection(urlsplit(url).netloc, timeout=DEADLINE_S)) as connection:
        try:
            connection.request(method, path, headers=headers)
            response = connection.getresponse()
        except ConnectionError:
            return None
        return response.status, response.read()


def connect(url):
    return socket.create_connection(("127.0.0.1", urlsplit(url).port), DEADLINE_S)


def state_after(entries, model=None):
    model = model or LiveModel(header())
    for each in entries:
        model.observe(each, ())
    return json.loads(model.state_json())


@pytest.mark.parametrize("place", [MONTEREY, FIJI])
def test_the_map_is_in_metres_from_the_first_fix(place):
    model = LiveModel(header(Chart(fence=[[square(place, 150)]])))
    shown = state_after(orbit(place), model)["map"]
    radii_m = np.hypot(*(np.array(shown["vehicles"][0]["track"]) - (0, -RADIUS_M)).T)
    assert radii_m == pytest.approx([RADIUS_M] * 20, abs=0.02)
    (target,) = shown["targets"]
    assert target["centre"] == pytest.approx([0.5, -RADIUS_M], abs=0.01)
    assert np.ptp(target["ellipse"], axis=0) == pytest.approx([4.895, 2.448], abs=0.01)
    (fence,) = json.loads(model.chart_json())["fence"]
    assert np.ptp(fence, axis=0) == pytest.approx([300, 300], abs=0.1)


@pytest.mark.parametrize(
    ("later", "stands"),
    [
        (entry(NAV), True),
        (entry(NAV, "holding", command=Hold()), False),
        (entry(Control(START_S, False), state="waiting"), False),
    ],
)
def test_a_waypoint_is_shown_for_as_long_as_it_stands(later, stands):
    sent = entry(NAV, "tracking", command=Waypoint(*away(MONTEREY, 90, 30)))
    assert state_after([sent, later])["map"]["vehicles"][0]["waypoint"] == (
        [30, 0] if stands else None
    )


def test_a_refused_fix_is_counted_and_not_drawn():
    state = state_after([entry(NAV), entry(Nav(START_S, *FIJI, 0.0), error="it jumped")])
    (vehicle,) = state["map"]["vehicles"]
    assert (vehicle["position"], vehicle["track"]) == ([0, 0], [[0, 0]])
    assert list(state["facts"][-1].values())[:3] == ["Refused events", "1", "it jumped"]


def test_the_page_is_stale_after_two_ping_intervals_without_an_event():
    clock = iter([0, 100, 119, 121, 130, 131]).__next__
    model = LiveModel(header(ping_interval=10), clock)
    assert state_after([entry(NAV)], model)["stale"] is None
    assert "21 s" in state_after([], model)["stale"]
    assert state_after([entry(NAV)], model)["stale"] is None


def test_the_track_stops_growing():
    (vehicle,) = state_after(orbit(pings=MAX_TRACK_POINTS + 50))["map"]["vehicles"]
    assert len(vehicle["track"]) == MAX_TRACK_POINTS


def test_the_default_address_is_loopback(url):
    assert url.startswith("http://127.0.0.1:")


@pytest.mark.parametrize(
    ("host", "status"),
    [
        ("localhost:8000", 200),
        ("192.0.2.2", 200),
        ("rebound.example:8000", 403),
        ("127.0.0.1.rebound.example", 403),
        ("localhost.example", 403),
        ("", 403),
    ],
)
def test_only_our_own_names_are_answered(url, host, status):
    assert request(url, Host=host)[0] == status


def test_nothing_can_be_written_and_nothing_else_read(url):
    assert request(url, method="POST")[0] == 501
    assert request(url, "/../__init__.py")[0] == 404


def test_connections_are_limited_and_their_places_come_back(url):
    with ExitStack() as stalled:
        for _ in range(MAX_CONNECTIONS):
            stalled.enter_context(connect(url))
        assert request(url) is None
    assert eventually(lambda: request(url))[0] == 200


@pytest.mark.parametrize("address", ["", "yes", "65536", "127.0.0.1", "-1", "in use"])
def test_a_bad_address_is_refused(url, address):
    address = urlsplit(url).netloc if address == "in use" else address
    with pytest.raises(InputError, match="--live"), live_page(address, header()):
        pass


def test_guidance_answers_while_browsers_stall_and_needs_no_extra(tmp_path):
    """The server never gives up on a browser here, so any wait for one would last for ever."""
    program = (
        "import sys; sys.modules.update(dict.fromkeys(['plotly', 'jax', 'scipy', 'serial']));"
        "from seahelm.report.live._server import _Handler; _Handler.timeout = None;"
        "from seahelm.cli import main; main(sys.argv[1:])"
    )
    command = [sys.executable, "-c", program, "track", "--vehicle", "stdio", "--live", "0"]
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    seconds = count()

    def fix_is_answered():
        fix = Nav(START_S + next(seconds), *MONTEREY, 0.0)
        seahelm.stdin.write(msgspec.json.encode(fix) + b"\n")
        seahelm.stdin.flush()
        return "error" not in json.loads(seahelm.stdout.readline())

    with (
        subprocess.Popen([*command, "--out", tmp_path], **pipes) as seahelm,
        ExitStack() as browsers,
    ):
        url = seahelm.stderr.readline().split()[-1].decode()
        assert fix_is_answered()
        eventually(lambda: json.loads(request(url)[1])["map"])
        whole = b"GET /state.json HTTP/1.1\r\nHost: localhost\r\n\r\n"
        for sent in [b"", whole[:20], whole] * MAX_CONNECTIONS:
            browser = browsers.enter_context(connect(url))
            with suppress(ConnectionError):
                browser.sendall(sent)
            assert fix_is_answered()
        _, console = seahelm.communicate(timeout=DEADLINE_S)
    assert (seahelm.returncode, b"Traceback" in console) == (0, False)
