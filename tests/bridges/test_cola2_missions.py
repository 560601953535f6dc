"""Guidance, the relay and the captain, against a vehicle that moves as COLA2's pilot moves it.

The pilot's rules and figures are those of `section.cpp`, `pilot_node.cpp`, `captain_node.cpp` and
`pilot.yaml` in a port of COLA2 24.1.4. The hull's lag and rate of turn are our guesses.
"""

import cmath
import math

import numpy as np
import pytest
from bridges.bench import Surroundings
from bridges.stand_ins.captain_model import IDLE, KEEP_POSITION, SECTION, CaptainModel
from msgspec.structs import replace

from seahelm.bridges.captain import Captain
from seahelm.bridges.interface import NavEvent
from seahelm.bridges.relay import Relay
from seahelm.core.chart import Chart
from seahelm.formats.policy import SHIPPED
from seahelm.formats.profiles import read_profile
from seahelm.guidance.settings import TrackSettings
from seahelm.runtime.assembly import assemble
from seahelm.sim.target_world import TargetWorld

STEP_S, STATUS_STEPS = 0.25, 8
RAMP_M, SLOWEST_MPS, LOOKAHEAD_M = 5.0, 0.2, 6.0
LAG_S, TURN_RADPS = 2.0, 0.25


class Sparus(CaptainModel):
    """A new manoeuvre gives no thrust for its first step."""

    def __init__(self, sea):
        super().__init__()
        self.sea, self.hull, self.surge_mps = sea, sea.vehicle, 0.0
        self.navigated_s = self.started_s = self.ends_s = 0.0
        self.allowed_m = 0.0  # how far the sections would have let it go, but for its turns

    def call(self, service, **request):
        if service.startswith("enable") and self.sea.now_s - self.navigated_s > 5:
            return "navigation too old"
        if refusal := super().call(service, **request):
            return refusal
        self.started_s, self.ends_s = self.sea.now_s, self.sea.now_s + 3600
        if request:
            self.start_m, self.end_m = (
                complex(self.hull.frame.to_point(request[f"{end}_x"], request[f"{end}_y"]))
                for end in ("initial", "final")
            )
            run_s = (
                math.sqrt(2) * abs(self.end_m - self.hull.position_m) / request["surge_velocity"]
            )
            self.ends_s = self.sea.now_s + min(request["timeout"], 2 * run_s + 30)
        return None

    def step(self):
        hull, now_s, wanted_mps = self.hull, self.sea.now_s, 0.0
        if now_s - self.navigated_s > 2 or now_s > self.ends_s:
            self.state = IDLE
        if self.state == SECTION and now_s > self.started_s:
            wanted_mps, off_rad = self._follow_section(hull.position_m)
            hull.yaw_rad += min(max(off_rad, -TURN_RADPS * STEP_S), TURN_RADPS * STEP_S)
        self.surge_mps += (wanted_mps - self.surge_mps) * STEP_S / LAG_S
        drift_mps = hull.current_mps * (self.state != KEEP_POSITION)
        hull.position_m += (cmath.rect(self.surge_mps, hull.yaw_rad) + drift_mps) * STEP_S
        self.sea.advance(now_s + STEP_S)

    def _follow_section(self, here_m):
        line_m, to_go_m = self.end_m - self.start_m, abs(self.end_m - here_m)
        on_line_m = (here_m - self.start_m) * abs(line_m) / line_m
        aim_m = self.end_m
        if to_go_m > LOOKAHEAD_M and on_line_m.real < abs(line_m):
            ahead_m = math.sqrt(max(LOOKAHEAD_M**2 - on_line_m.imag**2, 0))
            aim_m = self.start_m + (on_line_m.real + ahead_m) * line_m / abs(line_m)
        off_rad = math.remainder(cmath.phase(aim_m - here_m) - self.hull.yaw_rad, math.tau)
        from_an_end_m = min(to_go_m, abs(here_m - self.start_m))
        cruise_mps = self.section["surge_velocity"]
        surge_mps = np.interp(from_an_end_m, [0, RAMP_M], [SLOWEST_MPS, cruise_mps])
        self.allowed_m += surge_mps * STEP_S
        if to_go_m < self.section["tolerance_xy"]:
            self.state = IDLE
        return surge_mps * np.interp(abs(off_rad), [0.3, 1.3], [1, 0]), off_rad


class Mission(Surroundings):
    def __init__(self, **stated):
        settings = replace(TrackSettings(**read_profile("sparus2")), target_depth=6.0, **stated)
        super().__init__(assemble(settings, Chart(), SHIPPED))
        self.sea = TargetWorld(settings, Chart(), 0.0)
        self.sparus, self.steps = Sparus(self.sea), 0
        self.captain = Captain(self.sparus.call, settings.speed, None, self.clock)
        self.relay = Relay(self, self.captain, self, 5.0, self.clock)
        self.sail(2)
        assert self.relay.enable(True) == (True, "steering")

    def sail(self, seconds, navigating=True):
        for _ in range(round(seconds / STEP_S)):
            self.sparus.step()
            self.now_s, told = self.sea.now_s, len(self.replies)
            self.steps += 1
            if self.steps % STATUS_STEPS == 1:
                self.captain.hear_status(self.sparus.state)
            if navigating:
                self.sparus.navigated_s, fix = self.now_s, self.sea.vehicle.fix(self.now_s)
                here = NavEvent(self.now_s, fix.lat, fix.lon, fix.heading)
                self.captain.hear_navigation(here)
                self.relay.take_fix(here)
            if any(reply["ping"] for reply in self.replies[told:]):
                self.relay.take_range(self.now_s, "1", self.sea.range_m() or math.inf)
            self.relay.watch()

    def error_m(self):
        (estimate,), hull = self.replies[-1]["targets"], self.sea.vehicle
        return abs(
            hull.offset_m(estimate["lat"], estimate["lon"]) - hull.offset_m(*self.sea.truth())
        )


def test_at_1_mps_sections_do_not_slow_it_and_it_keeps_a_target_that_makes_half_of_that():
    mission = Mission(speed=1.0, target_speed=0.5 / 0.75)
    mission.sail(600)
    assert mission.sparus.allowed_m > 0.9 * 600
    assert abs(mission.sea.vehicle.offset_m(*mission.sea.truth())) < 50
    assert mission.error_m() < 5
    assert mission.warnings == []


@pytest.mark.parametrize("gap_s", [1.75, 3, 4, 20])
@pytest.mark.parametrize("before_s", [30, 31.25])
def test_it_steers_again_after_a_gap_in_navigation(gap_s, before_s):
    mission = Mission(target_speed=0.0)
    mission.sail(before_s)
    mission.sail(gap_s, navigating=False)
    mission.sail(10)
    assert mission.sparus.state == SECTION
    assert mission.warnings == ["navigation is lost"] * (gap_s > 5)


def test_a_cancel_by_the_operator_well_after_a_gap_is_still_a_takeover():
    mission = Mission(target_speed=0.0)
    mission.sail(30)
    mission.sail(3, navigating=False)
    mission.sail(3)
    mission.sparus.state = IDLE
    mission.sail(20)
    assert mission.sparus.state == IDLE
    assert "not steering" in mission.warnings[0]
