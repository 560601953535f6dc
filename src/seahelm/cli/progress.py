"""A training run's progress, on standard error. It needs the train extra."""

from contextlib import closing
from pathlib import Path

import jax
from rich.console import Console
from rich.progress import Progress

from seahelm.learn.checkpoint import Curve
from seahelm.learn.folder import CHECKPOINT, TrainingRun
from seahelm.learn.run import Probe, train
from seahelm.learn.settings import Training


class TrainingBar(Progress):
    def __init__(self) -> None:
        super().__init__(console=Console(stderr=True), refresh_per_second=2)

    def begin(self, name: str, training: Training, folder: Path | None = None) -> None:
        verb = "Resuming" if folder and (folder / CHECKPOINT).exists() else "Training"
        steps, where = training.steps, jax.default_backend() + (f", in {folder}" if folder else "")
        self.console.print(f"{verb} {name} for {steps:,} steps on the {where}", markup=False)
        self._task = self.add_task("compiling", total=steps)
        self.start()

    def show(self, figures: dict[str, float]) -> None:
        description = f"return {figures['return']:.1f}"
        self.update(self._task, completed=figures["steps"], description=description)

    def close(self) -> None:
        if self.tasks:
            self.stop()


def train_showing_progress(
    name: str, run: TrainingRun[Training], probe: Probe | None = None
) -> Curve:
    with closing(TrainingBar()) as bar:
        bar.begin(name, *run)
        curve = train(*run, bar.show, probe)
        bar.show(curve[-1])
    return curve
