"""An agent's scaled reward: an episode's undiscounted total over the board's number of pieces."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array, Scalar
from seahelm.gridworld.board import Board
from seahelm.gridworld.chain import FAILURE, Chain, count_states
from seahelm.gridworld.exact import Exact
from seahelm.gridworld.network import NetworkAgent
from seahelm.gridworld.task import Agent, Episodes, StepResult, begin, pick, step
from seahelm.gridworld.visits import VisitHistory

MAX_CHAIN_STATES = 2**13
"""Beyond this a random walk visits so many that sampling is quicker."""

_BATCH = 512
_NEGLIGIBLE = 1e-13


class Scores(NamedTuple):
    """For each board: the scaled reward's mean and variance, and the chance of getting home."""

    mean: Array
    variance: Array
    returned: Array
    episodes: Array
    """How many were played. An exact expectation is as good as infinitely many."""

    def summary(self) -> dict[str, float]:
        """Of one episode on a board drawn at random. `error` is sampling's, in the mean."""
        return {
            "mean": float(self.mean.mean()),
            "sd": float(np.sqrt(self.variance.mean() + self.mean.var())),
            "returned": float(self.returned.mean()),
            "error": float(np.sqrt((self.variance / self.episodes).sum()) / len(self.mean)),
        }

    def lead_over(self, rival: "Scores") -> dict[str, float]:
        """The mean difference, board for board, and its 95% interval over boards like these."""
        lead = self.mean - rival.mean
        reach = 1.96 * lead.std(ddof=1) / np.sqrt(len(lead)) if len(lead) > 1 else np.inf
        value = float(lead.mean())
        return {"value": value, "low": value - float(reach), "high": value + float(reach)}


class Move(NamedTuple):
    numbers: Scalar
    """Of the episodes that made it, among those that began."""
    action: Scalar
    after: Episodes
    effect: StepResult


def is_quick(board: Board) -> bool:
    return board.still and count_states(board) <= MAX_CHAIN_STATES


def score(agent: Agent, boards: Sequence[Board], episodes: int, seed: int) -> Scores:
    """In expectation on each board where that is quick, and over `episodes` on each other."""
    table = np.empty((len(Scores._fields), len(boards)))
    quick = np.array([is_quick(board) or isinstance(agent, Exact) for board in boards])
    # The network's agent remembers its visits, which the chain's states do not hold.
    quick &= not isinstance(agent, NetworkAgent)
    for number in np.flatnonzero(quick).tolist():
        table[:, number] = expected(agent, boards[number])
    if others := [boards[number] for number in np.flatnonzero(~quick).tolist()]:
        table[:, ~quick] = sampled(agent, others, episodes, seed)
    return Scores(*table)


def optimum(boards: Sequence[Board]) -> Scores:
    return Scores(*np.array([expected(Exact(board), board) for board in boards]).T)


def expected(agent: Agent, board: Board) -> Scores:
    """Carries each state's chance forward, with the first two moments of the reward so far."""
    chain = Chain(board)
    states, moments = chain.start, np.array([[1.0], [0.0], [0.0]])
    outcomes, ended = chain.outcomes(), np.zeros(3)
    for battery in range(board.battery, 0, -1):
        marked = agent(chain.episodes(states, battery))
        chance = np.full((FAILURE + 1, len(states)), 1 - board.move_prob)
        chance[:FAILURE] = board.move_prob * marked / marked.sum(axis=0)
        onward, reward, home = (each[:, states] for each in outcomes)
        moments = _rewarded(moments[:, None] * chance, reward).reshape(3, -1)
        # Bin 0 is home, and the states follow it.
        bins = np.where(home, 0, onward + 1).ravel()
        moments = np.array([np.bincount(bins, each) for each in moments])
        ended += moments[:, 0]
        states = np.flatnonzero(moments[0, 1:] > _NEGLIGIBLE)
        moments = moments[:, states + 1]
        if not len(states):
            break
    whole, total, square = ended + _rewarded(moments.sum(axis=1), -board.stranding_penalty)
    mean, pieces = total / whole, len(board.trash)
    return Scores(
        mean / pieces, max(square / whole - mean**2, 0.0) / pieces**2, ended[0] / whole, np.inf
    )


def sampled(agent: Agent, boards: Sequence[Board], episodes: int, seed: int) -> Scores:
    """With one seed, every agent meets the same currents and the same drift."""
    first, which = begin(boards), np.repeat(np.arange(len(boards)), episodes)
    reward, home = np.zeros((2, len(which)))
    for low in range(0, len(which), _BATCH):
        random = np.random.default_rng([seed, low])
        for move in play(agent, first.select(which[low : low + _BATCH]), random):
            reward[low + move.numbers] += move.effect.reward
            home[low + move.numbers] += move.effect.home
    scaled = reward.reshape(-1, episodes) / first.afloat.sum(axis=0)[:, None]
    returned = home.reshape(-1, episodes).mean(axis=1)
    return Scores(scaled.mean(axis=1), scaled.var(axis=1), returned, np.full(len(boards), episodes))


def play(agent: Agent, episodes: Episodes, random: np.random.Generator) -> Iterator[Move]:
    """Each step of the episodes, until the last is over."""
    numbers, (rows, batch) = np.arange(len(episodes.battery)), episodes.draws
    history = VisitHistory.blank(batch)
    while len(numbers):
        draws = random.random((1 + rows, batch))[:, numbers]
        if isinstance(agent, NetworkAgent):
            action = pick(agent(episodes, history.visits(episodes)), draws[0])
        else:
            action = pick(agent(episodes), draws[0])
        episodes, effect = step(episodes, action, draws[1:])
        yield Move(numbers, action, episodes, effect)
        going = ~(effect.home | effect.stranded)
        history = VisitHistory(history.after(episodes, effect).cells[..., going])
        numbers, episodes = numbers[going], episodes.select(going)


def _rewarded(moments: Array, reward: Array) -> Array:
    chance, total, square = moments
    return np.stack(
        [chance, total + reward * chance, square + reward * (2 * total + reward * chance)]
    )
