"""The paper's optional filter on any estimator's output: a weighted mean of recent positions."""

from dataclasses import dataclass
from typing import Annotated, Any, NamedTuple

from seahelm.core.arrays import TINY, Array, Mask, Scalar, Vector, column, namespace, outer
from seahelm.estimation.filters.interface import Belief, Estimator, Ping
from seahelm.models.mission import Mission


class SmoothedState(NamedTuple):
    inner: Any
    positions_m: Annotated[Array, "east_north estimate *batch"]
    filled: Annotated[Array, "estimate *batch"]


@dataclass(frozen=True)
class Smoothed:
    """Weights fall evenly with age. It steadies a jumpy estimate, and lags a moving target."""

    inner: Estimator[Any]
    estimates: int

    @property
    def draws_shape(self) -> tuple[int, ...]:
        return self.inner.draws_shape

    def start(self, mission: Mission) -> SmoothedState:
        xp, like = namespace(mission.speed_mps), mission.speed_mps
        positions_m = xp.zeros((2, self.estimates, *like.shape), dtype=like.dtype)
        return SmoothedState(self.inner.start(mission), positions_m, positions_m[0])

    def predict(self, state: SmoothedState, mission: Mission, elapsed_s: Scalar) -> SmoothedState:
        return state._replace(inner=self.inner.predict(state.inner, mission, elapsed_s))

    def correct(
        self, state: SmoothedState, mission: Mission, ping: Ping, draws: Array
    ) -> tuple[SmoothedState, Mask]:
        xp = namespace(state.filled)
        inner, accepted = self.inner.correct(state.inner, mission, ping, draws)
        latest_m = self.inner.belief(inner).position_m
        positions_m = xp.concat([latest_m[:, None], state.positions_m[:, :-1]], axis=1)
        filled = xp.concat([xp.ones_like(state.filled[:1]), state.filled[:-1]])
        return SmoothedState(
            inner,
            xp.where(ping.heard, positions_m, state.positions_m),
            xp.where(ping.heard, filled, state.filled),
        ), accepted

    def belief(self, state: SmoothedState) -> Belief:
        xp = namespace(state.filled)
        belief = self.inner.belief(state.inner)
        weights = state.filled * column(xp.arange(self.estimates, 0, -1), state.filled[0])
        behind_m = state.positions_m - state.positions_m[:, :1]
        lag_m: Vector = (weights * behind_m).sum(axis=1) / (weights.sum(axis=0) + TINY)
        # The ellipse grows by the lag, so that it still holds the inner estimate.
        lag = xp.concat([lag_m, xp.zeros_like(lag_m)])
        return belief._replace(
            position_m=belief.position_m + lag_m, covariance=belief.covariance + outer(lag, lag)
        )
