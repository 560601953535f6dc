"""What the innovations show of the ranges' noise, and of whether the model fits them at all."""

from typing import NamedTuple

from seahelm.core.arrays import Array, Mask, Scalar, clamp, namespace
from seahelm.estimation.filters.gaussians import COMPONENTS

FIX_NOISE_SHARE = 0.35
"""The fixes' noise as a share of the ranges', until the ranges themselves show the sum."""
DOUBTED_NOISE_RATIO = 5.0
"""A filter that starts too sure rejects good ranges. One that starts vague soon learns better."""
PRIOR_PINGS, MEMORY_PINGS = 12.0, 150.0
DOUBTED_PRIOR_PINGS, DOUBTED_MEMORY_PINGS = 3.0, 40.0
CORRELATION_PINGS = 40.0
CHANCE_CORRELATION = 0.25


class Noise(NamedTuple):
    variance_m2: Scalar
    """Of a direct range: as stated, or more if the ranges show more."""
    first_m2: Scalar
    pings: Scalar
    memory_pings: Scalar
    rise: Scalar
    """The variance after the last ping, over that before. Earlier ranges were just as noisy, so
    the next prediction scales the covariances to match. Below `first_m2` it does not, as that
    also stands for the first ranges' poor linearisation."""
    innovation: Scalar
    """The last, in standard deviations."""
    correlation: Scalar
    """Between each innovation and the next. Noise has none."""

    @classmethod
    def first(cls, stated_m: Scalar, doubts: Mask) -> "Noise":
        xp = namespace(stated_m)
        ratio = xp.where(doubts, DOUBTED_NOISE_RATIO**2, 1 + FIX_NOISE_SHARE**2) + 0 * stated_m
        pings = xp.where(doubts, DOUBTED_PRIOR_PINGS, PRIOR_PINGS) + 0 * ratio
        memory_pings = xp.where(doubts, DOUBTED_MEMORY_PINGS, MEMORY_PINGS) + 0 * ratio
        first_m2, zero = ratio * stated_m**2, 0 * ratio
        return cls(first_m2, first_m2, pings, memory_pings, zero + 1, zero, zero)

    def after(self, stated_m: Scalar, direct: Array, innovation: Array, sd_m: Array) -> "Noise":
        """One Newton step on the variance's logarithm, over the ranges taken for direct.

        `direct` is each component's weight, times the chance that it took the range for direct.
        """
        xp = namespace(direct)
        noise_share = self.variance_m2 / sd_m**2
        information = (direct * (noise_share * innovation) ** 2).sum(axis=COMPONENTS)
        pings = xp.minimum(self.pings + information, self.memory_pings)
        change = (direct * noise_share * (innovation**2 - 1)).sum(axis=COMPONENTS) / pings
        variance_m2 = xp.maximum(self.variance_m2 * xp.exp(change), stated_m**2)

        heard = direct.sum(axis=COMPONENTS)
        latest = (direct * innovation).sum(axis=COMPONENTS)
        product = clamp(latest * self.innovation, -2.0, 2.0)
        return Noise(
            variance_m2,
            self.first_m2,
            pings,
            self.memory_pings,
            xp.maximum(variance_m2, self.first_m2) / xp.maximum(self.variance_m2, self.first_m2),
            latest + (1 - heard) * self.innovation,
            self.correlation + (product - heard * self.correlation) / CORRELATION_PINGS,
        )

    @property
    def widening(self) -> Scalar:
        """Errors that follow one another average out more slowly: this multiplies the variance."""
        beyond = (self.correlation - CHANCE_CORRELATION) / (1 - CHANCE_CORRELATION)
        beyond = clamp(beyond, 0.0, 0.9)
        return (1 + beyond) / (1 - beyond)
