import numpy as np
from fleet_missions import box, context, pieces_at
from msgspec.structs import replace

from seahelm.core.chart import Chart
from seahelm.models.sea import Sea, Uniform
from seahelm.planning.baselines import Greedy, Sweep, greedy, next_calls


def test_greedy_takes_value_for_distance():
    near, far = pieces_at(100, -500)
    for value, first in (4.0, 0), (6.0, 1):
        problem = context([near, replace(far, value=value)], pickup_time=0.0).problem
        assert next_calls(problem, greedy)[0][0] == first


def test_with_more_legs_greedy_passes_a_lone_piece_for_a_cluster():
    problem = context(pieces_at(400, -500, -510, -520), pickup_time=0.0).problem
    assert next_calls(problem, Greedy(legs=1)) == [[0]]
    assert next_calls(problem, Greedy(legs=3)) == [[1]]


def test_greedy_counts_the_way_round_land_and_the_current_home():
    chart = Chart(land=[box(100 - 600j, 150 + 600j)])
    assert next_calls(context(pieces_at(300, -500), chart).problem, Greedy(calls_ahead=2)) == [
        [1, 0]
    ]
    pieces, limits = pieces_at(400), {"endurance": 1_000.0, "reserve": 0.0}
    assert next_calls(context(pieces, **limits).problem, greedy) == [[0]]
    assert next_calls(context(pieces, sea=Sea(Uniform(0.5)), **limits).problem, greedy) == [[]]


def test_a_sweep_mows_lane_by_lane_and_boats_take_a_patch_each():
    lattice_m = (110 * np.arange(3)[:, None] + 110j * np.arange(3)).ravel()
    points_m = np.concatenate([1_000 + lattice_m, -3_000 + lattice_m])
    calls = next_calls(
        context(pieces_at(*points_m), boats=2).problem, Sweep(patch_gap_m=300, lane_m=100)
    )
    assert sorted(map(sorted, calls)) == [list(range(9)), list(range(9, 18))]
    for order in calls:
        assert np.allclose(np.abs(np.diff(points_m[order])), 110)


def test_a_sweep_leaves_to_other_boats_what_its_bin_cannot_hold():
    pieces = pieces_at(*500 + 20j * np.arange(6), mass_kg=1.0)
    calls = next_calls(context(pieces, boats=2, capacity=3.0).problem, Sweep())
    assert [len(each) for each in calls] == [3, 3]
