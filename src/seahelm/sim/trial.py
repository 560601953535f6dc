"""Run a pilot and an estimator through many missions, and keep what is needed to judge them."""

from typing import Annotated, Any, NamedTuple

import jax
import numpy as np

from seahelm.core.arrays import Array
from seahelm.core.ellipse import holds
from seahelm.estimation.filters import Estimator
from seahelm.learn.speedups import compiled
from seahelm.models.tracking_world import Conditions
from seahelm.pilots.interface import Pilot
from seahelm.sim.bound import error_bound_m
from seahelm.sim.rollout import StepRecord, rollout
from seahelm.sim.scenario import Scenario

BATCH = 64

ByPing = Annotated[Array, "ping mission"]
Tracks = Annotated[Array, "ping east_north mission"]


class Trial(NamedTuple):
    error_m: ByPing
    bound_m: ByPing
    covered: ByPing
    """Whether the 95% ellipse held the truth."""
    vehicle_m: Tracks
    target_m: Tracks
    estimate_m: Tracks
    max_range_m: Annotated[Array, "mission"]

    @classmethod
    def of(cls, conditions: Conditions, records: StepRecord) -> "Trial":
        conditions, records = jax.tree.map(np.asarray, (conditions, records))
        belief, world = records.view.belief, records.world
        error_m = np.moveaxis(belief.position_m - world.target.position_m, 0, 1).astype(float)
        covariance = np.moveaxis(belief.covariance, 0, 2).astype(float)
        return cls(
            # An estimate that is not a number is as wrong as can be.
            np.nan_to_num(np.hypot(*error_m), nan=1e9),
            error_bound_m(conditions, records),
            holds(covariance, error_m),
            world.vehicle.position_m,
            world.target.position_m,
            belief.position_m,
            conditions.channel.max_range_m,
        )


def run_trial(
    scenario: Scenario, estimator: Estimator[Any], pilot: Pilot, missions: int, seed: int
) -> Trial:
    """One seed gives every pilot and estimator the same missions, and the same noise in them."""
    rollout_batch = compiled(lambda key: rollout(scenario, estimator, pilot, key, BATCH))
    # Training numbers its rounds from 0, so no trial repeats an episode that was trained on.
    stream = jax.random.fold_in(jax.random.key(seed), 2**32 - 1)
    batches = [
        Trial.of(*rollout_batch(jax.random.fold_in(stream, first)))
        for first in range(0, missions, BATCH)
    ]
    return Trial(
        *(np.concatenate(parts, -1)[..., :missions] for parts in zip(*batches, strict=True))
    )
