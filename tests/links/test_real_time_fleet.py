"""Collecting over MAVLink and NMEA, against emulated autopilots in lockstep."""

import pytest
from fleet_missions import HOME, START, context, pieces_at, place, point, sail
from links.rig import WatchedAutopilot, pipe

from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import Sighting
from seahelm.guidance.settings import TrackSettings
from seahelm.links.connection import Connection
from seahelm.links.mavlink.driver import ArduPilot
from seahelm.links.mavlink.wire import dialect
from seahelm.links.nmea.driver import NmeaBoat
from seahelm.links.nmea.emulated import EmulatedBoat
from seahelm.links.ports import ReconnectingPort
from seahelm.links.real_time import RealTimeLink, VehicleEndpoint
from seahelm.models.sea import Sea as Forecast
from seahelm.models.sea import Uniform
from seahelm.sim.target_world import TargetWorld

CURRENT_MPS = 0.15


class Harbour:
    """A clock that moves emulated boats, each on a pipe of its own."""

    def __init__(self):
        self._now_s, self.boats, self.seas = START, [], []

    def launch(self, name, berth_m, driver, emulator):
        sea = TargetWorld(TrackSettings(turn_radius=3.0, seed=len(self.seas)), Chart(), START)
        sea.vehicle.frame = LocalFrame(*place(berth_m))
        sea.vehicle.current_mps = CURRENT_MPS
        ours, theirs = pipe()
        self.seas.append(sea)
        self.boats.append((emulator(sea), theirs))
        port = ReconnectingPort(lambda: ours)
        return VehicleEndpoint(Connection(name, "pipe", driver(sea.settings), port))

    def now_s(self):
        return self._now_s

    def wait(self):
        self._now_s += 0.25
        for sea, (device, stream) in zip(self.seas, self.boats, strict=True):
            sea.advance(self._now_s)
            device.receive(stream.read(4_096), self._now_s)
            stream.write(device.transmit(self._now_s))


def test_two_ardupilot_boats_share_the_pieces_and_come_home():
    harbour, forecast = Harbour(), Forecast(Uniform(CURRENT_MPS))
    berths_m = {"1": 0j, "2": -25j}
    boats = {n: harbour.launch(n, m, ArduPilot, WatchedAutopilot) for n, m in berths_m.items()}
    stated = {"boats": 2, "capacity": 1.0, "pickup_time": 5.0, "holds_ground_speed": True}
    mission = context(pieces_at(40 + 30j, 40 - 50j, mass_kg=1.0), sea=forecast, **stated)
    picked = {}

    def watch(_, reply):
        if reply.collect:
            here_m = point(*harbour.seas[int(reply.boat) - 1].vehicle.place())
            picked[reply.piece] = reply.boat, here_m - CURRENT_MPS * (harbour.now_s() - START)

    sail(mission, RealTimeLink(boats, harbour, duration_s=400), watch)
    assert {boat for boat, _ in picked.values()} == {"1", "2"}
    assert [picked["p0"][1], picked["p1"][1]] == pytest.approx([40 + 30j, 40 - 50j], abs=5)
    assert harbour.now_s() < START + 300
    assert max(abs(point(*sea.vehicle.place())) for sea in harbour.seas) < 50

    speeds_mps = [
        order.param2
        for _, order in harbour.boats[0][0].orders
        if getattr(order, "command", None) == dialect.MAV_CMD_DO_CHANGE_SPEED
    ]
    assert speeds_mps[0] > 1.05, "a fair current going out"
    assert speeds_mps[-1] < 0.95, "a foul one coming home"


def test_an_nmea_boat_is_steered_to_a_piece():
    harbour = Harbour()
    boats = {"1": harbour.launch("1", 0j, NmeaBoat, EmulatedBoat)}
    mission = context(
        pieces_at(60j), sea=Forecast(Uniform(CURRENT_MPS)), pickup_time=0.0, charge=1.0
    )
    state = sail(mission, RealTimeLink(boats, harbour, duration_s=400))
    assert (state.mission.tracks.fate[0], state.fleet.vehicles[0].reply.state) == (
        "unconfirmed",
        "done",
    )
    assert harbour.seas[0].vehicle.place() == pytest.approx(HOME, abs=2e-4)


def test_a_boat_drifts_with_its_piece_and_then_waits_at_the_berth_for_another():
    harbour, forecast = Harbour(), Forecast(Uniform(CURRENT_MPS))
    link = RealTimeLink({"1": harbour.launch("1", 0j, ArduPilot, WatchedAutopilot)}, harbour, 400)
    stated = {"trips": 2, "recharge_time": 5.0, "pickup_time": 20.0, "stands_by": True}
    vehicle, picking_m, replies = harbour.seas[0].vehicle, [], []

    def watch(_, reply):
        replies.append(reply)
        if reply.piece == "p0" and reply.state == "collecting":
            picking_m.append(vehicle.position_m)

    def events(own=link.events):
        for event in own():
            yield event
            if sum("with a trip left" in (each.reason or "") for each in replies[-41:]) == 40:
                yield Sighting(event.time, *place(-25j), "late")

    link.events = events
    state = sail(context(pieces_at(25j), sea=forecast, **stated), link, watch)
    assert picking_m[-1] - picking_m[0] == pytest.approx(20 * CURRENT_MPS, abs=0.5)
    assert list(state.mission.tracks.fate) == ["unconfirmed"] * 2
    assert replies[-1].state == "done"
    assert harbour.now_s() < START + 400
