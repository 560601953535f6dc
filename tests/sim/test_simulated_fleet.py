"""Whole fleets in closed loop, crowded into one patch behind an island."""

from itertools import combinations

import numpy as np
import pytest
from fleet_missions import box, context, pieces_at, sail

from seahelm.core.chart import Chart
from seahelm.core.messages import Reply, Waypoint
from seahelm.models.sea import Sea, Uniform
from seahelm.sim.debris_world import Eddies, ModelErrors
from seahelm.sim.simulated_fleet import SimulatedFleet

CHART = Chart(land=[box(-500 - 900j, -40 + 900j), box(150 - 60j, 220 + 60j)])


@pytest.mark.parametrize(("seed", "pilot"), [(0, "planner"), (1, "greedy"), (2, "sweep")])
def test_boats_neither_meet_nor_chase_one_piece_and_all_come_home(seed, pilot):
    random = np.random.default_rng(seed)
    pieces = pieces_at(*400 + random.normal(0, 60, 32).view(complex), mass_kg=1.0)
    sea = Sea(Uniform(1j * random.uniform(-0.1, 0.1)))
    stated = {"boats": 4, "endurance": 2_000.0, "capacity": 3.0, "sight": 50.0}
    mission = context(pieces, CHART, sea, pilot=pilot, seed=seed, **stated)
    link, apart_m = SimulatedFleet(mission), []

    def watch(state, _):
        wanted = [piece for boat in state.mission.boats for trip in boat.trips for piece in trip]
        assert len(wanted) == len(set(wanted))
        for one, other in combinations(link.boats.values(), 2):
            apart_m.append(abs(one.position_m - other.position_m))

    state, tally = sail(mission, link, watch), link.tally
    assert not tally.stranded | tally.aground
    assert 8 < tally.closest_m <= min(apart_m)
    assert max(abs(boat.position_m) for boat in link.boats.values()) < 120
    assert 10 <= tally.pieces == np.sum(state.mission.tracks.fate == "collected") <= 12


def test_the_planner_takes_up_a_piece_that_nobody_listed():
    mission = context(pieces_at(*200 + 15j * np.arange(4)), sight=150.0)
    link = SimulatedFleet(mission, ModelErrors(unlisted=0.5, failed_pickups=0.0))
    sail(mission, link)
    assert link.tally.pieces == 6


def test_it_declines_a_current_that_is_too_strong():
    mission = context(pieces_at(300, -300), sea=Sea(Uniform(0.95j)))
    link = SimulatedFleet(mission)
    state = sail(mission, link)
    assert "too strong for a safe return" in state.fleet.vehicles[0].reply.reason
    assert link.boats["1"].position_m == 0


def test_the_tally_sees_a_boat_that_is_steered_ashore_and_run_flat():
    mission = context(pieces_at(400), CHART, endurance=400.0)
    link = SimulatedFleet(mission)
    beyond = Waypoint(*map(float, mission.frame.from_point(np.complex128(2_000))))
    for _ in link.events():
        link.send(Reply("sailing", [], beyond, [], boat="1"))
    assert link.tally.aground == link.tally.stranded == {"1"}


def test_the_forecast_is_as_far_off_as_stated():
    random = np.random.default_rng(0)
    errors_mps = [Eddies(0.05, random).at(np.complex128(3_000), 900.0) for _ in range(1_000)]
    assert np.sqrt(np.mean(np.abs(errors_mps) ** 2)) == pytest.approx(0.05, rel=0.05)
