"""A training run in its folder: settings, checkpoints, curves and the policy."""

import csv
import io
import math
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import jax
from filelock import FileLock, Timeout
from tensorboardX import SummaryWriter

from seahelm.core.errors import InputError
from seahelm.formats import policy as policies
from seahelm.formats.atomic import write_atomically
from seahelm.learn.checkpoint import Checkpoint, Curve, read_checkpoint, write_checkpoint
from seahelm.learn.learner import Learner
from seahelm.learn.training import Training, read_training
from seahelm.sim.compiling import compiled

SETTINGS, CHECKPOINT, CURVE = "settings.toml", "checkpoint.safetensors", "curve.csv"

Watcher = Callable[[dict[str, float]], None]


def train(training: Training, folder: Path, watch: Watcher | None = None) -> Curve:
    """Train to the end, from the folder's checkpoint if it has one. `watch` sees each round."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(folder / ".lock", timeout=0):
            claim(training, folder)
            return _train(training, folder, watch)
    except Timeout:
        raise InputError(f"{folder} is being trained by another process") from None


def claim(training: Training, folder: Path) -> None:
    """Record the settings, unless the folder holds somebody else's results."""
    if (folder / SETTINGS).exists():
        if read_training(str(folder / SETTINGS)) != training:
            raise InputError(f"{folder} holds a run with other settings; give another --out")
    elif any((folder / name).exists() for name in (policies.FILE_NAME, CHECKPOINT, CURVE)):
        raise InputError(f"{folder} already holds results; give another --out")
    else:
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / SETTINGS, training.to_toml().encode())


def read_curve(folder: Path) -> Curve:
    with (folder / CURVE).open(encoding="utf-8", newline="") as file:
        try:
            rows = [
                {name: float(row[name]) for name in ("steps", "return")}
                for row in csv.DictReader(file)
            ]
        except (KeyError, TypeError, ValueError, csv.Error):
            raise InputError(
                f"{folder / CURVE}: this is not a curve as training writes it"
            ) from None
    return rows


def _train(training: Training, folder: Path, watch: Watcher | None) -> Curve:
    learner, seed_key = training.learner(), jax.random.key(training.seed)
    if (folder / CHECKPOINT).exists():
        like = jax.eval_shape(learner.start, seed_key)
        progress, curve = read_checkpoint(folder / CHECKPOINT, like)
    else:
        start = compiled(learner.start, run_once=True)
        progress, curve = start(jax.random.fold_in(seed_key, 0)), []
    improve = compiled(learner.improve, consumes_first=True)
    rounds = math.ceil(training.steps / learner.steps_per_round)

    saved_s = time.monotonic()
    began_s = saved_s - (curve[-1]["seconds"] if curve else 0.0)
    next_step = (len(curve) + 1) * learner.steps_per_round
    with SummaryWriter(str(folder / "tensorboard"), purge_step=next_step) as board:
        for number in range(len(curve) + 1, rounds + 1):
            # A key for each round, so that a resumed run draws what an unbroken one would.
            progress, scalars = improve(progress, jax.random.fold_in(seed_key, number))
            figures = {name: float(value) for name, value in scalars.items()}
            steps = number * learner.steps_per_round
            if not all(map(math.isfinite, figures.values())):
                raise InputError(f"{folder}: training diverged by step {steps}: {figures}")
            for name, value in figures.items():
                board.add_scalar(name, value, steps)
            curve.append({"steps": steps, "seconds": time.monotonic() - began_s, **figures})
            if number < rounds and time.monotonic() - saved_s >= training.checkpoint_every_s:
                board.flush()
                _save(training, learner, Checkpoint(progress, curve), folder)
                saved_s = time.monotonic()
            if watch:
                watch(curve[-1])
    _save(training, learner, Checkpoint(progress, curve), folder)
    return curve


def _save(training: Training, learner: Learner[Any], checkpoint: Checkpoint, folder: Path) -> None:
    write_checkpoint(folder / CHECKPOINT, checkpoint)
    actor, features = learner.actor(checkpoint.progress), training.scenario.senses.features
    policy = policies.Policy(actor, features, learner.history_steps, training.to_toml())
    write_atomically(folder / policies.FILE_NAME, policies.encode_policy(policy))
    text = io.StringIO()
    table = csv.DictWriter(text, checkpoint.curve[0])
    table.writeheader()
    table.writerows(checkpoint.curve)
    write_atomically(folder / CURVE, text.getvalue().encode())
