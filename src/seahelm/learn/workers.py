"""Training runs side by side, in local processes or on a Ray cluster."""

import os
from collections.abc import Iterator
from functools import partial
from multiprocessing.connection import Connection, wait
from multiprocessing.process import BaseProcess
from typing import Any, TypeAlias

import jax

from seahelm.core import plugins
from seahelm.core.errors import InputError
from seahelm.core.workers import start_worker
from seahelm.formats.atomic import write_atomically
from seahelm.learn.folder import TrainingRun
from seahelm.learn.run import train
from seahelm.learn.settings import Training
from seahelm.learn.speedups import keep_to_one_thread

RETRIES = 3
"""Of a run whose Ray worker died. It resumes from its checkpoint if it lands on the same disk."""

Finished: TypeAlias = Iterator[tuple[TrainingRun[Training], str | None]]
"""Each run as it ends, with what went wrong, if anything did."""


def default_workers() -> int:
    """One for each core that this process may use, or one in all on a GPU."""
    if jax.default_backend() != "cpu":
        return 1
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_locally(runs: list[TrainingRun[Training]], workers: int) -> Finished:
    """Each run has a process of its own, which ends if this one does."""
    waiting = runs[::-1]
    running: dict[Any, tuple[TrainingRun[Training], BaseProcess]] = {}
    try:
        while waiting or running:
            while waiting and len(running) < workers:
                run = waiting.pop()
                process, pipe = start_worker(partial(_train_and_answer, run, plugins.allowed()))
                running[pipe] = run, process
            ready: Any = wait(running)[0]
            run, process = running.pop(ready)
            try:
                error = ready.recv()
            except EOFError:
                error = "its process died"
            ready.close()
            process.join()
            yield run, error
    finally:
        for _, process in running.values():
            process.kill()


def _train_in_worker(run: TrainingRun[Training], allowed: list[str]) -> None:
    keep_to_one_thread()
    plugins.allow(*allowed)
    train(*run)


def _train_and_answer(run: TrainingRun[Training], allowed: list[str], pipe: Connection) -> None:
    try:
        _train_in_worker(run, allowed)
        pipe.send(None)
    except (InputError, OSError) as error:
        pipe.send(str(error))


def run_on_ray(runs: list[TrainingRun[Training]], address: str, gpus_a_run: float) -> Finished:
    """Results come back through Ray, so the nodes need Seahelm but no shared disk.

    Ray cancels the tasks of a process that has ended.
    """
    import ray

    with ray.init(address, log_to_driver=False):
        task = ray.remote(num_cpus=1, num_gpus=gpus_a_run, max_retries=RETRIES)(_train_and_pack)
        pending = {
            task.remote(run._replace(folder=run.folder.resolve()), plugins.allowed()): run
            for run in runs
        }
        while pending:
            (done,), _ = ray.wait(list(pending))
            run = pending.pop(done)
            try:
                files = ray.get(done)
            except ray.exceptions.RayError as error:
                yield run, str(error)
                continue
            for name, content in sorted(files.items()):  # the checkpoint first, as training does
                (run.folder / name).parent.mkdir(exist_ok=True)
                write_atomically(run.folder / name, content)
            yield run, None


def _train_and_pack(run: TrainingRun[Training], allowed: list[str]) -> dict[str, bytes]:
    _train_in_worker(run, allowed)
    files = (path for path in run.folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(run.folder).as_posix(): path.read_bytes() for path in files}
