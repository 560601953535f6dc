"""Simulated annealing over PyVRP's step: perturb some neighbours, then descend."""

from collections.abc import Sequence

import numpy as np
import pyvrp

from seahelm.core.arrays import Array
from seahelm.planning.orienteering.effort import Budget, Progress
from seahelm.planning.orienteering.local_search import STRICTEST, LocalSearch
from seahelm.planning.orienteering.moves import repair, two_opt
from seahelm.planning.orienteering.tours import Instance, Route

BATCH = 10
"""Steps between changes to the temperature and the penalties."""
BATCHES_TO_TWO_OPT = 5
LAST_TEMPERATURE = 0.03
BROKEN_SHARE = 0.75
"""Penalties are steered so that this share of steps break a limit: good routes lie right on it."""
STEERING = 0.3


class Annealer:
    """Keeps the best feasible routes that it has seen, over any number of runs."""

    def __init__(
        self, instance: Instance, routes: list[Route], budget: Budget, rng: np.random.Generator
    ) -> None:
        self.best = routes
        self._instance, self._budget, self._rng = instance, budget, rng
        typical_value = max(instance.objective(routes)[0], instance.value.max())
        self._local_search = LocalSearch(instance, typical_value, int(rng.integers(2**31)))
        self._penalties = np.full(3, self._local_search.fair_penalty)

    def run(self, start: Sequence[Route], first_temperature: float, progress: Progress) -> None:
        """A temperature is the loss that is commonly accepted, in pieces of average value.

        Once nothing is left to collect, it counts in legs of average length instead.
        """
        local_search = self._local_search
        costs = local_search.costs(self._penalties)
        current = local_search.improve(local_search.solution(start), costs, exhaustive=True)
        record = -1, 0
        batches = 0
        while (done := progress()) < 1:
            if batches % BATCHES_TO_TWO_OPT == 0:
                current = min(current, self._after_two_opt(current), key=costs.penalised_cost)
                cleared = self._instance.is_cleared(self.best)
            total = current.distance() if cleared else current.prizes()
            temperature = (
                total
                / max(current.num_clients(), 1)
                * first_temperature
                * (LAST_TEMPERATURE / first_temperature) ** done
            )
            broken = []
            for threshold in (temperature * self._rng.exponential(size=BATCH)).tolist():
                trial = local_search.improve(current, costs)
                broken.append(local_search.broken(trial))
                rank = trial.prizes(), -trial.distance()
                if (
                    rank > record
                    and trial.is_feasible()
                    and self._offer(local_search.routes(trial))
                ):
                    record = rank
                if costs.penalised_cost(trial) <= costs.penalised_cost(current) + threshold:
                    current = trial
            costs = self._steer(np.mean(broken, axis=0))
            batches += 1
            self._budget.iterations += BATCH
        self._finish(current)

    def _steer(self, broken_shares: Array) -> pyvrp.CostEvaluator:
        penalties = self._penalties * np.exp(STEERING * (broken_shares - BROKEN_SHARE))
        self._penalties = penalties.clip(self._local_search.fair_penalty / 100, STRICTEST)
        return self._local_search.costs(self._penalties)

    def _after_two_opt(self, solution: pyvrp.Solution) -> pyvrp.Solution:
        routes = self._local_search.routes(solution)
        return self._local_search.solution(list(map(two_opt, self._instance.tours, routes)))

    def _finish(self, last: pyvrp.Solution) -> None:
        """A run usually ends just over a limit, so it is brought back in two ways."""
        local_search = self._local_search
        strict = local_search.improve(
            last, local_search.costs(np.full(3, STRICTEST)), exhaustive=True
        )
        self.best = repair(self._instance, self.best)
        for solution in last, strict:
            self._offer(repair(self._instance, local_search.routes(solution)))

    def _offer(self, routes: list[Route]) -> bool:
        """Keeps the routes if they are the best yet. Were they feasible?"""
        feasible = self._instance.is_feasible(routes)
        if feasible:
            self.best = max(self.best, routes, key=self._instance.objective)
        return feasible
