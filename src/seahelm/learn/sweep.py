"""Many training runs, in local processes or on a Ray cluster."""

import multiprocessing
import re
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, as_completed
from itertools import product
from math import prod
from pathlib import Path
from typing import Any, NamedTuple, TypeAlias

from seahelm.core.errors import InputError
from seahelm.formats.atomic import write_atomically
from seahelm.learn import run
from seahelm.learn.settings import Training
from seahelm.learn.speedups import keep_to_one_thread

MAX_RUNS = 10_000
RETRIES = 3
"""Of a run whose Ray worker died. It resumes from its checkpoint if it lands on the same disk."""


class Job(NamedTuple):
    training: Training
    folder: Path


Finished: TypeAlias = Iterator[tuple[Job, str | None]]
"""Each job as it ends, with what went wrong, if anything did."""


def plan(
    task: type[Training], scenario: str, choices: dict[str, list[Any]], folder: Path
) -> list[Job]:
    """A job for each combination, in a folder named for the settings that vary and the seed."""
    if prod(map(len, choices.values())) > MAX_RUNS:
        raise InputError(f"a sweep may have at most {MAX_RUNS:,} runs")
    named = [key for key, values in choices.items() if len(values) > 1 or key == "seed"]
    jobs: dict[str, Job] = {}
    for values in product(*choices.values()):
        chosen = dict(zip(choices, values, strict=True))
        words = (f"{key}={chosen[key]}".lower() for key in named)
        name = re.sub(r"[^\w.=,+-]+", "_", ",".join(words)) or "run"
        if name in jobs:
            raise InputError(f"the sweep has {name} twice")
        jobs[name] = Job(task.read(scenario, chosen), folder / name)
    for job in jobs.values():
        run.claim(*job)
    return list(jobs.values())


def run_locally(jobs: list[Job], workers: int) -> Finished:
    # JAX's threads do not survive a fork.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), keep_to_one_thread)
    try:
        futures = {pool.submit(run.train, *job): job for job in jobs}
        for future in as_completed(futures):
            error = future.exception()
            yield futures[future], None if error is None else str(error)
    finally:
        pool.shutdown(cancel_futures=True)


def run_on_ray(jobs: list[Job], address: str, gpus_a_run: float) -> Finished:
    """Results come back through Ray, so the nodes need Seahelm but no shared disk."""
    import ray

    with ray.init(address, log_to_driver=False):
        task = ray.remote(num_cpus=1, num_gpus=gpus_a_run, max_retries=RETRIES)(_train_and_pack)
        pending = {task.remote(job.training, job.folder.resolve()): job for job in jobs}
        while pending:
            (done,), _ = ray.wait(list(pending))
            job = pending.pop(done)
            try:
                files = ray.get(done)
            except ray.exceptions.RayError as error:
                yield job, str(error)
                continue
            for name, content in files.items():
                (job.folder / name).parent.mkdir(exist_ok=True)
                write_atomically(job.folder / name, content)
            yield job, None


def _train_and_pack(training: Training, folder: Path) -> dict[str, bytes]:
    keep_to_one_thread()
    run.train(training, folder)
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}
