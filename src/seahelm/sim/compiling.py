"""`jax.jit`, with the compiler settings that suit many small filters."""

from collections.abc import Callable
from typing import ParamSpec, TypeVar

import jax

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_CPU_OPTIONS: dict[str, str | int] = {
    # XLA hands sums to a library that is tuned for long last axes. Ours are short and come first,
    # and run four times faster in XLA's own loops.
    "xla_cpu_experimental_ynn_fusion_type": "",
}


def compiled(
    function: Callable[Arguments, Result], run_once: bool = False, consumes_first: bool = False
) -> Callable[Arguments, Result]:
    """Optimising a function that is to `run_once` would take longer than running it.

    One that `consumes_first` reuses its first argument's memory, which saves copying a replay.
    """
    haste = {"xla_backend_optimization_level": 0} if run_once else {}
    return jax.jit(
        function, compiler_options=_CPU_OPTIONS | haste, donate_argnums=(0,) * consumes_first
    )
