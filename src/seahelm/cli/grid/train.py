"""`seahelm grid train`"""

from pathlib import Path
from typing import Literal

from seahelm.cli.overrides import Assignments, overrides
from seahelm.core.errors import InputError
from seahelm.core.extras import require_extra
from seahelm.formats.policy import FILE_NAME


def train(
    scenario: str | None = None,
    /,
    *,
    agent: Literal["q-learning", "dqn"] | None = None,
    paper: bool = False,
    steps: int | None = None,
    seed: int | None = None,
    assignments: Assignments = None,
    out: Path | None = None,
) -> None:
    """Train on random boards. A run that is saved in --out resumes, with its own settings.

    Parameters
    ----------
    scenario
        a or b (the paper's cases), rough, varied, a TOML file, or a run's folder to resume.
        Default: b, or varied for dqn.
    agent
        Default: q-learning.
    paper
        Use the paper's settings for Q-learning, which learn less well than the defaults.
    steps
        Steps of the simulator, rounded up to a whole round.
    seed
        Default 0.
    assignments
        KEY=VALUE for any setting of the TOML file, such as scenario.creatures=2. May be repeated.
    out
        The run's folder. Default: a new one under runs/.
    """
    require_extra("train")
    from seahelm.cli.progress import train_showing_progress
    from seahelm.gridworld.training import PAPER, GridTraining
    from seahelm.learn.folder import new_or_saved_run

    if paper and agent == "dqn":
        raise InputError("--paper is for q-learning; the paper has no network")
    flags = overrides(assignments, agent=agent, steps=steps, seed=seed)
    default = "varied" if flags.get("agent") == "dqn" else "b"
    run = new_or_saved_run(
        GridTraining, scenario, PAPER | flags if paper else flags, out, default, "grid"
    )
    train_showing_progress(run.training.agent, run)
    print(run.folder / FILE_NAME)
