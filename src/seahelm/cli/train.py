"""`seahelm train`"""

from pathlib import Path
from typing import Literal

from seahelm.cli.overrides import Assignments, overrides
from seahelm.core.extras import require_extra
from seahelm.formats.folders import new_run_folder


def train(
    scenario: str,
    /,
    *,
    algorithm: Literal["sac", "td3", "ddpg", "ppo"] | None = None,
    lstm: bool | None = None,
    steps: int | None = None,
    seed: int | None = None,
    assignments: Assignments = None,
    out: Path | None = None,
) -> None:
    """Train a pilot. The same command with the same --out resumes a run that was stopped.

    Parameters
    ----------
    scenario
        default, paper, or a TOML file.
    algorithm
        Default: ppo, or sac for the paper's scenario.
    lstm
        Give the actor and the critics a memory of recent steps.
    steps
        Steps of the simulator, rounded up to a whole round.
    seed
        Default 0.
    assignments
        KEY=VALUE for any setting of the TOML file, such as scenario.pings=100. May be repeated.
    out
        The run's folder. Default: a new one under runs/.
    """
    require_extra("train")
    from seahelm.cli.progress import train_showing_progress
    from seahelm.formats.policy import FILE_NAME
    from seahelm.learn.speedups import keep_to_one_thread
    from seahelm.sim.training import TrackingTraining

    flags = overrides(assignments, algorithm=algorithm, lstm=lstm, steps=steps, seed=seed)
    training = TrackingTraining.read(scenario, flags)
    if training.suits_one_thread:
        keep_to_one_thread()
    folder = out or new_run_folder("train")
    train_showing_progress(training.algorithm, training, folder)
    print(folder / FILE_NAME)
