"""The loop of a training run: rounds, figures and checkpoints."""

import math
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from typing import Any

import jax
from filelock import FileLock, Timeout
from tensorboardX.event_file_writer import EventsWriter
from tensorboardX.proto.event_pb2 import Event, SessionLog
from tensorboardX.summary import scalar

from seahelm.core.errors import InputError
from seahelm.formats import policy as policies
from seahelm.formats.atomic import write_atomically
from seahelm.learn.checkpoint import Curve, read_checkpoint, write_checkpoint
from seahelm.learn.folder import CHECKPOINT, CURVE, claim, curve_csv, require_unedited_curve
from seahelm.learn.settings import Training
from seahelm.learn.speedups import compiled

Watcher = Callable[[dict[str, float]], None]
Probe = Callable[[Any], dict[str, float]]


def train(
    training: Training, folder: Path, watch: Watcher | None = None, probe: Probe | None = None
) -> Curve:
    """Train to the end, from the folder's checkpoint if it has one.

    After each round, `probe` may add figures to the learner's own, and `watch` sees them all.
    """
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            claim(training, folder)
            return _train(training, folder, watch, probe)
    except Timeout:
        raise InputError(f"{folder} is being trained by another process") from None


def train_in_memory(training: Training, watch: Watcher) -> Any:
    """The last state that `train` would reach, with nothing written."""
    steps_per_round, seed_key = training.learner().steps_per_round, jax.random.key(training.seed)
    start, train_round = _compiled(training)
    state = training.first_state(start(jax.random.fold_in(seed_key, 0)))
    for number in range(1, math.ceil(training.steps / steps_per_round) + 1):
        state, scalars = train_round(state, jax.random.fold_in(seed_key, number))
        watch({"steps": number * steps_per_round, "return": float(scalars["return"])})
    return state


def _compiled(training: Training) -> tuple[Any, Any]:
    learner = training.learner()
    train_round = compiled(learner.train_round, consumes_first=True, looks_up=training.looks_up)
    return compiled(learner.start), train_round


def _train(training: Training, folder: Path, watch: Watcher | None, probe: Probe | None) -> Curve:
    learner, seed_key = training.learner(), jax.random.key(training.seed)
    start, train_round = _compiled(training)
    like = jax.eval_shape(start, seed_key)
    if (folder / CHECKPOINT).exists():
        state, curve = read_checkpoint(folder / CHECKPOINT, like, lambda: start(seed_key))
    else:
        # Compiling begins on one core, so another is free to make the start.
        with ThreadPoolExecutor(1) as beside:
            compiling = beside.submit(train_round.lower(like, seed_key).compile)
            state, curve = training.first_state(start(jax.random.fold_in(seed_key, 0))), []
        train_round = compiling.result()
    require_unedited_curve(folder, curve)
    rounds = math.ceil(training.steps / learner.steps_per_round)

    saved_s = time.monotonic()
    began_s = saved_s - (curve[-1]["seconds"] if curve else 0.0)
    next_step = (len(curve) + 1) * learner.steps_per_round
    with closing(_tensorboard(folder / "tensorboard", next_step)) as board:
        for number in range(len(curve) + 1, rounds + 1):
            # A key for each round, so that a resumed run draws what an unbroken one would.
            state, scalars = train_round(state, jax.random.fold_in(seed_key, number))
            figures = {name: float(value) for name, value in scalars.items()}
            figures |= probe(state) if probe else {}
            steps = number * learner.steps_per_round
            if not all(map(math.isfinite, figures.values())):
                raise InputError(f"{folder}: training diverged by step {steps}: {figures}")
            for name, value in figures.items():
                board.write_event(
                    Event(wall_time=time.time(), step=steps, summary=scalar(name, value))
                )
            board.flush()
            curve.append({"steps": steps, "seconds": time.monotonic() - began_s, **figures})
            if number < rounds and time.monotonic() - saved_s >= training.checkpoint_every_s:
                _save(training, state, curve, folder)
                saved_s = time.monotonic()
            if watch:
                watch(curve[-1])
    _save(training, state, curve, folder)
    return curve


def _tensorboard(folder: Path, next_step: int) -> Any:
    """`SummaryWriter` would keep a queue, whose semaphores a worker leaks if a signal ends it."""
    folder.mkdir(exist_ok=True)
    board = EventsWriter(str(folder / "events"))
    # TensorBoard then drops whatever a killed run logged after its last checkpoint.
    board.write_event(Event(step=next_step, session_log=SessionLog(status=SessionLog.START)))
    return board


def _save(training: Training, state: Any, curve: Curve, folder: Path) -> None:
    write_checkpoint(folder / CHECKPOINT, state, curve)
    write_atomically(folder / policies.FILE_NAME, training.policy_file(state))
    write_atomically(folder / CURVE, curve_csv(curve))
