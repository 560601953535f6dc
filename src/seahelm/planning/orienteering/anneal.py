"""Simulated annealing over PyVRP's step: perturb some neighbours, then descend."""

from collections.abc import Sequence

import numpy as np
import pyvrp

from seahelm.core.arrays import Array
from seahelm.planning.orienteering.effort import Budget, Progress
from seahelm.planning.orienteering.engine import STRICTEST, Engine
from seahelm.planning.orienteering.moves import mend, untangle
from seahelm.planning.orienteering.tours import Problem, Route

BATCH = 10
"""Steps between changes to the temperature and the penalties."""
BATCHES_TO_UNTANGLE = 5
LAST_HEAT = 0.03
BROKEN_SHARE = 0.75
"""Penalties are steered so that this share of steps break a limit: good routes lie right on it."""
STEERING = 0.3


class Annealer:
    """Keeps the best feasible routes that it has seen, over any number of runs."""

    def __init__(
        self, problem: Problem, routes: list[Route], budget: Budget, rng: np.random.Generator
    ) -> None:
        self.best = routes
        self._problem, self._budget, self._rng = problem, budget, rng
        typical_value = max(problem.merit(routes)[0], problem.value.max())
        self._engine = Engine(problem, typical_value, int(rng.integers(2**31)))
        self._penalties = np.full(3, self._engine.fair_penalty)

    def run(self, start: Sequence[Route], heat: float, progress: Progress) -> None:
        """Cools from `heat`: the loss that is commonly accepted, in pieces of average value.

        Once nothing is left to collect, it counts in legs of average length instead.
        """
        engine = self._engine
        costs = engine.costs(self._penalties)
        current = engine.improve(engine.solution(start), costs, exhaustive=True)
        record = -1, 0
        batches = 0
        while (done := progress()) < 1:
            if batches % BATCHES_TO_UNTANGLE == 0:
                current = min(current, self._untangled(current), key=costs.penalised_cost)
                cleared = self._problem.is_cleared(self.best)
            total = current.distance() if cleared else current.prizes()
            temperature = total / max(current.num_clients(), 1) * heat * (LAST_HEAT / heat) ** done
            broken = []
            for leeway in (temperature * self._rng.exponential(size=BATCH)).tolist():
                trial = engine.improve(current, costs)
                broken.append(engine.broken(trial))
                rank = trial.prizes(), -trial.distance()
                if rank > record and trial.is_feasible() and self._offer(engine.routes(trial)):
                    record = rank
                if costs.penalised_cost(trial) <= costs.penalised_cost(current) + leeway:
                    current = trial
            costs = self._steer(np.mean(broken, axis=0))
            batches += 1
            self._budget.iterations += BATCH
        self._finish(current)

    def _steer(self, broken_shares: Array) -> pyvrp.CostEvaluator:
        penalties = self._penalties * np.exp(STEERING * (broken_shares - BROKEN_SHARE))
        self._penalties = penalties.clip(self._engine.fair_penalty / 100, STRICTEST)
        return self._engine.costs(self._penalties)

    def _untangled(self, solution: pyvrp.Solution) -> pyvrp.Solution:
        routes = self._engine.routes(solution)
        return self._engine.solution(list(map(untangle, self._problem.tours, routes)))

    def _finish(self, last: pyvrp.Solution) -> None:
        """A run usually ends just over a limit, so it is brought back in two ways."""
        engine = self._engine
        strict = engine.improve(last, engine.costs(np.full(3, STRICTEST)), exhaustive=True)
        self.best = mend(self._problem, self.best)
        for solution in last, strict:
            self._offer(mend(self._problem, engine.routes(solution)))

    def _offer(self, routes: list[Route]) -> bool:
        """Keeps the routes if they are the best yet. Were they feasible?"""
        feasible = self._problem.is_feasible(routes)
        if feasible:
            self.best = max(self.best, routes, key=self._problem.merit)
        return feasible
