"""`seahelm evaluate`"""

from itertools import product
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
from cyclopts import Parameter, validators
from rich.console import Console
from rich.table import Table
from rich.text import Text

from seahelm.cli.overrides import Assignments, Seed, overrides
from seahelm.core.errors import InputError
from seahelm.core.extras import require_extra
from seahelm.estimation.filters import EstimatorName, named_estimator
from seahelm.formats import policy as policies
from seahelm.formats.folders import new_run_folder
from seahelm.pilots import PLAIN_PILOTS
from seahelm.pilots.interface import Pilot

if TYPE_CHECKING:
    from seahelm.report.evaluation import Entrant

MAX_PINGS = 20_000_000
"""Over all of one entrant's missions, whose tracks are kept in memory."""

Several = Parameter(consume_multiple=True)


def evaluate(
    scenario: str = "default",
    /,
    *,
    pilots: Annotated[tuple[str, ...], Several] = ("learned", "orbit", "greedy"),
    estimators: Annotated[tuple[EstimatorName, ...], Several] = ("multi-hypothesis",),
    missions: Annotated[int, Parameter(validator=validators.Number(gte=2))] = 256,
    seed: Seed = 0,
    assignments: Assignments = None,
    json: bool = False,
    out: Path | None = None,
) -> None:
    """Compare pilots and estimators on the same missions.

    Parameters
    ----------
    scenario
        default, paper, or a TOML file.
    pilots
        Any of learned (the shipped policy), orbit, greedy, a policy file, or a training run's
        folder, which adds its learning curve. Ratios are to the first.
    estimators
        Each is tried with each pilot.
    missions
        How many to sail with each.
    seed
        Fixes the missions.
    assignments
        KEY=VALUE for a setting of the TOML file, such as scenario.pings=100. May be repeated.
    json
        Print the figures as JSON, and write no report unless --out is given.
    out
        The folder for report.html. Default: a new one under runs/.
    """
    require_extra("train")
    from seahelm.learn.run import read_curve
    from seahelm.report.evaluation import Entrant, write_evaluation_report
    from seahelm.sim.scores import ratios, scores
    from seahelm.sim.training import TrackingTraining
    from seahelm.sim.trial import run_trial

    missions_from = TrackingTraining.read(scenario, overrides(assignments)).scenario
    if missions * missions_from.pings > MAX_PINGS:
        raise InputError(f"--missions times the scenario's pings may be at most {MAX_PINGS:,}")
    steering = {name: _pilot(name) for name in pilots}
    curves = {name: read_curve(Path(name)) for name in pilots if _is_run(name)}

    entrants: list[Entrant] = []
    for name, estimator in product(steering, estimators):
        with Console(stderr=True).status(Text(f"Sailing {name} with {estimator}")):
            trial = run_trial(
                missions_from, named_estimator(estimator), steering[name], missions, seed
            )
        reference = entrants[0].trial if entrants else trial
        entrants.append(Entrant(name, estimator, trial, scores(trial), ratios(trial, reference)))

    (_print_json if json else _print_table)(entrants)
    if out or not json:
        path = (out or new_run_folder("evaluate")) / "report.html"
        write_evaluation_report(path, scenario, entrants, curves)
        Console(stderr=json, soft_wrap=True).print(Text(f"Report  {path}"))


def _is_run(name: str) -> bool:
    return name not in (*PLAIN_PILOTS, "learned") and Path(name).is_dir()


def _pilot(name: str) -> Pilot:
    if name in PLAIN_PILOTS:
        return PLAIN_PILOTS[name]
    path = policies.SHIPPED if name == "learned" else Path(name)
    if not path.exists():
        raise InputError(f"pilot {name!r} is no file or folder, nor learned, orbit or greedy")
    return policies.read_pilot(path / policies.FILE_NAME if _is_run(name) else path)


def _print_json(entrants: "list[Entrant]") -> None:
    results = [
        {
            "pilot": each.pilot,
            "estimator": each.estimator,
            **{name: interval._asdict() for name, interval in each.scores.items()},
            "ratios": {name: interval._asdict() for name, interval in each.ratios.items()},
        }
        for each in entrants
    ]
    print(msgspec.json.encode(results).decode())


def _print_table(entrants: "list[Entrant]") -> None:
    from seahelm.report.evaluation import figures_table

    columns, rows = figures_table(entrants)
    table = Table(box=None)
    for column in columns:
        table.add_column(Text(column), overflow="fold")
    for row in rows:
        table.add_row(*map(str, row))
    Console().print(table)
