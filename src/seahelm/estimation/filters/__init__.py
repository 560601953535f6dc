"""Ways to turn ranges into a position, behind one interface."""

from typing import Any

from seahelm.core import plugins
from seahelm.core.errors import InputError
from seahelm.estimation.filters.interface import Belief, Estimator, Ping
from seahelm.estimation.filters.least_squares import LeastSquares
from seahelm.estimation.filters.multi_hypothesis import MultiHypothesis
from seahelm.estimation.filters.particle import ParticleFilter
from seahelm.estimation.filters.smoothing import Smoothed

__all__ = [
    "Belief",
    "Estimator",
    "LeastSquares",
    "MultiHypothesis",
    "ParticleFilter",
    "Ping",
    "Smoothed",
    "named_estimator",
]

ESTIMATORS = {
    "multi-hypothesis": MultiHypothesis,
    "least-squares": LeastSquares,
    "particle": ParticleFilter,
}


def named_estimator(name: str, smoothing: int = 0) -> Estimator[Any]:
    """Ours or a plug-in, with its default settings, averaged over `smoothing` estimates."""
    kind = plugins.find("estimator", name, ESTIMATORS)
    if not (isinstance(kind, type) and isinstance(estimator := kind(), Estimator)):
        raise InputError(
            f"the estimator {name!r} must be a class with draws_shape, start, predict, correct "
            "and belief"
        )
    return Smoothed(estimator, smoothing) if smoothing > 1 else estimator
