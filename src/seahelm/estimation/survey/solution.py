"""One answer from a posterior, with a covariance that covers the others."""

from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import Array
from seahelm.estimation.survey.posterior import Posterior

_APART_SDS = 4.0
_CREDIBLE_WEIGHT = 0.01
_COMPACT_SHARE_OF_GAP = 0.2
_ALTERNATIVE_WEIGHT = 0.25
"""Counting an alternative at least this much puts it within two standard deviations."""


class Solution(NamedTuple):
    """`alternative` is a second, separate solution. `diffuse` means a continuum of them."""

    state: Array
    covariance: Array
    alternative: Array | None
    diffuse: bool


def solution(posterior: Posterior) -> Solution:
    weight, states, covariances = posterior
    chosen = _most_central(weight, states)
    offsets = states - states[chosen]
    about_chosen = covariances + offsets[:, :, None] * offsets[:, None, :]
    covariance = np.tensordot(weight, about_chosen, axes=1)

    precision = np.linalg.inv(covariances[chosen, :3, :3])
    apart = ((offsets[:, :3] @ precision) * offsets[:, :3]).sum(axis=1) > _APART_SDS**2
    weight_apart = weight[apart].sum()
    if weight_apart < _CREDIBLE_WEIGHT:
        return Solution(states[chosen], covariance, alternative=None, diffuse=False)

    alternative = _most_central(weight * apart, states)
    scatter_m = np.sqrt(
        weight[apart] @ _squared_gaps_m2(states[apart], states[alternative]) / weight_apart
    )
    if scatter_m > _COMPACT_SHARE_OF_GAP * np.linalg.norm(offsets[alternative, :3]):
        return Solution(states[chosen], covariance, alternative=None, diffuse=True)
    covariance += max(_ALTERNATIVE_WEIGHT - weight_apart, 0) * about_chosen[alternative]
    return Solution(states[chosen], covariance, states[alternative], diffuse=False)


def _most_central(weight: Array, states: Array) -> int:
    """The likely component nearest the mean, which itself may lie where no range fits."""
    gaps_m2 = _squared_gaps_m2(states, weight @ states / weight.sum())
    return int(np.where(weight > 0.1 * weight.max(), gaps_m2, np.inf).argmin())


def _squared_gaps_m2(states: Array, other: Array) -> Array:
    return ((states - other)[:, :3] ** 2).sum(axis=1)
