"""A profile and an attitude that the operator gives are taken out of each range."""

import math

import pytest
from msgspec.structs import replace
from scipy.integrate import quad
from scipy.optimize import brentq
from scripted_sea import EPOCH_S, Boat

import seahelm
from seahelm.core.messages import Range

TARGET, DEPTH_M = 150 + 90j, 80.0


def speed_mps(depth_m):
    return 1540 - 0.75 * depth_m


def bent_range_m(slant_m):
    """By Snell's law, from the surface to the target."""

    def over_depth(term, slowness):
        return quad(lambda z: term(z) / math.sqrt(speed_mps(z) ** -2 - slowness**2), 0, DEPTH_M)[0]

    level_m = math.sqrt(max(slant_m**2 - DEPTH_M**2, 1.0))
    slowness = brentq(lambda p: over_depth(lambda _: p, p) - level_m, 0, 0.99999 / 1540)
    return 1500 * over_depth(lambda z: speed_mps(z) ** -2, slowness)


def test_a_profile_straightens_the_ranges():
    speeds = tuple((depth_m, speed_mps(depth_m)) for depth_m in (0.0, 100.0))
    boat = Boat(target_depth=DEPTH_M, range_noise=0.05, sound_speeds=speeds)
    boat.spoil = bent_range_m
    estimate = boat.sail(110, TARGET, DEPTH_M).targets[0]
    assert estimate.depth == pytest.approx(DEPTH_M, abs=0.1)
    assert not boat.warned()
    assert estimate.sound_speed == pytest.approx(speed_mps(DEPTH_M / 2), abs=1.5)


def test_the_simulator_sails_through_the_profile_that_the_journal_keeps(tmp_path, run_seahelm):
    (cast := tmp_path / "cast.csv").write_text("Depth (m);Sound speed (m/s)\n0;1540\n100;1465\n")
    flags = {"target_depth": 80, "target_speed": 0, "lever_forward": 8, "turnaround": 0.1}
    seahelm.track(sound_profile=cast, pings=60, out=tmp_path / "run", **flags)
    cast.unlink()
    assert run_seahelm("replay", tmp_path / "run") == 0
    assert seahelm.locate(tmp_path / "run")[0].depth == pytest.approx(80, abs=8)


def test_the_lever_arm_pitches_and_rolls():
    boat = Boat(lever_down=10.0)
    boat.tell(replace(boat.fix(), pitch=0.0, roll=30.0))
    sounding = boat.tell(Range(EPOCH_S, "1", 90.0)).sounding
    # Heading north and heeled to starboard, the keel swings west.
    assert (boat.local(sounding), sounding.depth) == pytest.approx((-5, 8.66), abs=0.01)
