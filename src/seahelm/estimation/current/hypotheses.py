"""A Kalman filter for states that may jump, as a mixture over when they did and which."""

from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array


class Hypotheses(NamedTuple):
    """Gaussians along the first axis. `weights` need not sum to one."""

    weights: Array
    means: Array
    covariances: Array

    @classmethod
    def joined(cls, *parts: "Hypotheses") -> "Hypotheses":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    @property
    def shares(self) -> Array:
        weights = self.weights + np.finfo(float).tiny  # all may have underflowed
        return weights / weights.sum()

    def predict(self, transition: Array, variances: Array) -> "Hypotheses":
        covariances = transition @ self.covariances @ transition.T + np.diag(variances)
        return Hypotheses(self.weights, self.means @ transition.T, covariances)

    def widened(self, chance: float, variances: Array) -> "Hypotheses":
        """The case in which the states have taken a step."""
        covariances = self.covariances + variances[..., None] * np.eye(self.means.shape[1])
        return Hypotheses(chance * self.weights, self.means, covariances)

    def redrawn(self, chance: float, state: int, mean: float, variance: float) -> "Hypotheses":
        """The case in which one state has a new value, which owes nothing to its last."""
        means, covariances = self.means.copy(), self.covariances.copy()
        covariances[:, state] = covariances[:, :, state] = 0
        means[:, state], covariances[:, state, state] = mean, variance
        return Hypotheses(chance * self.weights, means, covariances)

    def update(self, rows: Array, measured: Array, variance: float) -> "Hypotheses":
        """For `measured = rows @ state`, with independent noise on each."""
        weights, means, covariances = self
        for row, value in zip(rows, measured, strict=True):
            crosses = covariances @ row
            spreads, innovations = crosses @ row + variance, value - means @ row
            squares = innovations**2 / spreads
            weights = weights * np.exp((squares.min() - squares) / 2) / np.sqrt(spreads)
            gains = crosses / spreads[:, None]
            means = means + gains * innovations[:, None]
            covariances = covariances - gains[:, :, None] * crosses[:, None]
        return Hypotheses(weights, means, (covariances + covariances.mT) / 2)

    def pruned(self, count: int) -> "Hypotheses":
        kept = np.argsort(-self.weights, kind="stable")[:count]
        return Hypotheses(self.shares[kept], self.means[kept], self.covariances[kept])

    def moments(self) -> tuple[Array, Array]:
        """The mean and covariance of the whole."""
        shares = self.shares
        mean = shares @ self.means
        deviations = self.means - mean
        within = np.einsum("h,hij->ij", shares, self.covariances)
        return mean, within + (shares * deviations.T) @ deviations
