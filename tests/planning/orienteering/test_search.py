"""The solver against exhaustive search, and against problems whose answer is plain."""

from itertools import pairwise, permutations, product
from math import inf

import numpy as np
import pytest

from seahelm.planning.orienteering import Effort, Tour, effort, search, solve
from seahelm.planning.orienteering import subproblem as parts

QUICK = Effort(iterations=300)


def straight(points, limit_s, start=0j, end=0j, pickup_s=0.0, room_kg=inf):
    points = np.asarray(points, complex)
    between_s = abs(points[:, None] - points) + pickup_s
    outward_s = abs(points - start) + pickup_s
    return Tour(outward_s, between_s, abs(points - end), abs(end - start), limit_s, room_kg)


def scatter(rng, count):
    return rng.uniform(-1, 1, count) + 1j * rng.uniform(-1, 1, count)


def sail(tour, route, mass_kg):
    """How long the route takes, or None if it breaks a rule."""
    if not route:
        return tour.direct_s
    legs_s = [tour.outward_s[route[0]], *(tour.between_s[leg] for leg in pairwise(route))]
    clock_s = load_kg = 0.0
    for piece, leg_s in zip(route, legs_s, strict=True):
        clock_s += leg_s
        load_kg += mass_kg[piece]
        if tour.latest_s is not None and clock_s > tour.latest_s[piece]:
            return None
    clock_s += tour.homeward_s[route[-1]]
    return clock_s if clock_s <= tour.limit_s and load_kg <= tour.room_kg else None


def score(tours, routes, value, mass_kg):
    """The value and the time of routes, which must be feasible."""
    pieces = [piece for route in routes for piece in route]
    times_s = [sail(tour, route, mass_kg) for tour, route in zip(tours, routes, strict=True)]
    assert len(set(pieces)) == len(pieces)
    assert None not in times_s
    return value[pieces].sum(), sum(times_s)


def exhaustive(tours, value, mass_kg):
    pieces = range(len(value))
    quickest = [{} for _ in tours]
    for tour, times_s in zip(tours, quickest, strict=True):
        for route in (each for n in range(len(value) + 1) for each in permutations(pieces, n)):
            if (time_s := sail(tour, route, mass_kg)) is not None:
                times_s[frozenset(route)] = min(time_s, times_s.get(frozenset(route), inf))
    most, saved_s = max(
        (value[sorted(set().union(*sets))].sum(), -sum(map(dict.get, quickest, sets)))
        for sets in product(*quickest)
        if sum(map(len, sets)) == len(set().union(*sets))
    )
    return most, -saved_s


def awkward(rng, count, boats, limits_s):
    """Uneven and blocked legs, bins, deadlines, and tours that differ in all of them."""
    points = scatter(rng, count)
    tours = []
    for _ in range(boats):
        tour = straight(points, rng.uniform(*limits_s), *scatter(rng, 2) / 2)
        between_s = tour.between_s * rng.uniform(0.7, 1.3, (count, count))
        between_s[rng.random((count, count)) < 0.1] = inf
        tour.outward_s[rng.random(count) < 0.1] = inf
        tour.homeward_s[rng.random(count) < 0.1] = inf
        latest_s = np.where(rng.random(count) < 0.5, rng.uniform(-0.1, 1, count) * limits_s[1], inf)
        tours.append(
            tour._replace(
                between_s=tours[0].between_s if tours and rng.random() < 0.5 else between_s,
                room_kg=rng.choice([inf, count / 5]),
                latest_s=latest_s if rng.random() < 0.5 else None,
            )
        )
    return tours, rng.integers(1, 9, count).astype(float), rng.random(count)


@pytest.fixture(params=["exact", "annealed", "in parts"])
def method(request, monkeypatch):
    """Sends even a small problem down each of the three paths."""
    if request.param != "exact":
        monkeypatch.setattr(search, "FEW_PIECES", 0)
    if request.param == "in parts":
        monkeypatch.setattr(search, "MANY_PIECES", 0)


@pytest.mark.parametrize("seed", range(30))
def test_small_problems_are_solved_exactly(seed):
    tours, value, mass_kg = awkward(np.random.default_rng(seed), 6, 1 + seed % 3, (2, 5))
    routes = solve(tours, value, mass_kg, Effort(), seed)
    assert score(tours, routes, value, mass_kg) == pytest.approx(exhaustive(tours, value, mass_kg))


def test_annealing_finds_what_the_exact_method_does(monkeypatch):
    problems = [awkward(np.random.default_rng(seed), 10, 2, (2, 5)) for seed in range(30)]

    def hauls():
        return np.array([score(t, solve(t, v, m, Effort(), 0), v, m)[0] for t, v, m in problems])

    most = hauls()
    monkeypatch.setattr(search, "FEW_PIECES", 0)
    found = hauls()
    assert (found <= most).all()
    assert (found == most).mean() >= 0.9


@pytest.mark.parametrize(("second", "unit"), [(1e-3, 1e-200), (1e6, 1e200), (1, 0.1)])
@pytest.mark.usefixtures("method")
def test_the_scales_of_time_and_value_do_not_matter(second, unit):
    rng = np.random.default_rng(0)
    tours = [straight(scatter(rng, 7) * second, 3.5 * second)]
    value, mass_kg = rng.lognormal(size=7) * unit, np.ones(7)
    found = score(tours, solve(tours, value, mass_kg, QUICK, 0), value, mass_kg)
    assert found == pytest.approx(exhaustive(tours, value, mass_kg), rel=1e-9, abs=0)


