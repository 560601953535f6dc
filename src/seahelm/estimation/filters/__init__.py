"""Ways to turn ranges into a position, behind one interface."""

from typing import Any, Literal, TypeAlias

from seahelm.estimation.filters.interface import Belief, Estimator, Ping
from seahelm.estimation.filters.least_squares import LeastSquares
from seahelm.estimation.filters.multi_hypothesis import MultiHypothesis
from seahelm.estimation.filters.particle import ParticleFilter
from seahelm.estimation.filters.smoothing import Smoothed

__all__ = [
    "Belief",
    "Estimator",
    "EstimatorName",
    "LeastSquares",
    "MultiHypothesis",
    "ParticleFilter",
    "Ping",
    "Smoothed",
    "named_estimator",
]

EstimatorName: TypeAlias = Literal["multi-hypothesis", "least-squares", "particle"]


def named_estimator(name: EstimatorName, smoothing: int = 0) -> Estimator[Any]:
    """With its default settings, averaged over the last `smoothing` estimates."""
    estimators: dict[EstimatorName, Estimator[Any]] = {
        "multi-hypothesis": MultiHypothesis(),
        "least-squares": LeastSquares(),
        "particle": ParticleFilter(),
    }
    return Smoothed(estimators[name], smoothing) if smoothing > 1 else estimators[name]
