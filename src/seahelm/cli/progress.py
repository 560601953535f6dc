"""A training run with a progress bar on standard error. It needs the train extra."""

from pathlib import Path

import jax
from rich.console import Console
from rich.progress import Progress

from seahelm.learn import run
from seahelm.learn.checkpoint import Curve
from seahelm.learn.settings import Training


def train_showing_progress(
    name: str, training: Training, folder: Path, probe: run.Probe | None = None
) -> Curve:
    console = Console(stderr=True)
    console.print(
        f"Training {name} for {training.steps:,} steps on the {jax.default_backend()}, in {folder}",
        markup=False,
    )
    with Progress(console=console, refresh_per_second=2) as bar:
        task = bar.add_task("compiling", total=training.steps)

        def show(figures: dict[str, float]) -> None:
            bar.update(
                task, completed=figures["steps"], description=f"return {figures['return']:.1f}"
            )

        curve = run.train(training, folder, show, probe)
        show(curve[-1])
    return curve