@pytest.mark.usefixtures("method")
def test_a_trifle_is_collected_if_there_is_time_but_a_worthless_piece_is_not():
    tour = straight([1, 1j, -1], limit_s=100)
    (route,) = solve([tour], np.array([1e9, 1e-9, 0]), np.ones(3), QUICK, 0)
    assert sorted(route) == [0, 1]


@pytest.mark.parametrize("rule", ["limit_s", "room_kg", "latest_s"])
@pytest.mark.usefixtures("method")
def test_a_limit_may_be_met_exactly_but_not_passed_by_a_hair(rule):
    tour, mass_kg = straight([0.1, 0.1 + 0.7j], inf), np.array([0.1, 0.2])
    tour.between_s[1, 0] = inf
    exact = {
        "limit_s": sail(tour, [0, 1], mass_kg),
        "room_kg": 0.1 + 0.2,
        "latest_s": np.array([inf, tour.outward_s[0] + tour.between_s[0, 1]]),
    }[rule]
    for bound, expected in (exact, [0, 1]), (np.nextafter(exact, 0), [1]):
        tours = [tour._replace(**{rule: bound})]
        assert solve(tours, np.array([1.0, 2]), mass_kg, QUICK, 0) == [expected]


@pytest.mark.parametrize(
    ("points", "limit_s", "expected"),
    [([], 9, []), ([1], 9, [0]), ([0], 0, [0]), ([1], inf, [0]), ([5, 6], 9, []), ([1], -1, [])],
)
@pytest.mark.usefixtures("method")
def test_next_to_nothing_to_do(points, limit_s, expected):
    ones = np.ones(len(points))
    assert solve([straight(points, limit_s)], ones, ones, Effort(), 0) == [expected]


@pytest.mark.usefixtures("method")
def test_a_boat_that_cannot_get_home_leaves_the_work_to_another():
    lost = straight([1, 2], limit_s=-5, start=9)._replace(direct_s=inf, room_kg=-1)
    routes = solve([lost, straight([1, 2], 9, end=3)], np.ones(2), np.ones(2), QUICK, 0)
    assert routes == [[], [0, 1]]


@pytest.mark.usefixtures("method")
def test_a_piece_goes_to_the_boat_that_passes_it_anyway():
    points = [1 + 0.1j, 2 + 0.1j]
    tours = [straight(points, 99), straight(points, 99, start=50)]
    assert solve(tours, np.ones(2), np.ones(2), QUICK, 0, [[0, 1], []]) == [[], [1, 0]]


def test_a_far_patch_that_pays_only_as_a_whole_is_chosen():
    rng = np.random.default_rng(0)
    points = np.append(1000 + 100 * scatter(rng, 40), -5000 + 100 * scatter(rng, 60))
    value = np.repeat([1.2, 1.0], [40, 60])
    tour = straight(points, 12_000, pickup_s=10)
    (route,) = solve([tour], value, np.ones(100), QUICK, 0, [list(range(40))])
    assert sorted(route) == list(range(40, 100))


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("iterations", [0, 40])
def test_any_warm_start_comes_back_feasible(seed, iterations):
    rng = np.random.default_rng(seed)
    tours, value, mass_kg = awkward(rng, 40, 3, (2, 8))
    start = rng.integers(40, size=(3, 20)).tolist()
    routes = solve(tours, value, mass_kg, Effort(iterations=iterations), seed, start)
    assert score(tours, routes, value, mass_kg)[0] > 0


def test_a_seed_repeats_its_answer_and_a_warm_start_never_loses_it():
    tours, value, mass_kg = awkward(np.random.default_rng(0), 60, 2, (4, 6))
    routes = solve(tours, value, mass_kg, QUICK, 1)
    assert solve(tours, value, mass_kg, QUICK, 1) == routes
    again = solve(tours, value, mass_kg, Effort(iterations=20), 2, routes)
    assert score(tours, again, value, mass_kg)[0] >= score(tours, routes, value, mass_kg)[0]


@pytest.mark.parametrize("seed", range(4))
def test_a_large_problem_improves_part_by_part(seed, monkeypatch):
    monkeypatch.setattr(search, "MANY_PIECES", 20)
    monkeypatch.setattr(parts, "SEGMENT", 8)
    tours, value, mass_kg = awkward(np.random.default_rng(seed), 80, 3, (4, 6))
    rough = solve(tours, value, mass_kg, Effort(iterations=0), 0)
    routes = solve(tours, value, mass_kg, QUICK, 0, rough)
    assert score(tours, routes, value, mass_kg)[0] > score(tours, rough, value, mass_kg)[0]


@pytest.mark.parametrize("large", [20, 500])
def test_the_search_ends_by_itself_once_everything_is_collected(large, monkeypatch):
    monkeypatch.setattr(search, "MANY_PIECES", large)
    ring = np.exp(2j * np.pi * np.random.default_rng(0).permutation(60) / 60)
    tours, ones = [straight(np.append(ring, 99), 50, start=1, end=1)], np.ones(61)
    found = score(tours, solve(tours, ones, ones, Effort(), 0), ones, ones)
    assert found == pytest.approx((60, 120 * np.sin(np.pi / 60)))


def test_the_search_stops_when_its_seconds_are_up(monkeypatch):
    clock = iter(range(1000))
    monkeypatch.setattr(effort, "perf_counter", lambda: next(clock))
    tours, value, mass_kg = awkward(np.random.default_rng(0), 60, 2, (4, 6))
    solve(tours, value, mass_kg, Effort(seconds=30), 0)
    assert 30 < next(clock) < 40
