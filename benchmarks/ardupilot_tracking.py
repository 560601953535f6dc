"""The trials of benchmarks/ardupilot.py that track a target."""

import cmath
import math
import statistics
from contextlib import closing, contextmanager
from itertools import pairwise
from threading import Thread

import numpy as np
from ardupilot_simulator import FRAME, HOME, VEHICLE

import seahelm
from seahelm.api.tracking import set_up_tracking
from seahelm.core.chart import Chart
from seahelm.core.geodesy import apart_m
from seahelm.core.messages import Order, Range
from seahelm.links.devices import ModemOptions
from seahelm.links.emulation.ends import serve
from seahelm.links.mavlink.wire import dialect, place_of
from seahelm.links.modems import nanomodem
from seahelm.runtime.journal import Journal
from seahelm.runtime.orders import send_order
from seahelm.sim.target_world import TargetWorld

MISSION_S, SCORED_FROM_S, FIX_S = 300, 200, 0.25
BLUEBOAT = {"platform": "blueboat", "home": HOME}
FLAGS = {"rudder": BLUEBOAT, "skid": BLUEBOAT, "sub": BLUEBOAT | {"speed": 0.5, "turn_radius": 3.0}}
FAST_DRAIN = {"BATT_CAPACITY": 2_000, "BATT_AMP_OFFSET": -1}
"""17 A more than the motor draws, which empties the battery in about 400 s."""


class Sea:
    """A target on a path that the seed fixes, whatever the link."""

    def __init__(self, flags, start_s):
        settings = set_up_tracking(flags | {"vehicle": "stdio"}).header.settings
        self.world, self.start_s = TargetWorld(settings, Chart(), start_s), start_s
        self.path = [self.world.truth()]

    def advance(self, now_s):
        while self.world.now_s + FIX_S <= now_s:
            self.world.advance(self.world.now_s + FIX_S)
            self.path.append(self.world.truth())

    def error_m(self, replies):
        """The mean over the last third of the mission."""
        return statistics.mean(
            apart_m((target.lat, target.lon), self.path[int((time - self.start_s) / FIX_S)])
            for time, reply in replies
            if SCORED_FROM_S < time - self.start_s < MISSION_S
            for target in reply.targets
        )


@contextmanager
def tracking(simulator, flags):
    """A mission and its sea. An emulated modem ranges from the simulator's true position."""
    sea, (stream, address) = Sea(flags, simulator.now_s()), serve("socket://127.0.0.1:0")
    modem = nanomodem.emulator(sea.world, ModemOptions("1", sea.world.settings.max_range))

    def step():
        sea.advance(now_s := simulator.now_s())
        sea.world.vehicle.position_m = simulator.position_m
        modem.receive(stream.read(4_096), now_s)
        stream.write(modem.transmit(now_s))

    simulator.on_step = step
    links = {"vehicle": VEHICLE, "modem": f"nanomodem:{address}", "out": simulator.folder / "run"}
    with closing(stream):
        yield set_up_tracking(flags | links), sea


def order(simulator, name, **fields):
    """Gives an order as `seahelm order` does. Returns the condition that it has been answered."""
    giving = Thread(target=send_order, args=(simulator.folder / "run", Order(0, name, **fields)))
    giving.start()
    return lambda: giving.join(0.002) or not giving.is_alive()


def track_since(simulator, since_s):
    return np.array([point_m for time, point_m in simulator.track if time >= since_s])


def error_over_stdio_m(flags):
    flags = flags | {"position_error": 0.21}  # as the simulator's receiver states
    sea, tracker, state, replies = Sea(flags, 0.0), seahelm.tracker(**flags), None, []
    world = sea.world
    while world.now_s < MISSION_S:
        events = [world.vehicle.fix(world.now_s)]
        while events:
            state, reply = tracker.step(state, events.pop())
            events += [Range(world.now_s, target, world.range_m()) for target in reply.ping]
            world.vehicle.obey(reply)
            replies.append((world.now_s, reply))
        sea.advance(world.now_s + FIX_S)
    return sea.error_m(replies)


