"""How long a search may run."""

from collections.abc import Callable
from math import inf
from time import perf_counter
from typing import NamedTuple, TypeAlias

Progress: TypeAlias = Callable[[], float]
"""How far a stage of the search has come. It ends at 1."""


class Effort(NamedTuple):
    """Stop at whichever comes first. With iterations alone, a seed repeats its answer."""

    seconds: float = inf
    iterations: float = inf


class Budget:
    """An effort, as it is spent."""

    def __init__(self, effort: Effort) -> None:
        self._seconds, self._allowed = effort
        self._started = perf_counter()
        self.iterations = 0

    def limit(self, iterations: float) -> None:
        """Allows no more than this many from now on."""
        self._allowed = min(self._allowed, self.iterations + iterations)

    def spent(self) -> float:
        """The share that has gone, from 0 to 1."""
        elapsed_s = perf_counter() - self._started
        if elapsed_s >= self._seconds or self.iterations >= self._allowed:
            return 1.0
        return max(elapsed_s / self._seconds, self.iterations / self._allowed)

    def stage(self, iterations: float, at_least: float = 0.0, at_most: float = 1.0) -> Progress:
        """So many iterations from now, kept between two shares of the whole effort."""
        spent, done = self.spent(), self.iterations
        at_most = min(at_most, 1 - spent)

        def progress() -> float:
            now = self.spent()
            if now >= 1:
                return 1.0
            wanted = (self.iterations - done) / iterations
            if at_least:
                wanted = min(wanted, (now - spent) / at_least)
            return max(wanted, (now - spent) / at_most)

        return progress
