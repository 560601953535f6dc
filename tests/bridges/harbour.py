"""One simulated mission in a fenced harbour, sailed through a bridge or straight over stdio."""

import json
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

import msgspec
import shapely
from geographiclib.geodesic import Geodesic
from peers import DEADLINE_S
from synthetic_runs import START_S, away

from seahelm.core.chart import Chart
from seahelm.core.messages import Hold, Reply, Waypoint
from seahelm.formats.profiles import read_profile
from seahelm.guidance.settings import TrackSettings
from seahelm.sim.simulated import SimulatedLink

STAND_INS = Path(__file__).parent / "stand_ins"
QUAY = (41.778, 3.034)
CORNERS_M = [(0, 0), (90, 0), (90, 35), (55, 35), (55, 70), (0, 70), (0, 0)]
RING = [away(away(QUAY, 90, east_m), 0, north_m)[::-1] for east_m, north_m in CORNERS_M]
TARGET_DEPTH_M = 6.0


class Result(NamedTuple):
    error_m: float
    stayed_inside: bool
    last: dict


class Peer:
    """The test's end of a `Puppet`, whose methods it seems to have."""

    def __init__(self, process):
        self.process = process

    def __getattr__(self, method):
        return lambda **arguments: self.ask([method, arguments])

    def ask(self, request):
        print(json.dumps(request), file=self.process.stdin, flush=True)
        return json.loads(self.process.stdout.readline())


@contextmanager
def running(command, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes, **options) as process:
        try:
            yield process
        finally:
            process.terminate()
            process.wait(DEADLINE_S)


def track_command(folder, name="run"):
    fence = folder / "harbour.geojson"
    fence.write_text(json.dumps({"type": "Polygon", "coordinates": [RING]}))
    flags = f"--platform sparus2 --target-depth {TARGET_DEPTH_M} --target-speed 0".split()
    return [
        sys.executable,
        "-m",
        "seahelm",
        "track",
        *flags,
        "--fence",
        fence,
        "--out",
        folder / name,
    ]


def sail(exchange, pings, seed=0):
    """`exchange` takes an event, and gives what the vehicle then knows, such as its `goal`."""
    stated = {"target_depth": TARGET_DEPTH_M, "target_speed": 0.0, "seed": seed}
    settings = msgspec.structs.replace(TrackSettings(**read_profile("sparus2")), **stated)
    sea = SimulatedLink(settings, Chart(fence=[[RING]]), pings, START_S)
    positions = []
    for event in map(msgspec.to_builtins, sea.events()):
        if event["type"] == "nav":
            positions.append((event["lon"], event["lat"]))
        seen = exchange(event)
        command = Waypoint(*seen["goal"]) if seen["goal"] else Hold()
        sea.send(Reply("tracking", seen["pings"], command, []))
    lat, lon, _ = seen["estimates"][0]["place"]
    error_m = Geodesic.WGS84.Inverse(lat, lon, *sea.truth())["s12"]
    return Result(error_m, shapely.Polygon(RING).contains(shapely.LineString(positions)), seen)


def sail_over_ros(vehicle, pings, depth_m=0.0, seed=0):
    def exchange(event):
        if event.pop("type") == "range":
            return vehicle.range(**event)
        seen = vehicle.nav(**event, depth=depth_m)
        if event["time"] == START_S:
            assert vehicle.enable(wanted=True)
        return seen

    return sail(exchange, pings, seed)


def sail_over_stdio(folder, pings, seed=0):
    goal = None

    def exchange(event):
        nonlocal goal
        reply = seahelm.ask(event)
        if command := reply["command"]:
            goal = (command["lat"], command["lon"]) if command["type"] == "waypoint" else None
        estimates = [{"place": (each["lat"], each["lon"], None)} for each in reply["targets"]]
        return {"goal": goal, "pings": reply["ping"], "estimates": estimates}

    with running([*track_command(folder, "stdio"), "--vehicle", "stdio"]) as process:
        seahelm = Peer(process)
        return sail(exchange, pings, seed)


def assert_as_good_as_stdio(result, folder, pings):
    reference = sail_over_stdio(folder, pings)
    print(f"error over ROS {result.error_m:.3f} m, over stdio {reference.error_m:.3f} m")
    assert result.stayed_inside
    assert result.error_m < min(2 * reference.error_m + 0.05, 0.5)

    (target,), (estimate,) = result.last["reply"]["targets"], result.last["estimates"]
    assert estimate["place"] == [target["lat"], target["lon"], -target["depth"]]
    assert [estimate["covariance"][0:2], estimate["covariance"][3:5]] == target["cov"]
    assert (estimate["id"], estimate["known"]) == ("1", True)


def child_of(process):
    return int(Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text())