def track(simulator, flags):
    """The share of `--speed` that it made, and the error."""

    def script():
        simulator.set_current(sea.world.vehicle.current_mps)
        simulator.choose("GUIDED")
        yield MISSION_S

    with tracking(simulator, flags) as (mission, sea):
        folder = simulator.play(script(), mission).folder
    times_s = np.arange(sea.start_s + 15, sea.start_s + MISSION_S)
    points_m = np.interp(times_s, *map(np.array, zip(*simulator.track, strict=True)))
    share = abs(np.diff(points_m)).mean() / mission.header.settings.speed
    return share, sea.error_m((each.event.time, each.reply) for each in Journal(folder))


def holds(simulator, count, current_mps=0j):
    """How far each hold ended up from where it was ordered, at its furthest in 15 s."""
    furthest_m = []

    def script():
        simulator.set_current(current_mps)
        simulator.choose("GUIDED")
        yield 15
        for number in range(count):
            yield order(simulator, "hold")
            held_s, held_m = simulator.now_s(), simulator.position_m
            yield 15
            furthest_m.append(abs(track_since(simulator, held_s) - held_m).max())
            yield order(simulator, "resume")
            yield 6 + 0.37 * (number % 13)

    with tracking(simulator, FLAGS[simulator.name]) as (mission, _):
        simulator.play(script(), mission)
    return furthest_m


def go_to_here(simulator, count=20):
    """At times that fall all through the cycle of Seahelm's own waypoints."""
    seen, off_m, resumed_m = {}, [], []

    def script():
        simulator.choose("GUIDED")
        for number in range(count):
            handed_m = simulator.position_m
            yield 10 + 0.27 * number
            resumed_m.append(abs(track_since(simulator, simulator.now_s() - 10) - handed_m).max())
            there_m, told = simulator.position_m - 8j * (-1) ** number, simulator.says("hand back")
            simulator.go_to(there_m)
            yield 2
            if told():
                yield 14
                off_m.append(abs(simulator.position_m - there_m))
                simulator.choose("HOLD")
                yield 0.3
                simulator.choose("GUIDED")
        mark = simulator.latest["ADSB_VEHICLE"]
        seen[f"told within 2 s, of {count}"] = len(off_m)
        seen["came within 4 m of the place"] = sum(each_m < 4 for each_m in off_m)
        seen["least sailed after a handback (m)"] = min(resumed_m)
        seen["map's mark from the target (m)"] = apart_m(place_of(mark.lat, mark.lon), sea.path[-1])

    with tracking(simulator, FLAGS[simulator.name] | {"target_speed": 0.0}) as (mission, sea):
        simulator.play(script(), mission)
    return seen


def autopilots_fence(simulator, half_m=25):
    """The fence is enabled once the run has begun, and the target lies beyond it."""
    corners_m = [cmath.rect(half_m * math.sqrt(2), (n + 0.5) * math.pi / 2) for n in range(4)]
    vertex = dialect.MAV_CMD_NAV_FENCE_POLYGON_VERTEX_INCLUSION
    items = [(0, vertex, 4, 0, 0, 0, *FRAME.from_point(corner_m)) for corner_m in corners_m]

    def script():
        simulator.choose("GUIDED")
        yield simulator.upload(items, dialect.MAV_MISSION_TYPE_FENCE)
        yield 5
        simulator.set(FENCE_ENABLE=1)
        yield 200

    with tracking(simulator, FLAGS[simulator.name] | {"target_speed": 0.0}) as (mission, sea):
        simulator.play(script(), mission)
    points_m = track_since(simulator, sea.start_s + 100)
    target_m = complex(FRAME.to_point(*sea.path[-1]))
    return {
        "target beyond it (m)": max(abs(target_m.real), abs(target_m.imag)) - half_m,
        "nearest to it (m)": half_m - max(abs(points_m.real).max(), abs(points_m.imag).max()),
        "share of speed": sum(abs(b - a) for a, b in pairwise(points_m[::5]))
        / (simulator.track[-1][0] - sea.start_s - 100)
        / mission.header.settings.speed,
    }


def low_battery(simulator):
    def script():
        simulator.choose("GUIDED")
        yield simulator.says("returning")
        turned.append(abs(simulator.position_m))
        yield simulator.says("at home")

    turned = []
    with tracking(simulator, BLUEBOAT | {"endurance": 400.0}) as (mission, _):
        simulator.play(script(), mission)
    return came_home(simulator, turned[0])


def came_home(simulator, turned_m):
    return {
        "turned at (m)": turned_m,
        "ended from home (m)": abs(simulator.position_m),
        "battery (%)": simulator.latest["SYS_STATUS"].battery_remaining,
    }
