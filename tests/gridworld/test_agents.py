"""The solver, the scores and the agents, against answers found in other ways."""

from functools import cache
from itertools import combinations, product

import numpy as np
import pytest
from msgspec.structs import replace

from seahelm.gridworld.board import Board
from seahelm.gridworld.board_files import read_boards
from seahelm.gridworld.nearest import Nearest, random_agent
from seahelm.gridworld.policy_file import SHIPPED, read_grid_policy
from seahelm.gridworld.scenario import SCENARIOS, GridScenario
from seahelm.gridworld.scoring import expected, optimum, sampled, score
from seahelm.gridworld.table import TableLayout
from seahelm.gridworld.task import begin

ANYWHERE = {"start": "random", "end": "random"}
SMALL = GridScenario(
    width=(2, 4),
    height=(2, 3),
    pieces=(1, 3),
    creatures=(0, 2),
    move_prob=(0.5, 1),
    battery=(3, 14),
    calm_share=0.3,
    stranding_penalty=4,
    **ANYWHERE,
).boards(25, seed=0)


def by_recursion(board, choose):
    """The expected scaled reward, from the rules written out again."""

    @cache
    def value(cell, trash, battery):
        if cell == board.end:
            return 0
        if not battery:
            return -board.stranding_penalty

        def land(on, otherwise):
            reward = (10 if on in trash else otherwise) - 10 * (on in board.creatures)
            return reward + value(on, trash - {on}, battery - 1)

        x, y = cell
        worths = [
            land((i, j), -0.1) if 0 <= i < board.width and 0 <= j < board.height else land(cell, -5)
            for i, j in ((x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1))
        ]
        return board.move_prob * choose(worths) + (1 - board.move_prob) * land(cell, -0.1)

    return value(board.start, frozenset(board.trash), board.battery) / len(board.trash)


@pytest.fixture(scope="module")
def network():
    return read_grid_policy(SHIPPED)


def test_the_solver_agrees_with_recursion():
    assert optimum(SMALL).mean == pytest.approx([by_recursion(each, max) for each in SMALL])


def test_a_random_walks_expectation_agrees_with_recursion_and_with_sampling():
    exact, played = score(random_agent, SMALL, 1, 0), sampled(random_agent, SMALL, 1500, 0)
    assert exact.mean == pytest.approx([by_recursion(each, np.mean) for each in SMALL])
    exact, played = exact.summary(), played.summary()
    assert played["mean"] == pytest.approx(exact["mean"], abs=3 * played["error"])
    assert played["sd"] == pytest.approx(exact["sd"], rel=0.02)
    assert played["returned"] == pytest.approx(exact["returned"], abs=0.01)


@pytest.mark.parametrize(("case", "best", "random"), [("a", 9.6611, -11.02), ("b", 9.5612, -8.89)])
def test_the_papers_boards(shared_data, network, case, best, random):
    boards = read_boards(shared_data / "boards" / f"case_{case}.json")
    assert optimum(boards).mean.mean() == pytest.approx(best, abs=5e-5)
    assert score(random_agent, boards, 1, 0).mean.mean() == pytest.approx(random, abs=5e-3)
    learned = sampled(network, boards, 10, 0).summary()
    assert learned["mean"] > best - 0.1
    assert learned["returned"] >= 0.995


def test_nearest_first_goes_round_the_end_cell_and_round_creatures():
    board = Board(width=7, height=5, start=(0, 2), end=(1, 2), trash=((6, 2),))
    assert expected(Nearest(), board).mean == pytest.approx(10 - 0.1 * (7 + 5))
    wall = replace(board, creatures=((4, 1), (4, 2), (4, 3)))
    assert expected(Nearest(), wall).mean == pytest.approx(optimum([wall]).mean[0])


def test_agents_leave_what_they_cannot_reach(network):
    corridor = Board(width=9, height=1, start=(2, 0), end=(4, 0), trash=((0, 0), (6, 0)))
    short = Board(width=9, height=9, start=(1, 0), end=(0, 0), trash=((2, 0), (8, 8)), battery=20)
    for agent in (Nearest(), network):
        scores = score(agent, [corridor, short], 1, 0)
        assert scores.returned == pytest.approx(1)
        assert scores.mean == pytest.approx([9.5 / 2, 9.8 / 2], abs=0.45)


@pytest.mark.parametrize("side", [5, 9])
def test_the_shipped_network_is_near_the_optimum(network, side):
    spans = {"width": (side, side), "height": (side - 1, side + 1), "pieces": (1, 5)}
    boards = GridScenario(**spans, **ANYWHERE).boards(30, seed=5)
    learned = sampled(network, boards, 1, 0)
    assert learned.returned.all()
    assert learned.mean.mean() > optimum(boards).mean.mean() - 0.1


def test_the_shipped_network_copes_with_more_than_it_was_trained_on(network):
    spans = {"width": (24, 24), "height": (24, 24), "pieces": (30, 30), "battery": (600, 600)}
    scores = sampled(network, GridScenario(**spans, **ANYWHERE).boards(8, seed=0), 1, 0)
    assert scores.returned.all()
    assert scores.mean.mean() > 9


def test_the_shipped_network_beats_nearest_first_in_a_rough_sea(network):
    boards = SCENARIOS["rough"].boards(1500, seed=11)
    assert sampled(network, boards, 1, 0).lead_over(sampled(Nearest(), boards, 1, 0))["low"] > 0


def test_the_network_sees_a_transposed_board_alike(network):
    episodes = begin(SCENARIOS["varied"].boards(40, seed=2))
    # Where the end is dead ahead or astern, either side may be the positive one.
    episodes = episodes.select((episodes.robot != episodes.end).all(axis=0))
    places = ("size", "start", "end", "robot", "trash", "creatures")
    turned = episodes._replace(**{name: getattr(episodes, name)[::-1] for name in places})
    gain, turned_gain = (network.network.estimate(each).gain for each in (episodes, turned))
    assert turned_gain[[2, 3, 0, 1]] == pytest.approx(gain)


def test_a_table_has_one_row_for_each_state_and_no_more():
    layout = TableLayout(4, 2, start=(2, 1), end=(1, 0), pieces=3, creatures=1)
    cells = sorted(set(product(range(4), range(2))) - {layout.start, layout.end})
    states = [
        (robot, trash, creatures)
        for robot in (layout.start, *cells)
        for size in range(4)
        for trash in combinations([cell for cell in reversed(cells) if cell != robot], size)
        for creatures in ((), *zip(cells))
    ]
    robots, trash, creatures = zip(*states, strict=True)
    blank = begin([Board(width=4, height=2, start=(2, 1), end=(1, 0), trash=((0, 0),))])
    episodes = blank._replace(
        robot=np.array(robots).T,
        # A repeated piece pads the list, as two that have drifted together count as one.
        trash=np.array([(each * 3)[:3] or [(0, 0)] * 3 for each in trash]).T,
        afloat=np.array([[bool(each)] * 3 for each in trash]).T,
        creatures=np.array([each or [(0, 0)] for each in creatures]).T,
        present=np.array([[bool(each)] for each in creatures]).T,
    )
    assert sorted(layout.row(episodes)) == list(range(layout.rows))
