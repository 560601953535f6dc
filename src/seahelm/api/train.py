"""Training a tracking pilot."""

from collections.abc import Callable, Mapping, Sequence
from os import PathLike, fspath
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from seahelm.core import plugins
from seahelm.core.extras import require_extra
from seahelm.formats.policy import FILE_NAME

if TYPE_CHECKING:
    from seahelm.learn.folder import TrainingRun
    from seahelm.sim.training import TrackingTraining


class TrainingResult(NamedTuple):
    folder: Path
    policy: Path
    settings: "TrackingTraining"
    curve: list[dict[str, float]]
    """Each round's `steps`, `seconds`, `return` and losses."""


def train(
    scenario: str | PathLike[str] | None = None,
    *,
    algorithm: str | None = None,
    lstm: bool | None = None,
    steps: int | None = None,
    seed: int | None = None,
    settings: Mapping[str, Any] | None = None,
    plugin: str | Sequence[str] = (),
    out: str | PathLike[str] | None = None,
    on_start: Callable[["TrainingRun[TrackingTraining]"], None] | None = None,
    on_round: Callable[[dict[str, float]], None] | None = None,
) -> TrainingResult:
    """Train a pilot, or resume the run in `out` with its saved settings, as `seahelm train` does.

    `settings` is `--set`, as in `{"scenario.pings": 100}`. `on_start` is called before anything
    is compiled, and `on_round` with each round's figures.
    """
    require_extra("train")
    from seahelm.learn import run
    from seahelm.learn.folder import new_or_saved_run
    from seahelm.sim.training import TrackingTraining

    plugins.allow(*([plugin] if isinstance(plugin, str) else plugin))
    flags = {"algorithm": algorithm, "lstm": lstm, "steps": steps, "seed": seed}
    overrides = {
        **(settings or {}),
        **{key: each for key, each in flags.items() if each is not None},
    }
    source = None if scenario is None else fspath(scenario)
    chosen = new_or_saved_run(TrackingTraining, source, overrides, Path(out) if out else None)
    if on_start:
        on_start(chosen)
    curve = run.train(*chosen, watch=on_round)
    return TrainingResult(chosen.folder, chosen.folder / FILE_NAME, chosen.training, curve)
