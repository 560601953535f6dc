import numpy as np
import pytest
from scipy.optimize import linear_sum_assignment

from seahelm.pilots.fleet.assignment import assigned_shares


def costs_of(vehicles, targets):
    return abs(np.subtract.outer(vehicles, targets)) ** 2


@pytest.mark.parametrize(("vehicles", "targets"), [(3, 3), (5, 5), (6, 3)])
def test_it_is_nearly_the_optimal_assignment(vehicles, targets):
    random = np.random.default_rng(vehicles)
    for _ in range(20):
        places = random.normal(size=2 * (vehicles + targets)).view(complex)
        costs = costs_of(places[:vehicles], places[vehicles:])
        shares = assigned_shares(costs, np.ones(vehicles), np.ones(targets))
        assert shares.sum(axis=0) == pytest.approx(1)
        assert shares.sum(axis=1).max() < 1.5
        assert (shares * costs).sum() < costs[linear_sum_assignment(costs)].sum() + 0.3


def test_the_second_of_two_on_one_target_is_sent_to_one_that_is_nobodys():
    shares = assigned_shares(costs_of([0, 0.4, 2], [0, 1.6, 2.6]), np.ones(3), np.ones(3))
    assert shares.argmax(axis=1).tolist() == [0, 1, 2]


def test_a_silent_vehicles_target_goes_to_the_one_that_is_left():
    shares = assigned_shares(costs_of([0, 3], [0, 3]), np.array([1.0, 0.0]), np.ones(2))
    assert shares[0] == pytest.approx([1, 1])
