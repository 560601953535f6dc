"""Sail the reference runs again, for when guidance is meant to steer differently.

    python tests/reference/record.py

The boats speak the line protocol and share no code with guidance. Read the difference before you
commit it, and commit it by itself.
"""

import cmath
import json
import math
import random
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from geographiclib.geodesic import Geodesic

HOME, START_S, FIX_S = (41.0, 3.0), 1_780_300_800.0, 4
SPEED_MPS, TURN_RADIUS_M, CURRENT_MPS = 1.5, 4.0, 0.15 - 0.1j
ENDURANCE_S = 1_400
TRANSPONDER_M, DEPTH_M = 260 + 20j, 15.0
LITTER_M = {"a": 70 - 60j, "b": 230 - 30j, "c": 240 + 70j, "d": 20 + 90j}
AREAS_M = {
    "fence": (-60 - 160j, 420 + 130j),
    "land": (110 - 30j, 150 + 40j),
    "keep-out": (300 - 140j, 340 - 100j),
}


def place(point_m):
    there = Geodesic.WGS84.Direct(*HOME, 90 - math.degrees(cmath.phase(point_m)), abs(point_m))
    return {"lat": round(there["lat2"], 8), "lon": round(there["lon2"], 8)}


def point(lat, lon, **_):
    way = Geodesic.WGS84.Inverse(*HOME, lat, lon)
    return cmath.rect(way["s12"], math.radians(90 - way["azi1"]))


def ring(low_m, high_m):
    corners_m = low_m, complex(high_m.real, low_m.imag), high_m, complex(low_m.real, high_m.imag)
    return [[each["lon"], each["lat"]] for each in map(place, (*corners_m, low_m))]


class Boat:
    def __init__(self, position_m):
        self.position_m, self.heading, self.waypoint_m, self.battery = position_m, 1 + 0j, None, 0.9

    def move(self):
        self.battery -= 1 / ENDURANCE_S
        if self.waypoint_m is not None and abs(leg_m := self.waypoint_m - self.position_m) > 1:
            limit_rad = SPEED_MPS / TURN_RADIUS_M
            turn_rad = max(-limit_rad, min(limit_rad, cmath.phase(leg_m / self.heading)))
            self.heading *= cmath.rect(1, turn_rad)
            self.position_m += SPEED_MPS * self.heading + CURRENT_MPS


class Mission:
    def __init__(self, words, boats):
        self.words, self.boats, self.clock_s = words, boats, 0
        self.random, self.litter_m = random.Random(1), dict(LITTER_M)
        self.begin()

    def begin(self, *more):
        command, pipe = [sys.executable, "-m", "seahelm", *self.words, *more], subprocess.PIPE
        self.program = subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True)

    def end(self):
        self.program.communicate()

    def say(self, line):
        print(line, file=self.program.stdin, flush=True)
        reply = json.loads(self.program.stdout.readline())
        for name, boat in self.boats.items():
            if (command := reply["command"]) and reply.get("boat", name) == name:
                boat.waypoint_m = point(**command) if command["type"] == "waypoint" else None
        return reply

    def tell(self, type, **fields):
        return self.say(json.dumps({"type": type, "time": START_S + self.clock_s} | fields))

    def sail(self, seconds, jump_m=0, blind=False, silent=False):
        """The faults are the first boat's."""
        for _ in range(seconds // FIX_S):
            for name, boat in self.boats.items():
                if blind and name == "1":
                    self.tell("tick")
                else:
                    self.fix(name, boat, jump_m * (name == "1"), silent)
            for boat in FIX_S * list(self.boats.values()):
                boat.move()
            self.clock_s += FIX_S

    def fix(self, name, boat, jump_m, silent):
        error_m = complex(self.random.gauss(0, 0.2), self.random.gauss(0, 0.2)) + jump_m
        heading = round((90 - math.degrees(cmath.phase(boat.heading))) % 360, 1)
        gauges = {"heading": heading, "battery": round(boat.battery, 2), "boat": name}
        reply = self.tell("nav", **place(boat.position_m + error_m), **gauges)
        if reply["ping"]:
            slant_m = math.hypot(abs(TRANSPONDER_M - boat.position_m), DEPTH_M)
            slant_m += self.random.gauss(0, 1) + 60 * (self.random.random() < 0.1)
            self.tell("range", target="1", range=None if silent else round(slant_m, 2))
        if reply.get("collect"):
            collected = self.random.random() < 0.7
            self.tell("pickup", piece=reply["piece"], collected=collected)

    def meet_faults(self):
        self.sail(60)
        self.say("$GPGGA,not JSON")
        self.tell("nav", **place(0j), heading=0, time=START_S)
        self.sail(12, jump_m=300)
        self.sail(40)
        self.tell("control", granted=False, reason="manual")
        self.boats["1"].waypoint_m = None
        self.sail(20)
        self.tell("control", granted=True)
        self.sail(60)
        self.sail(24, blind=True)
        self.sail(60)
        self.tell("stop")
        self.end()
        self.clock_s += 30
        self.begin("--resume")
        self.sail(60)
        self.tell("order", order="hold", boat=1)
        self.sail(12)
        self.tell("order", order="resume")
        self.tell("order", order="close", id="divers", area=ring(165 - 20j, 185 + 10j))


def flags(scratch, run, *areas):
    shutil.rmtree(run, ignore_errors=True)
    for name in areas:
        polygon = {"type": "Polygon", "coordinates": [ring(*AREAS_M[name])]}
        (scratch / f"{name}.geojson").write_text(json.dumps(polygon))
    vehicle = ["--vehicle=stdio", f"--speed={SPEED_MPS}", f"--turn-radius={TURN_RADIUS_M}"]
    return [*vehicle, f"--out={run}", *(f"--{name}={scratch / name}.geojson" for name in areas)]


def track(scratch, run):
    target = [f"--target-depth={DEPTH_M}", "--target-speed=0", "--ping-interval=8"]
    mission = Mission(["track", *target, *flags(scratch, run, "fence", "land")], {"1": Boat(0j)})
    mission.meet_faults()
    mission.sail(80, silent=True)
    mission.sail(100)
    mission.tell("order", order="home")
    mission.sail(260)
    mission.end()


def collect(scratch, run):
    rows = ["{},{lat},{lon}".format(name, **place(at_m)) for name, at_m in LITTER_M.items()]
    (sightings := scratch / "sightings.csv").write_text("\n".join(["id,lat,lon", *rows]))
    words = ["collect", "run", str(sightings), "--boats=2", "--home={},{}".format(*HOME)]
    words += [
        "--start=2026-06-01T08:00Z",
        "--wait-for-plans",
        "--margin=10",
        f"--endurance={ENDURANCE_S}",
    ]
    mission = Mission([*words, *flags(scratch, run, *AREAS_M)], {"1": Boat(0j), "2": Boat(-25j)})
    mission.sail(20)
    mission.tell("sighting", **place(60 + 20j), id="late", value=2)
    mission.tell("sighting", **place(190 - 90j))
    mission.meet_faults()
    mission.tell("order", order="withdraw", id="d")
    mission.sail(400)
    mission.end()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        track(Path(folder), Path(__file__).with_name("tracking"))
        collect(Path(folder), Path(__file__).with_name("collecting"))
