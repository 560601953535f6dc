"""Where unseen litter probably is, and where it comes from.

The map is a particle PHD filter: each particle's `weight` is an expected number of pieces. Sources
shed particles, the drift carries them, and a lookout that passes takes away the share that it
would have seen. A piece that is found is tracked on its own, and credited to the sources whose
particles lay round it. Each source's rate has a gamma prior, so

    rate = (shape + finds) / (shape / usual rate + exposure),

where `exposure_s` is how many seconds of its output have been looked for. The functions are pure,
fixed in shape, and take their draws from low-discrepancy sequences.
"""

import math
from functools import cache
from typing import NamedTuple

import numpy as np

from seahelm.core.arrays import TINY, Array, Scalar, Vector, clamp, namespace
from seahelm.core.plane import cross, dot, length
from seahelm.models.harbour import SHORE_SOURCES, WATER_SOURCES, Harbour

MEMORY_S = 7 * 86_400.0
"""What was learned of the sources counts for a factor of e less after this long."""
LOOK_SIGHTS = 0.35
"""A piece that is in sight for a run of this many sights is missed one time in e."""

_BIRTHS = 32
_FIRST_STOCK_S, _AFLOAT_S = 3 * 3_600.0, 3 * 86_400.0
_DIFFUSIVITY_M2PS = 0.03
_JUST_SHED_S, _EXPLORED_S = 600.0, 2 * 3_600.0
# Most of a shore sheds nothing and a drain sheds much, which is a small shape.
_SHAPES = np.repeat([0.065, 3.0], [SHORE_SOURCES, WATER_SOURCES])
_KINDS = np.repeat(np.eye(2), [SHORE_SOURCES, WATER_SOURCES], axis=1)
_USUAL_RATE_PS, _USUAL_FINDS = 3 / 3_600, 3.0  # of each kind of source, and what that counts for
_LASTING_ERROR = 0.7  # of the drift's, as a particle keeps its own for life
_CREDIT_SIGHTS = 1.4
# A find is credited once, before a drain is known as one. Without this, open water gets too much.
_SHORE_ODDS = 4.5
_GOLDEN = (math.sqrt(5) - 1) / 2


class LitterMap(NamedTuple):
    """Particles, each with its own standard `error` in the drift, and then the sources."""

    points_m: Vector
    weight: Array
    age_s: Array
    error: Vector
    source: Array
    finds: Array
    exposure_s: Array
    rate_ps: Array
    steps: Scalar

    @classmethod
    def unknown(cls, harbour: Harbour, particles: int) -> "LitterMap":
        xp, zeros = namespace(harbour.way_m), 0 * harbour.source_spacing_m
        steps, rate_ps = xp.asarray(0), _rates_ps(zeros, zeros)
        born = _shed(harbour, rate_ps, particles, _FIRST_STOCK_S, steps)
        return cls(*born, zeros, zeros, rate_ps, steps)

    def unexplored_share(self, harbour: Harbour) -> Array:
        """By source: near 1 for a stretch of wall that may be a drain, for all that is known."""
        return harbour.on_wall / (1 + (self.exposure_s / _EXPLORED_S) ** 2)

    def thinned(self, step: int) -> "LitterMap":
        """Every so many particles, with their weights as they were."""
        return self._replace(
            **{name: getattr(self, name)[..., ::step] for name in self._fields[:5]}
        )

    def drifted(
        self, harbour: Harbour, velocity_mps: Vector, sd_mps: Scalar, elapsed_s: Scalar
    ) -> "LitterMap":
        """`sd_mps` is the error of the particles' velocities, each way."""
        xp, count, steps = namespace(self.weight), len(self.weight), self.steps + 1
        walk_m = xp.sqrt(2 * _DIFFUSIVITY_M2PS * elapsed_s) * _normals(count, steps)
        step_m = (velocity_mps + _LASTING_ERROR * sd_mps * self.error) * elapsed_s + walk_m
        points_m, within = harbour.moved(self.points_m, step_m)
        weight = self.weight * within * xp.exp(-elapsed_s / _AFLOAT_S)
        older = points_m, weight, self.age_s + elapsed_s, self.error, self.source
        born = _shed(harbour, self.rate_ps, _BIRTHS, elapsed_s, steps)
        pool = [xp.concat(pair, axis=-1) for pair in zip(older, born, strict=True)]
        emphasis = _emphasis(self.rate_ps)[pool[-1]]
        kept = strata(pool[1] * emphasis, count, steps)
        points_m, _, age_s, error, source = (column[..., kept] for column in pool)
        weight, decay = pool[1] @ emphasis / count / emphasis[kept], xp.exp(-elapsed_s / MEMORY_S)
        learned = decay * self.finds, decay * self.exposure_s, self.rate_ps
        return LitterMap(points_m, weight, age_s, error, source, *learned, steps)._learned()

    def looked(self, from_m: Vector, to_m: Vector, sight_m: Scalar) -> "LitterMap":
        seen = self.weight * chance_seen(self.points_m, from_m[:, None], to_m[:, None], sight_m)
        exposure_s = self.exposure_s + _sums(self.source, seen) / self.rate_ps
        return self._replace(weight=self.weight - seen, exposure_s=exposure_s)

    def found(
        self, harbour: Harbour, pieces_m: Vector, counts: Array, sight_m: Scalar
    ) -> "LitterMap":
        """After `counts` new pieces were seen at each of `pieces_m`."""

        def near(points_m: Vector, radius_m: Array) -> Array:
            offsets_m = points_m[:, None] - pieces_m[..., None]
            return 1 / (1 + (dot(offsets_m, offsets_m) / radius_m**2) ** 2) ** 2

        favour = 1 + (_SHORE_ODDS - 1) * harbour.on_wall
        drifted = near(self.points_m, _CREDIT_SIGHTS * sight_m) * self.weight * favour[self.source]
        fresh = near(harbour.sources_m, sight_m + harbour.source_spacing_m / 2)
        # A piece at the open edge is more likely on its way out than just in.
        fresh = fresh * self.rate_ps * favour * (harbour.on_wall + _KINDS[1]) * _JUST_SHED_S
        shares = counts / (drifted.sum(axis=1) + fresh.sum(axis=1) + TINY)
        credit = _sums(self.source, shares @ drifted) + shares @ fresh
        return self._replace(finds=self.finds + credit)

    def _learned(self) -> "LitterMap":
        """What a source shed earlier, and is still afloat, changes with its rate."""
        rate_ps = _rates_ps(self.finds, self.exposure_s)
        weight = self.weight * (rate_ps / self.rate_ps)[self.source]
        return self._replace(weight=weight, rate_ps=rate_ps)


