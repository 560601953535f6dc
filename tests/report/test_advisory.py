import os
import pty
import re
import signal
import statistics
import subprocess
import sys
import termios
from contextlib import contextmanager, suppress

import pytest
from msgspec.structs import replace
from peers import DEADLINE_S, eventually
from report.advisory_missions import forecasts_over_outcomes
from synthetic_runs import header

from seahelm.core.errors import InputError
from seahelm.core.messages import (
    Hold,
    Nav,
    Range,
    Reply,
    RunWarning,
    Sounding,
    TargetEstimate,
    Tick,
    Waypoint,
)
from seahelm.report.advisory import Advisory, layout
from seahelm.report.advisory.advice import Adviser
from seahelm.runtime.journal import Entry

SEAHELM = [sys.executable, "-m", "seahelm"]
HEADER = header(accuracy=1.0, position_error=0.0)
EAST = Waypoint(0.0, 0.001)


def estimate(motion="still"):
    return TargetEstimate("1", -0.001, 0.0, ((1, 0), (0, 1)), 4.2, 30.0, 1500.0, (0, 0), motion)


def at_fix(time, command=None, state="tracking", reason=None, heading=60.0):
    reply = Reply(state, [], command, [estimate()], reason=reason, boat="1", clock=time)
    return Entry(event=Nav(time, 0.0, 0.0, heading), reply=reply)


def at_range(time, motion="still"):
    reply = Reply(
        "tracking", [], None, [estimate(motion)], Sounding(0, 0, 0, True, 0), boat="1", clock=time
    )
    return Entry(event=Range(time, "1", 100.0), reply=reply)


def advised(entries, header=HEADER):
    adviser = Adviser(header)
    for entry in entries:
        adviser.see(entry)
    return adviser.advice()


@pytest.fixture
def terminal():
    screen, device = pty.openpty()
    os.set_blocking(screen, False)
    yield screen, device
    os.close(screen)
    os.close(device)


def shown(screen, ending):
    """What has been written to a terminal, once `ending` is in it."""
    seen = bytearray()

    def arrived():
        with suppress(BlockingIOError):
            seen.extend(os.read(screen, 65_536))
        return ending.encode() in seen

    eventually(arrived)
    return seen.decode(errors="replace")


def test_it_gives_the_course_the_target_and_the_accuracy():
    advice = advised([at_fix(0, EAST), at_fix(1)])
    text = "\n".join([*layout.orders(advice), *layout.figures(advice)])
    assert "STEER 090 TRUE" in text
    assert "180 true, 111 m off, 30 m deep" in text
    assert "4.20 m (95%)" in text


@pytest.mark.parametrize(
    ("heading", "words"),
    [
        (60, "Come 30 to starboard"),
        (350, "Come 100 to starboard"),
        (200, "110 to port"),
        (92, "Steady"),
    ],
)
def test_the_turn_is_the_short_way_round(heading, words):
    assert words in layout.orders(advised([at_fix(0, EAST, heading=heading)]))[-1]


def test_a_refused_fix_does_not_move_the_advice():
    refused = Entry(event=Nav(1, 5, 5, 0), reply=Reply("tracking", [], None, [], error="a jump"))
    assert advised([at_fix(0, EAST), refused]) == advised([at_fix(0, EAST)])


def test_nothing_is_shown_from_a_stale_fix():
    blind = Entry(event=Tick(9), reply=Reply("holding", [], Hold(), [estimate()], boat="1"))
    advice = advised([at_fix(0, EAST), blind])
    assert (advice.course_deg, advice.heading_deg, advice.target) == (None, None, None)
    assert advice.accuracy_m == 4.2


def test_there_is_no_forecast_where_it_would_be_a_guess():
    ranges = [at_fix(0, EAST), *map(at_range, range(0, 50, 10))]
    assert advised(ranges).remaining > 0
    assert "too few" in advised(ranges[:-1]).remaining
    assert "moving" in advised([*ranges, at_range(50, "straight")]).remaining
    assert "searching" in advised([*ranges, at_fix(50, state="searching")]).remaining
    assert "--accuracy" in advised(ranges, header()).remaining
    assert "never" in advised(ranges, header(accuracy=1.0)).remaining


def test_the_forecast_follows_the_rate_at_which_ranges_really_come():
    quick, slow = (
        advised([at_fix(0, EAST), *(at_range(ping * gap_s) for ping in range(8))]).remaining
        for gap_s in (10, 40)
    )
    assert slow > 1.5 * quick


@pytest.mark.parametrize(
    ("platform", "depth_m"), [("blueboat", 30.0), ("sparus2", 10.0), ("wave-glider", 200.0)]
)
def test_the_forecast_is_fair_on_simulated_missions(platform, depth_m):
    missions = [forecasts_over_outcomes(platform, depth_m, 1.5, seed) for seed in (100, 101)]
    assert 0.6 < statistics.median(ratio for mission in missions for ratio in mission) < 1.7


def test_a_hold_shows_no_course_and_rings_until_steering_resumes(terminal):
    screen, device = terminal
    advisory = Advisory(HEADER, device)
    entries = [
        at_fix(0, state="waiting"),
        at_fix(1, EAST),
        at_fix(2, Hold(), "holding", "the battery\x1b[2J is low"),
        *(at_fix(time, state="holding") for time in (6, 7)),
        at_fix(8, EAST),
    ]
    frames = []
    for entry in entries:
        warned = replace(entry.reply, warnings=(RunWarning("link", "modem: no answer"),))
        advisory(replace(entry, reply=warned), ())
        frames.append(shown(screen, "\x1b[J"))
    assert ["\a" in frame for frame in frames] == [False, False, True, False, True, False]
    assert "NOT STEERING: TAKE THE HELM" in frames[2]
    assert "STEER 0" not in frames[2]
    assert "\x1b[2J" not in frames[2]
    assert re.search("Warning +modem: no answer", frames[2])


def test_it_needs_a_terminal(tmp_path):
    with (tmp_path / "log").open("w") as log, pytest.raises(InputError, match="needs a terminal"):
        Advisory(HEADER, log.fileno())


@contextmanager
def running(*arguments, **streams):
    with subprocess.Popen([*SEAHELM, *arguments], text=True, **streams) as process:
        try:
            yield process
        finally:
            process.kill()


def test_guidance_goes_on_while_the_terminal_is_frozen(terminal, tmp_path):
    screen, device = terminal
    mission = ["--platform", "blueboat", "--target-depth", "30"]
    links = ["--vehicle", "nmea:socket://127.0.0.1:0", "--modem", "nanomodem:pty"]
    quiet = {"stdout": subprocess.PIPE}
    with running("emulate", *mission, *links, "--time-scale", "20", **quiet) as emulator:
        flags = [*mission, *emulator.stdout.readline().split(), "--out", tmp_path, "--advisory"]
        with running("track", *flags, stderr=device, **quiet) as track:
            shown(screen, "STEER")
            termios.tcflow(device, termios.TCOOFF)

            def waypoints():
                return (tmp_path / "journal.jsonl").read_bytes().count(b'"waypoint"')

            before = waypoints()
            eventually(lambda: waypoints() > before + 5)
            track.send_signal(signal.SIGTERM)
            assert "Holding" in track.communicate(timeout=DEADLINE_S)[0]
