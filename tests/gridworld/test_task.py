"""The rules and the random boards."""

import numpy as np
import pytest

from seahelm.gridworld.board import Board
from seahelm.gridworld.scenario import SCENARIOS, GridScenario
from seahelm.gridworld.task import ACTIONS, Observation, begin, step
from seahelm.gridworld.visits import VisitHistory

PLAIN = {"width": 4, "height": 3, "start": (1, 0), "end": (0, 0), "trash": ((2, 0),)}


def walk(ways, draws=None, **fields):
    episodes, effects = begin([Board(**PLAIN | fields)]), []
    for number, way in enumerate(ways.split()):
        luck = np.array(draws[number] if draws else [0.0])[:, None]
        episodes, effect = step(episodes, np.array([ACTIONS.index(way)]), luck)
        effects.append(type(effect)(*(field.item() for field in effect)))
    return episodes.select(0), effects


def test_the_papers_rewards_and_five_observations():
    _, effects = walk("up right down up left left")
    assert [each.reward for each in effects] == [-5, 10, -0.1, -0.1, -0.1, -0.1]
    seen = [Observation(each.observation).name for each in effects]
    assert seen == ["WALL", "TRASH", "WATER", "WATER", "START", "END"]
    assert [each.home for each in effects] == [False] * 5 + [True]


def test_a_failed_move_stays_put_and_costs_a_step_even_at_a_wall():
    after, effects = walk("up right right", [[0.8], [0.9], [0.7]], move_prob=0.75)
    assert [each.reward for each in effects] == [-0.1, -0.1, 10]
    assert after.robot.tolist() == [2, 0]


def test_a_flat_battery_strands_it_unless_the_last_step_is_home():
    _, (_, last) = walk("down down", battery=2, stranding_penalty=7)
    assert (last.stranded, last.reward) == (True, -7.1)
    _, (_, last) = walk("up left", battery=2, stranding_penalty=7)
    assert (last.stranded, last.home, last.reward) == (False, True, -0.1)


def test_it_collides_with_a_creature_that_it_meets_or_that_meets_it():
    assert walk("down", creatures=((1, 1),))[1][0].reward == -10.1
    moving = {"creatures": ((2, 1),), "creature_drift": 1.0, "collision_penalty": 3}
    leftwards, rightwards = [[0, 1, 0.1]], [[0, 1, 0.3]]
    assert walk("down", leftwards, **moving)[1][0].reward == -3.1
    assert walk("down", rightwards, **moving)[1][0].reward == -0.1


def test_pieces_that_drift_to_it_are_collected_and_each_pays():
    after, (effect,) = walk("down", [[0, 0.1, 0.6]], trash=((2, 1), (1, 2)), trash_drift=1.0)
    assert effect.reward == 20
    assert not after.afloat.any()


def test_drift_goes_each_way_alike_and_avoids_the_edge_the_start_and_the_end():
    board = Board(**PLAIN | {"trash": ((2, 1), (0, 1), (2, 0)), "trash_drift": 0.4})
    episodes = begin([board]).select(np.zeros(20_000, int))
    draws = np.random.default_rng(0).random(episodes.draws)
    after, _ = step(episodes, np.full(20_000, 2), draws)
    _, counts = np.unique(after.trash[:, 0], axis=1, return_counts=True)
    assert counts / 20_000 == pytest.approx([0.1, 0.1, 0.6, 0.1, 0.1], abs=0.01)
    assert set(map(tuple, after.trash[:, 1].T)) == {(0, 1), (1, 1), (0, 2)}
    assert set(map(tuple, after.trash[:, 2].T)) == {(2, 0), (3, 0), (2, 1)}


def test_the_wake_counts_moves_that_succeeded_since_the_last_pick_up():
    episodes, history, visits = begin([Board(**PLAIN, move_prob=0.5)]), VisitHistory.blank(1), []
    for way, luck in (("down", 0), ("up", 0.9), ("up", 0), ("down", 0), ("up", 0), ("right", 0)):
        episodes, effect = step(episodes, np.array([ACTIONS.index(way)]), np.array([[luck]]))
        history = history.after(episodes, effect)
        visits.append(history.visits(episodes).ravel().tolist())
    assert visits[-2:] == [[0, 0, 0, 2], [0, 0, 0, 0]]


def test_case_b_has_one_to_six_pieces_spread_evenly_over_the_open_cells():
    boards = SCENARIOS["b"].boards(6000, seed=0)
    assert np.bincount([len(each.trash) for each in boards])[1:] == pytest.approx([1000] * 6, 0.1)
    cells, counts = np.unique(
        [c for each in boards for c in each.trash], axis=0, return_counts=True
    )
    assert len(cells) == 23
    assert counts == pytest.approx(counts.mean(), rel=0.12)
    quartiles = np.percentile([each.move_prob for each in boards], [0, 50, 100])
    assert quartiles == pytest.approx([0.5, 0.75, 1], abs=0.01)


@pytest.mark.parametrize("start", [(2, 1), "random"])
@pytest.mark.parametrize("end", [(0, 1), "random"])
def test_even_crowded_boards_are_dealt_whole(start, end):
    """`Board` refuses things that overlap or lie off the board."""
    spans = {"width": (3, 4), "height": (2, 3), "pieces": (1, 9), "creatures": (1, 4)}
    boards = GridScenario(start=start, end=end, battery=(2, 4), **spans).boards(300, seed=1)
    assert min(len(each.creatures) for each in boards) == 1
    for name, cell in (("start", start), ("end", end)):
        cells = {getattr(each, name) for each in boards}
        assert len(cells) > 9 if cell == "random" else cells == {cell}


def test_asking_for_more_boards_keeps_the_first():
    assert SCENARIOS["varied"].boards(9, seed=3)[:4] == SCENARIOS["varied"].boards(4, seed=3)