def chance_seen(points_m: Vector, from_m: Vector, to_m: Vector, sight_m: Scalar) -> Array:
    """By a lookout on a straight leg. The chances on two legs combine to that on their sum."""
    xp, run_m = namespace(points_m), length(to_m - from_m)
    course = (to_m - from_m) / (run_m + 1e-6)
    along_m = dot(points_m, course) - dot(from_m, course)
    across_m = cross(course, points_m) - cross(course, from_m)
    half_m = xp.sqrt(xp.maximum(sight_m**2 - across_m**2, 0))
    in_sight_m = clamp(along_m + half_m, 0, run_m) - clamp(along_m - half_m, 0, run_m)
    return 1 - xp.exp(-in_sight_m / (LOOK_SIGHTS * sight_m))


def strata(weights: Array, count: int, steps: Scalar) -> Array:
    """Systematic sampling: `count` indices, each as often as its share of the weights."""
    xp, totals = namespace(weights), namespace(weights).cumsum(weights)
    ends = totals * count / (totals[-1] + TINY) + _GOLDEN * (steps % 4_096) % 1
    # A sample's index is the number of weights that end before it.
    ending = _sums(xp.minimum(ends, count).astype("int32"), xp.ones(len(weights)), count + 1)
    return xp.minimum(xp.cumsum(ending[:-1]), len(weights) - 1).astype("int32")


def _rates_ps(finds: Array, exposure_s: Array) -> Array:
    """The shore's usual rate and the open water's are each learned from all of their kind."""
    prior_s = _USUAL_FINDS / _USUAL_RATE_PS * _KINDS.sum(axis=1)
    usual_ps = (_USUAL_FINDS + finds @ _KINDS.T) / (prior_s + exposure_s @ _KINDS.T) @ _KINDS
    return (finds + _SHAPES) / (exposure_s + _SHAPES / usual_ps)


def _emphasis(rate_ps: Array) -> Array:
    """Quiet sources get more than their share of particles, or none would be found out."""
    xp = namespace(rate_ps)
    return 1 / xp.sqrt(xp.sqrt(rate_ps))


def _shed(
    harbour: Harbour, rate_ps: Array, count: int, elapsed_s: Scalar, steps: Scalar
) -> tuple[Vector, Array, Array, Vector, Array]:
    xp, emphasis = namespace(rate_ps), _emphasis(rate_ps)
    source = strata(rate_ps * emphasis, count, steps)
    scatter_m = harbour.source_spacing_m[source] / 3 * _normals(count, steps + 1_000)
    points_m, within = harbour.moved(harbour.sources_m[:, source], scatter_m)
    weight = within * (rate_ps @ emphasis) * elapsed_s / count / emphasis[source]
    return points_m, weight, xp.full(count, elapsed_s / 2), _normals(count, steps + 2_000), source


def _sums(bins: Array, values: Array, count: int = SHORE_SOURCES + WATER_SOURCES) -> Array:
    if isinstance(values, np.ndarray):
        return np.bincount(bins, values, count)
    return namespace(values).zeros(count).at[bins].add(values)


def _normals(count: int, steps: Scalar) -> Vector:
    """A stretch of a fixed table of draws, which begins elsewhere at each step."""
    xp, table = namespace(steps), _table()
    return xp.asarray(table)[:, (xp.arange(count) + steps % 4_096 * 1_571) % table.shape[1]]


@cache
def _table() -> Vector:
    """The legacy generator, whose stream no release of NumPy will change, so that runs replay."""
    return np.random.RandomState(0).standard_normal((2, 4_096))
