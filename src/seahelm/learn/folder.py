"""A training run's folder: which settings it runs by, and what in it is ours to replace."""

import csv
import io
import tomllib
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from msgspec import Struct

from seahelm.core.errors import InputError
from seahelm.formats.atomic import write_atomically
from seahelm.formats.folders import new_run_folder
from seahelm.formats.policy import FILE_NAME as POLICY
from seahelm.formats.tensors import read_tensors
from seahelm.learn.checkpoint import Curve
from seahelm.learn.settings import Training, settings_table

SETTINGS, CHECKPOINT, CURVE = "settings.toml", "checkpoint.safetensors", "curve.csv"


Task = TypeVar("Task", bound=Training, covariant=True)


class TrainingRun(NamedTuple, Generic[Task]):
    training: Task
    folder: Path


class _TrainedBy(Struct):
    """What every kind of policy file says of itself."""

    training: str


def new_or_saved_run(
    task: type[Task],
    source: str | None,
    overrides: dict[str, Any],
    out: Path | None,
    default: str | None = None,
    command: str = "train",
) -> TrainingRun[Task]:
    """The run that is saved in `out`, or else a new one. The `source` may be a run's folder too.

    A saved run keeps its own settings, whatever the defaults have become. Only what the source
    and the overrides state is compared with them.
    """
    if source and source.lower() not in task.scenarios and Path(source, SETTINGS).is_file():
        source, out = str(Path(source, SETTINGS)), out or Path(source)
    if out and (out / SETTINGS).exists():
        saved = task.read(str(out / SETTINGS))
        saved.require_agreement(settings_table(source, task.scenarios, overrides), out)
        return TrainingRun(saved, out)
    if not (source := source or default):
        raise InputError("name a scenario, or the folder of a run to resume")
    return TrainingRun(task.read(source, overrides), out or new_run_folder(command))


def claim(training: Training, folder: Path) -> None:
    """Record the settings, unless the folder holds results that this run would not have made."""
    if not (folder / SETTINGS).exists():
        if any((folder / name).exists() for name in (POLICY, CHECKPOINT, CURVE)):
            raise InputError(f"{folder} already holds results; give another --out")
        folder.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / SETTINGS, training.to_toml().encode())
    elif training.read(str(folder / SETTINGS)) != training:
        raise InputError(f"{folder} holds a run with other settings; give another --out")
    elif (folder / POLICY).exists():
        if not (folder / CHECKPOINT).exists():
            raise InputError(
                f"{folder} has a policy but no checkpoint, so training would start again and "
                "replace it; move the policy, or give another --out"
            )
        if not _made_by(training, folder / POLICY):
            raise InputError(
                f"{folder / POLICY} is damaged, or was not trained with {SETTINGS} as it now is; "
                "move it, or give another --out"
            )


def require_unedited_curve(folder: Path, curve: Curve) -> None:
    """The file may lag the checkpoint's `curve`, as it is written second."""
    path = folder / CURVE
    if path.exists() and not (curve and curve_csv(curve).startswith(path.read_bytes())):
        raise InputError(f"{path} is not as this run wrote it; move it, or give another --out")


def curve_csv(curve: Curve) -> bytes:
    text = io.StringIO()
    table = csv.DictWriter(text, curve[0])
    table.writeheader()
    table.writerows(curve)
    return text.getvalue().encode()


def read_curve(folder: Path) -> Curve:
    rows = csv.DictReader((folder / CURVE).read_text("utf-8", "replace").splitlines())
    try:
        return [{name: float(row[name]) for name in ("steps", "return")} for row in rows]
    except (KeyError, TypeError, ValueError, csv.Error):
        raise InputError(f"{folder / CURVE}: this is not a curve as training writes it") from None


def _made_by(training: Training, policy: Path) -> bool:
    try:
        table = tomllib.loads(read_tensors(training.policy_format, policy, _TrainedBy)[1].training)
        return training.from_table({"scenario": {}} | table, str(policy)) == training
    except (InputError, tomllib.TOMLDecodeError):
        return False
