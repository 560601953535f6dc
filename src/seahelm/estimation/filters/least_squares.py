"""The paper's unconstrained least squares over recent ranges. It takes the target to be still."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from seahelm.core.arrays import TINY, Array, Mask, Matrix, Scalar, Vector, choose, namespace, outer
from seahelm.core.plane import dot, vector
from seahelm.core.speedups import materialise, total
from seahelm.estimation.filters.assumptions import RANGE_SCALE_SD, first_depth_m
from seahelm.estimation.filters.interface import Belief, Ping
from seahelm.models.mission import Mission


class RangeWindow(NamedTuple):
    """The latest answered pings, newest first. `filled` is 1 for a real one and 0 for none yet."""

    positions_m: Annotated[Array, "east_north ping *batch"]
    planar_m2: Annotated[Array, "ping *batch"]
    filled: Annotated[Array, "ping *batch"]
    depth_m: Scalar
    noise_m2: Scalar


@dataclass(frozen=True)
class LeastSquares:
    pings: int = 30
    draws_shape: tuple[int, ...] = (0,)

    def start(self, mission: Mission) -> RangeWindow:
        xp = namespace(mission.speed_mps)
        zero = xp.zeros_like(mission.speed_mps)
        empty = xp.zeros((self.pings, *zero.shape), dtype=zero.dtype)
        return RangeWindow(xp.asarray([empty, empty]), empty, empty, zero, mission.range_noise_m**2)

    def predict(self, state: RangeWindow, mission: Mission, elapsed_s: Scalar) -> RangeWindow:
        return state

    def correct(
        self, state: RangeWindow, mission: Mission, ping: Ping, draws: Array
    ) -> tuple[RangeWindow, Mask]:
        xp = namespace(state.filled)
        # A wrong depth shifts every equation alike and drops out, provided that it never changes.
        depth_m = xp.where(state.filled[0] > 0, state.depth_m, first_depth_m(mission, ping))
        planar_m2 = ping.range_m**2 - (depth_m - ping.depth_m) ** 2
        shifted = RangeWindow(
            xp.concat([ping.position_m[:, None], state.positions_m[:, :-1]], axis=1),
            xp.concat([planar_m2[None], state.planar_m2[:-1]]),
            xp.concat([xp.ones_like(planar_m2)[None], state.filled[:-1]]),
            depth_m,
            state.noise_m2,
        )
        return choose(ping.heard, shifted, state), ping.heard

    def belief(self, state: RangeWindow) -> Belief:
        xp = namespace(state.filled)
        position_m, covariance_m2 = _solve(state)
        nothing = xp.zeros_like(covariance_m2)
        covariance = xp.concat(
            [xp.concat([covariance_m2, nothing], axis=1), xp.concat([nothing, nothing], axis=1)]
        )
        zero = nothing[0, 0]
        return Belief(position_m, nothing[0], covariance, state.depth_m, zero + 1, zero)


def _solve(window: RangeWindow) -> tuple[Vector, Matrix]:
    """Fit |p|^2 - r^2 = 2 p.q + constant, for vehicle positions p and the target's position q."""
    xp = namespace(window.filled)
    count = total(window.filled) + TINY
    # Uncentred, float32 errs by metres a few kilometres from the origin.
    centre_m = materialise(vector(*map(total, window.positions_m)) / count)
    mean_planar_m2 = materialise(total(window.planar_m2) / count)
    east, north = window.filled * (window.positions_m - centre_m[:, None])
    east_east, north_north, mixed = total(east**2), total(north**2), total(east * north)
    mean_side_m2 = materialise((east_east + north_north) / count - mean_planar_m2)
    sides_m2 = window.filled * (east**2 + north**2 - window.planar_m2 - mean_side_m2) / 2

    # A faint pull to the centre keeps one ping, or a straight line, from being singular.
    east_east, north_north = east_east + 2 * window.noise_m2, north_north + 2 * window.noise_m2
    determinant = xp.maximum(east_east * north_north - mixed**2, 1e-6 * mixed**2)
    inverse = xp.asarray([[north_north, -mixed], [-mixed, east_east]]) / determinant
    solution_m = materialise(
        dot(inverse, vector(total(east * sides_m2), total(north * sides_m2))[:, None])
    )

    residuals_m2 = sides_m2 - east * solution_m[0] - north * solution_m[1]
    scatter_m4 = total(residuals_m2**2) / xp.maximum(count - 3, 1.0)
    ring_m2 = xp.abs(mean_planar_m2) + window.noise_m2
    covariance_m2 = inverse * xp.maximum(scatter_m4, ring_m2 * window.noise_m2)
    scale_error_m = 2 * RANGE_SCALE_SD * solution_m
    return centre_m + solution_m, covariance_m2 + outer(scale_error_m, scale_error_m)
