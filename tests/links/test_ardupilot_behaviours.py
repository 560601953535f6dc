"""What ArduPilot's simulator was seen to do, in the emulator, and whole missions that meet it."""

import math
from itertools import pairwise

import numpy as np
import pytest
from links.fault_missions import LEARNED
from links.loopback import new_sea
from links.rig import START_S, Rig, WatchedAutopilot, replays_exactly

from seahelm.core.messages import Fence, Hold, Nav, Notice, Reply, Waypoint
from seahelm.links.emulation.emulator import Lockstep
from seahelm.links.emulation.faults import Fault
from seahelm.links.mavlink.driver import ArduPilot
from seahelm.links.mavlink.wire import Wire
from seahelm.runtime.journal import Journal

ROVER, SUB = 11, 12


class Trial:
    """An emulated autopilot in still water, with our driver or with bare messages."""

    def __init__(self, kind):
        self.sea = new_sea(turn_radius=1.0)
        self.vehicle, self.vehicle.current_mps = self.sea.vehicle, 0j
        self.autopilot, self.wire = WatchedAutopilot(self.sea, kind=kind), Wire(1, 191)
        self.wire.peer, self.driver, self.fix = (1, 1), None, None

    def run(self, seconds, each_step=lambda: None):
        """How far it went."""
        start_m = self.vehicle.position_m
        for _ in range(4 * seconds):
            each_step()
            self.sea.advance(now_s := self.sea.now_s + 0.25)
            reports = self.autopilot.transmit(now_s)
            for event in self.driver.receive(reports, now_s) if self.driver else ():
                self.fix = event if isinstance(event, Nav) else self.fix
            orders = self.driver.transmit(now_s) if self.driver else self.wire.take()
            self.autopilot.receive(orders, now_s)
        return abs(self.vehicle.position_m - start_m)

    def driven(self):
        self.driver = ArduPilot(self.sea.settings)
        self.run(2)
        return self

    def command(self, command):
        self.driver.obey(Reply("tracking", [], command, [], boat="1"), self.sea.now_s)


def test_a_target_just_after_a_stop_makes_a_rover_lunge_and_our_hold_does_not():
    bare = Trial(ROVER)
    bare.wire.set_target(bare.vehicle.place(100), 3576)
    bare.run(10)
    bare.wire.set_target(bare.vehicle.place(), 1479)
    bare.run(1)
    bare.wire.set_target(bare.vehicle.place(), 3576)
    assert bare.run(10) > 3

    ours = Trial(ROVER).driven()
    ours.command(Waypoint(*ours.vehicle.place(100)))
    assert ours.run(10) > 5
    ours.command(Hold())
    assert ours.run(10) < 0.5


def test_position_targets_stall_a_sub_and_do_not_turn_it_but_ours_keep_it_going_bow_first():
    bare = Trial(SUB)
    heading_deg = bare.autopilot.mode.heading_deg
    assert bare.run(20, lambda: bare.wire.set_target(bare.vehicle.place(15), 3576)) < 1
    assert bare.run(10) > 5
    assert bare.autopilot.mode.heading_deg == heading_deg

    ours = Trial(SUB).driven()
    assert ours.run(30, lambda: ours.command(Waypoint(*ours.vehicle.place(15)))) > 24
    assert ours.fix.heading == pytest.approx(90, abs=5)


def fence_in(rig, half_m):
    storage, corners = rig.autopilot.storage, (1 + 1j, 1 - 1j, -1 - 1j, -1 + 1j)
    storage.fence = [rig.sea.vehicle.place(half_m * corner) for corner in corners]
    storage.parameters["FENCE_ENABLE"] = 1


def test_a_rover_is_pinned_at_its_fence_without_a_word():
    trial = Trial(ROVER)
    fence_in(trial, 20)
    trial.wire.set_target(beyond := trial.vehicle.place(100), 3576)
    trial.run(40)
    assert trial.vehicle.position_m.real == pytest.approx(18, abs=0.5)
    assert trial.autopilot.mode.shown == pytest.approx(beyond)


@pytest.mark.parametrize("kind", [ROVER, SUB])
def test_tracking_keeps_moving_inside_the_autopilots_fence(tmp_path, kind):
    sea = new_sea()
    rig = Rig(sea, autopilot=WatchedAutopilot(sea, kind=kind))
    fence_in(rig, 25)
    target_m = sea.vehicle.offset_m(*sea.truth())
    assert max(abs(target_m.real), abs(target_m.imag)) > 30
    rig.sail(tmp_path, LEARNED, Lockstep(rig.emulator, 0.25), 100)
    events = [entry.event for entry in Journal(tmp_path)]
    assert sum(isinstance(event, Fence) for event in events) == 1
    fixes = np.array([(event.lat, event.lon) for event in events if isinstance(event, Nav)])
    track_m = sea.vehicle.frame.to_point(*fixes.T)
    assert max(abs(track_m.real).max(), abs(track_m.imag).max()) < 23
    assert abs(np.diff(track_m[-161::8])).sum() > 32
    assert replays_exactly(tmp_path, LEARNED)


def test_the_autopilots_texts_are_journalled_and_do_not_hide_a_lack_of_fixes(tmp_path):
    class Chatty(WatchedAutopilot):
        def _send_position(self):
            self._wire.out.statustext_send(4, b"EKF variance")
            super()._send_position()

    sea = new_sea()
    rig = Rig(sea, [Fault("no-fix", 10, math.inf)], autopilot=Chatty(sea))
    rig.sail(tmp_path, LEARNED, Lockstep(rig.emulator, 0.25), 20)
    entries = list(Journal(tmp_path))
    assert {e.event.text for e in entries if isinstance(e.event, Notice)} == {"EKF variance"}
    ticks_s = [e.event.time for e in entries if e.reply.boat and e.event.time > START_S + 10]
    assert max(later - sooner for sooner, later in pairwise([*ticks_s, START_S + 20])) < 1.3
    assert entries[-2].reply.state == "holding"
