"""A sweep's runs: one for each combination of settings and seed."""

import re
from functools import cache
from itertools import product
from math import prod
from pathlib import Path
from typing import Any

from seahelm.core.errors import InputError
from seahelm.formats.folders import new_run_folder
from seahelm.learn.folder import SETTINGS, TrainingRun, claim, new_or_saved_run
from seahelm.learn.settings import Training, settings_table

MAX_RUNS = 10_000
SEEDS = (0, 1, 2)


def plan(
    task: type[Training], source: str | None, choices: dict[str, list[Any]], out: Path | None
) -> list[TrainingRun[Training]]:
    """A run for each combination, in a folder named for the settings that vary and the seed.

    With no seeds and nothing that varies, the runs are those that `out` already holds.
    """
    if source and not out and source.lower() not in task.scenarios and Path(source).is_dir():
        out, source = Path(source), None
    saved = sorted(path.parent for path in out.glob(f"*seed=*/{SETTINGS}")) if out else []
    if saved and "seed" not in choices and all(len(each) == 1 for each in choices.values()):
        fixed = {key: values[0] for key, values in choices.items()}
        runs = [new_or_saved_run(task, source, fixed, folder) for folder in saved]
    else:
        seeds = sorted({task.read(str(folder / SETTINGS)).seed for folder in saved}) or list(SEEDS)
        combinations = _combinations(choices | {"seed": choices.get("seed", seeds)})
        settings = {
            name: _settings(task, source, chosen, name, saved)
            for name, chosen in combinations.items()
        }
        out = out or new_run_folder("sweep")
        runs = [TrainingRun[Training](training, out / name) for name, training in settings.items()]
    for run in runs:
        claim(*run)
    return runs


def _combinations(choices: dict[str, list[Any]]) -> dict[str, dict[str, Any]]:
    if prod(map(len, choices.values())) > MAX_RUNS:
        raise InputError(f"a sweep may have at most {MAX_RUNS:,} runs")
    named = [key for key, values in choices.items() if len(values) > 1 or key == "seed"]
    combinations = {}
    for values in product(*choices.values()):
        chosen = dict(zip(choices, values, strict=True))
        name = re.sub(
            r"[^\w.=,+-]+", "_", ",".join(f"{key}={chosen[key]}".lower() for key in named)
        )
        if name in combinations:
            raise InputError(f"the sweep has {name} twice")
        combinations[name] = chosen
    return combinations


def _settings(
    task: type[Training], source: str | None, chosen: dict[str, Any], name: str, saved: list[Path]
) -> Training:
    """A run that joins a sweep takes the settings of its nearest sibling, not today's defaults."""
    if not saved:
        if source is None:
            raise InputError("name a scenario, or the folder of a sweep to resume")
        return task.read(source, chosen)
    ours, sibling = _named_values(name), saved[0].with_name(name)
    if not (sibling / SETTINGS).exists():
        sibling = max(saved, key=lambda run: len(_named_values(run.name).items() & ours.items()))
    theirs = _named_values(sibling.name)
    if theirs.keys() - {key.lower() for key in chosen}:
        raise InputError(
            f"{sibling.parent} holds a sweep over {', '.join(theirs)}; "
            "give values for each, or another --out"
        )
    differing = {
        key: each
        for key, each in chosen.items()
        if ours.get(key.lower()) != theirs.get(key.lower())
    }
    training = task.read(str(sibling / SETTINGS), differing)
    training.require_agreement(settings_table(source, task.scenarios, chosen), sibling)
    return training


@cache
def _named_values(name: str) -> dict[str, str]:
    """The inverse of a folder's name. A value may hold commas, but no equals sign."""
    return dict(re.findall(r"([^,=]+)=(.*?)(?=,[^,=]+=|$)", name))
