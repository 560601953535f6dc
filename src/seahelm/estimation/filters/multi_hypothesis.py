"""The default estimator: a mixture for each explanation of the ranges, weighed by its evidence.

The first relies on what the operator stated, which makes it the quickest and most accurate when
that is right. The others rely on little, and take over if they predict the ranges better. All run
as one batch.
"""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from seahelm.core.arrays import Array, Mask, Scalar, namespace, outer, unrolled_sum
from seahelm.estimation.filters import mixture
from seahelm.estimation.filters.assumptions import SOLO_EXPLANATIONS, Assumptions, explanation_table
from seahelm.estimation.filters.gaussians import (
    COMPONENTS,
    DELAY,
    DEPTH,
    HALF,
    POSITION,
    RANGE_SCALE,
    VELOCITY,
    calibration_part,
    congruence,
    motion_part,
)
from seahelm.estimation.filters.interface import Belief, Ping
from seahelm.estimation.filters.mixture import Mixture
from seahelm.estimation.filters.motion_models import model_table
from seahelm.models.mission import Mission

NEGLIGIBLE_SHARE = 0.01
"""Components this light beside the heaviest stay out of the belief, however far away they are."""


class Explained(NamedTuple):
    mixtures: Mixture
    chances: Annotated[Array, "explanation *batch"]


@dataclass(frozen=True)
class MultiHypothesis:
    """With one explanation, it checks nothing, and doubts only missions marked as `doubted`."""

    hypotheses: int = 8
    explanations: int = SOLO_EXPLANATIONS
    draws_shape: tuple[int, ...] = (0,)

    def start(self, mission: Mission) -> Explained:
        assumed = Assumptions.of(mission, self.explanations)
        priors = explanation_table(self.explanations, mission.speed_mps).prior + 0 * assumed.depth_m
        return Explained(mixture.start(assumed, mission, self.hypotheses), priors / sum(priors))

    def predict(self, state: Explained, mission: Mission, elapsed_s: Scalar) -> Explained:
        return state._replace(mixtures=mixture.predict(state.mixtures, mission, elapsed_s))

    def correct(
        self, state: Explained, mission: Mission, ping: Ping, draws: Array
    ) -> tuple[Explained, Mask]:
        for_each = ping._replace(position_m=ping.position_m[:, None])
        mixtures, verdict = mixture.correct(state.mixtures, mission, for_each)
        chances = state.chances * verdict.evidence
        chances = chances / chances.sum(axis=0)
        accepted = ping.heard & ((chances * verdict.direct_chance).sum(axis=0) > 0.5)
        floor = explanation_table(self.explanations, mission.speed_mps).onset_chance
        return Explained(mixtures, chances + floor), accepted

    def belief(self, state: Explained) -> Belief:
        (means, covariances), noise = state.mixtures.gaussians, state.mixtures.noise
        weights = state.chances * state.mixtures.weights
        heaviest = weights.max(axis=(*COMPONENTS, 2))
        xp = namespace(heaviest)
        weights = xp.maximum(weights / heaviest - NEGLIGIBLE_SHARE, 0.0)
        shares = weights / weights.sum(axis=(*COMPONENTS, 2))

        def expected(values: Array, axis: int) -> Array:
            return unrolled_sum(unrolled_sum(shares * values, axis), axis).sum(axis=axis)

        mean = expected(means, axis=1)
        deviation = means - mean[:, None, None, None]
        own = noise.widening * congruence(motion_part, covariances)
        model, motion = model_table(state.chances), motion_part(deviation)
        spread = outer(deviation[DEPTH:HALF], deviation[:HALF])
        calibration = expected(noise.widening * calibration_part(covariances) + spread, axis=2)
        return Belief(
            mean[POSITION],
            mean[VELOCITY],
            expected(own + outer(motion, motion), axis=2),
            mean[DEPTH],
            mean[RANGE_SCALE],
            expected(model.wander_rad2ps + 2 * model.renewal_hz, axis=0),
            calibration[0, DEPTH],
            mean[DELAY],
            xp.sqrt(expected(noise.variance_m2, axis=0)),
            calibration,
        )
