"""`seahelm grid evaluate`"""

from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np
from cyclopts import Parameter, validators

from seahelm.cli.grid.inputs import AgentName, BoardCount, Player, boards_from
from seahelm.cli.overrides import Assignments, Seed
from seahelm.core.errors import InputError
from seahelm.gridworld.scoring import Scores, is_quick, optimum, score

DEFAULT_EPISODES_IN_ALL = 4000
MAX_EPISODES_IN_ALL = 10**7


def evaluate(
    boards: str,
    /,
    *,
    agent: AgentName | None = None,
    policy: Path | None = None,
    versus: AgentName | None = None,
    count: BoardCount = 100,
    episodes: Annotated[int | None, Parameter(validator=validators.Number(gte=1))] = None,
    seed: Seed = 0,
    assignments: Assignments = None,
    json: bool = False,
) -> None:
    """Score an agent: the reward of an episode, over the number of pieces.

    Parameters
    ----------
    boards
        A JSON file of boards, or a scenario to draw them from: a, b, b-test, rough, varied or TOML.
    agent
        Default: the policy's kind, or dqn. With no --policy, dqn is the shipped network, and
        q-learning trains first.
    policy
        A policy file, or a training run's folder.
    versus
        Another agent, to compare with on the same boards and random draws.
    count
        How many boards to draw from a scenario.
    episodes
        On each board whose expectation is not computed exactly. Default: 4,000 over all boards.
    seed
        Fixes the boards drawn, the episodes and any training.
    assignments
        KEY=VALUE for a field of every board, such as trash_drift=0.2. May be repeated.
    json
        Print the figures as JSON.
    """
    played = boards_from(boards, assignments, count, seed)
    episodes = episodes or max(DEFAULT_EPISODES_IN_ALL // len(played), 2)
    if episodes * len(played) > MAX_EPISODES_IN_ALL:
        raise InputError(f"--episodes times the boards may be at most {MAX_EPISODES_IN_ALL:,}")
    numbered = dict(enumerate(played, start=1))
    player = Player(agent, policy, numbered, boards)
    rival = Player(versus, None, numbered, boards) if versus else None

    scores = _scores(player, episodes, seed)
    result: dict[str, Any] = {"agent": player.name, "boards": len(played), **scores.summary()}
    result["optimum"] = result["mean"] if player.name == "exact" else None
    if player.name != "exact" and all(map(is_quick, played)):
        result["optimum"] = optimum(played).summary()["mean"]
    if rival:
        theirs = _scores(rival, episodes, seed)
        lead = scores.lead_over(theirs)
        result["versus"] = {"agent": rival.name, **theirs.summary(), "lead": lead}
    print(msgspec.json.encode(result).decode() if json else _worded(result))


def _scores(player: Player, episodes: int, seed: int) -> Scores:
    table = np.empty((len(Scores._fields), len(player.boards)))
    for agent, places in player.agents(seed):
        table[:, places] = score(agent, [player.boards[place] for place in places], episodes, seed)
    return Scores(*table)


def _worded(result: dict[str, Any]) -> str:
    def line(each: dict[str, Any]) -> str:
        error = f" \N{PLUS-MINUS SIGN} {each['error']:.4f}" * bool(each["error"])
        return (
            f"{each['agent']:<11}mean {each['mean']:.4f}{error}   sd {each['sd']:.3f}   "
            f"returned {each['returned']:.2%}"
        )

    lines = [line(result)]
    if rival := result.get("versus"):
        lead = "lead       {value:.4f}, with a 95% interval of {low:.4f} to {high:.4f}"
        lines += [line(rival), lead.format(**rival["lead"])]
    if result["optimum"] is not None:
        lines.append(f"optimum    mean {result['optimum']:.4f}")
    return "\n".join(lines)
