"""The trials of benchmarks/ardupilot.py that collect debris."""

import numpy as np
from ardupilot_simulator import FRAME, HOME, VEHICLE
from ardupilot_tracking import came_home, order, track_since

import seahelm
from seahelm.api.collecting import set_up_collecting
from seahelm.links.mavlink.wire import dialect
from seahelm.runtime.journal import Journal

PIECES_M = 60 + 0j, 70 + 60j, 70j
PICKUP_S = 20.0
FLAGS = {"platform": "blueboat", "home": HOME, "seconds": 0.3, "pickup_time": PICKUP_S}


def sightings(simulator, points_m, first=0):
    """Writes the file, or adds to it."""
    path = simulator.folder / "sightings.csv"
    rows = ["p{},{},{}\n".format(n, *FRAME.from_point(m)) for n, m in enumerate(points_m, first)]
    with path.open("a") as file:
        file.writelines(rows if first else ["id,lat,lon\n", *rows])
    return path


def collecting(simulator, points_m, **flags):
    links = {"vehicle": VEHICLE, "out": simulator.folder / "run"}
    return set_up_collecting(sightings(simulator, points_m), FLAGS | links | flags)


def pickups(result):
    """Each one's piece and time."""
    entries = Journal(result.folder)
    return [(each.reply.piece, each.event.time) for each in entries if each.reply.collect]


def collect(simulator, current_mps=0.2):
    """Three pieces on a first trip, and then one that is sighted while it waits at the berth."""
    mission = collecting(
        simulator, PIECES_M, current=(current_mps, 0.0), trips=2, recharge_time=10.0
    )

    def script():
        simulator.set_current(current_mps)
        simulator.choose("GUIDED")
        yield simulator.says("with a trip left")
        yield 30
        sightings(simulator, [-30 + 10j], 3)
        yield 600

    start_s = mission.header.settings.start
    made = pickups(result := simulator.play(script(), mission))
    misses_m, drifts_m = [], []
    for piece, time in made[:3]:
        met_m, left_m = (track_since(simulator, time + wait_s)[0] for wait_s in (0, PICKUP_S))
        drifts_m.append((left_m - met_m).real)
        misses_m.append(abs(PIECES_M[int(piece[1:])] + current_mps * (time - start_s) - met_m))
    return {
        "picked up of 4": len(made),
        "furthest from a piece (m)": max(misses_m),
        "least drift (m)": min(drifts_m),
        "most drift (m)": max(drifts_m),
        "planned drift (m)": current_mps * PICKUP_S,
        "ended": result.state.vehicles["1"].state,
        "from home (m)": abs(simulator.position_m),
    }


def orders(simulator):
    seen, corners_m = {}, np.array([70 - 10j, 90 - 10j, 90 + 10j, 70 + 10j])
    area = list(zip(*(part.tolist() for part in FRAME.from_point(corners_m)[::-1]), strict=True))

    def script():
        simulator.choose("GUIDED")
        yield lambda: abs(simulator.position_m) > 20
        yield order(simulator, "hold")
        held_m = simulator.position_m
        yield 20
        seen["hold: moved (m)"] = abs(simulator.position_m - held_m)
        yield order(simulator, "close", id="swimmers", area=area)
        yield order(simulator, "withdraw", id="p1")
        yield order(simulator, "resume")
        yield lambda: simulator.position_m.real > 110
        offsets_m = track_since(simulator, 0) - 80
        beyond_m = np.maximum(abs(offsets_m.real) - 10, 0) + 1j * np.maximum(
            abs(offsets_m.imag) - 10, 0
        )
        seen["close: nearest (m)"] = abs(beyond_m).min()
        yield order(simulator, "open", id="swimmers")
        at_home = simulator.says("at home")
        yield order(simulator, "home")
        yield at_home
        seen["home: from it (m)"], left_s = abs(simulator.position_m), simulator.now_s()
        yield order(simulator, "charge", charge=0.7)
        yield order(simulator, "resume")
        yield lambda: simulator.position_m.real > 110
        seen["open: from its middle (m)"] = abs(track_since(simulator, left_s) - 80).min()
        yield 600

    result = simulator.play(script(), collecting(simulator, [140 + 0j, 140 + 60j]))
    return seen | {
        "withdraw p1: picked up": " ".join(piece for piece, _ in pickups(result)),
        "charge 0.7: battery at the end": result.state.vehicles["1"].battery,
    }


def low_battery(simulator):
    """The battery lasts under half of what was stated."""
    turned = []

    def script():
        simulator.choose("GUIDED")
        yield simulator.says("turned home")
        turned.append(abs(simulator.position_m))
        yield 600

    simulator.play(script(), collecting(simulator, [60 + 0j, 250 + 0j], endurance=900.0))
    return came_home(simulator, turned[0])


def exported_mission(simulator, current_mps):
    out, times_s = simulator.folder / "plan", []
    flags = FLAGS | {"current": (current_mps, 0.0), "out": out}
    [trip] = seahelm.plan(sightings(simulator, PIECES_M), **flags).trips
    rows = np.loadtxt(out / "boat-1-trip-1.waypoints", skiprows=1)[:, 2:10].tolist()

    def script():
        yield simulator.upload(rows, dialect.MAV_MISSION_TYPE_MISSION)
        simulator.go_to(0j)  # the model slips some metres astern as it boots
        yield 20
        simulator.set_current(current_mps)
        simulator.choose("AUTO")
        times_s.append(simulator.now_s())
        yield simulator.says("Mission Complete")
        times_s.append(simulator.now_s())

    simulator.play(script())
    return {"planned (s)": trip.duration_s, "took (s)": times_s[1] - times_s[0]}
