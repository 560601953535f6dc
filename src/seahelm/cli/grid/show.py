"""`seahelm grid show`"""

import time
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import numpy as np
from cyclopts import Parameter, validators
from rich.console import Console
from rich.live import Live
from rich.text import Text

from seahelm.cli.grid.inputs import AgentName, BoardCount, Player, boards_from
from seahelm.cli.overrides import Assignments, Seed
from seahelm.core.errors import InputError
from seahelm.core.extras import require_extra
from seahelm.formats.outputs import check_outputs
from seahelm.gridworld.board import Board
from seahelm.gridworld.scoring import play
from seahelm.gridworld.task import ACTIONS, Agent, Episodes, Observation, begin

MAX_SIDE = 100
MAX_FRAMES = 1000

_STYLES = {".": "dim", "E": "green", "t": "yellow", "c": "magenta", "R": "bold blue"}


class _Frame(NamedTuple):
    now: Episodes
    caption: str


def show(
    boards: str = "b-test",
    /,
    *,
    board: BoardCount = 1,
    agent: AgentName | None = None,
    policy: Path | None = None,
    seed: Seed = 0,
    assignments: Assignments = None,
    delay: Annotated[float, Parameter(validator=validators.Number(gte=0, lte=60))] = 0.3,
    out: Path | None = None,
) -> None:
    """Play one episode. R is the robot, t trash, c a creature, S the start and E the end.

    Parameters
    ----------
    boards
        A JSON file of boards, or a scenario to draw them from: a, b, b-test, rough, varied or TOML.
    board
        Which of them, counting from 1.
    agent
        As for evaluate.
    policy
        A policy file, or a training run's folder.
    seed
        Fixes the board drawn, the episode and any training.
    assignments
        KEY=VALUE for a field of the board, such as trash_drift=0.2. May be repeated.
    delay
        Seconds a step.
    out
        A GIF file to write, in place of playing in the terminal.
    """
    listed = boards_from(boards, assignments, board, seed)
    if board > len(listed):
        raise InputError(f"{boards}: there is no board {board}, as the last is {len(listed)}")
    chosen = listed[board - 1]
    if max(chosen.width, chosen.height) > MAX_SIDE:
        raise InputError(f"{boards}: board {board} is over {MAX_SIDE} cells across; use evaluate")
    made_from = f"grid show {chosen} {agent} {policy} {seed}"
    if out:
        require_extra("report")
        if out.suffix.lower() != ".gif":
            raise InputError(f"{out}: the animation is a GIF, so end its name with .gif")
        check_outputs([out], made_from)
    ((playing, _),) = Player(agent, policy, {board: chosen}, boards).agents(seed)
    frames = list(_frames(playing, chosen, seed))
    if out:
        _save(frames, out, delay, made_from)
    else:
        _play(frames, delay)


def _frames(agent: Agent, board: Board, seed: int) -> Iterator[_Frame]:
    first, total = begin([board]), 0.0
    yield _Frame(first.select(0), f"battery {board.battery}   reward 0.0")
    for move in play(agent, first, np.random.default_rng(seed)):
        now, effect, total = move.after.select(0), move.effect, total + move.effect.reward[0]
        news = [name for name in ("failed", "collided", "stranded") if getattr(effect, name)[0]]
        seen = ", ".join([Observation(effect.observation[0]).name.lower(), *news])
        action = ACTIONS[move.action[0]]
        yield _Frame(now, f"battery {now.battery}   reward {total:.1f}   {action}: {seen}")


def _play(frames: list[_Frame], delay_s: float) -> None:
    console = Console()
    if not console.is_terminal:
        print("\n\n".join(_text(frame).plain for frame in frames))
        return
    with Live(console=console, auto_refresh=False) as live:
        for frame in frames:
            live.update(_text(frame), refresh=True)
            time.sleep(delay_s)


def _text(frame: _Frame) -> Text:
    now = frame.now
    letters = np.full(now.size, ".")
    trash, creatures = now.trash[:, now.afloat], now.creatures[:, now.present]
    for letter, (x, y) in zip(
        "SEtcR", (now.start, now.end, trash, creatures, now.robot), strict=True
    ):
        letters[x, y] = letter
    text = Text("\n".join(map(" ".join, letters.T)))
    for letter, style in _STYLES.items():
        text.highlight_words([letter], style)
    return text.append(f"\n{frame.caption}")


def _save(frames: list[_Frame], path: Path, delay_s: float, made_from: str) -> None:
    from seahelm.gridworld.picture import draw, write_animation

    if len(frames) > MAX_FRAMES:
        raise InputError(f"the episode has over {MAX_FRAMES:,} steps; play it in the terminal")
    track = [frame.now.robot for frame in frames]
    pictures = (draw(now, track[: n + 1], caption) for n, (now, caption) in enumerate(frames))
    write_animation(path, pictures, delay_s, made_from)
    print(path)
