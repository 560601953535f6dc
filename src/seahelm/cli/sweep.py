"""`seahelm sweep`"""

import os
import sys
from pathlib import Path
from typing import Annotated

from cyclopts import Parameter, validators

from seahelm.cli.overrides import Assignments, alternatives
from seahelm.core.extras import require_extra
from seahelm.formats.folders import new_run_folder


def sweep(
    scenario: str,
    /,
    *,
    seeds: Annotated[tuple[int, ...], Parameter(consume_multiple=True)] = (0, 1, 2),
    assignments: Assignments = None,
    workers: Annotated[int | None, Parameter(validator=validators.Number(gt=0))] = None,
    ray: str | None = None,
    gpus: Annotated[float, Parameter(validator=validators.Number(gte=0))] = 0.0,
    out: Path | None = None,
) -> None:
    """Train over seeds and settings. The same command with the same --out resumes.

    Parameters
    ----------
    scenario
        default, paper, or a TOML file.
    seeds
        Each is tried with each combination of settings.
    assignments
        KEY=VALUE,VALUE,... such as algorithm=sac,td3. May be repeated.
    workers
        Local processes. Default: one for each core, or one in all on a GPU.
    ray
        The address of a Ray cluster, to run there.
    gpus
        The GPUs that each run asks Ray for.
    out
        The folder for the runs. Default: a new one under runs/.
    """
    require_extra("ray" if ray else "train")
    # Or this process would take most of a GPU's memory, just for asking whether there is one.
    os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")
    import jax

    from seahelm.learn.run import read_curve
    from seahelm.learn.sweep import plan, run_locally, run_on_ray
    from seahelm.sim.training import TrackingTraining

    choices = alternatives(assignments)
    choices.setdefault("seed", list(seeds))
    jobs = plan(TrackingTraining, scenario, choices, out or new_run_folder("sweep"))
    print(f"Training {len(jobs)} runs", file=sys.stderr)
    if ray:
        finished = run_on_ray(jobs, ray, gpus)
    else:
        cores = (os.cpu_count() or 1) if jax.default_backend() == "cpu" else 1
        finished = run_locally(jobs, workers or cores)
    failures = 0
    for job, error in finished:
        failures += error is not None
        outcome = (
            f"failed: {error}" if error else f"return {read_curve(job.folder)[-1]['return']:.1f}"
        )
        print(f"{job.folder}  {outcome}", flush=True)
    if failures:
        sys.exit(f"{failures} of {len(jobs)} runs failed")
