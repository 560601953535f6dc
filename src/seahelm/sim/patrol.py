"""One boat's patrol of a harbour, to be compiled: the true litter, and the map that it sails by.

The map and the legs are the ones that guidance runs. The boat is simpler: it sails straight, and
takes a fixed time to fetch each piece that it sees. All luck is drawn at the start, so two pilots
can meet the very same litter and weather.
"""

import math
from typing import NamedTuple

import jax
import jax.numpy as jnp
from jax.random import choice, normal, split, uniform

from seahelm.core.arrays import Array, Mask, Scalar, Vector
from seahelm.core.plane import length, unit
from seahelm.estimation.current.tide import PERIOD_S
from seahelm.estimation.litter_drift import NOISE_M2PS, OFF_WALL_M, DriftError
from seahelm.estimation.litter_map import LitterMap, chance_seen, strata
from seahelm.models.harbour import SHORE_SOURCES, WATER_SOURCES, Harbour
from seahelm.pilots.patrol.legs import STRIDE_SIGHTS, UNLOADING_S, Boat, Legs
from seahelm.sim.harbours import PatrolScenario

ESCAPE_S = 18 * 3_600.0
"""A piece that drifts out of the harbour costs as much as one that floats for this long."""

_MOST_DRAINS, _CREDITED, _WINDS = 3, 3, 64
_FIRST_STOCK_S, _RESTING_STEP_S, _HANDLING_S = 3 * 3_600.0, 1_200.0, 10.0
_TURN_S = 5.0
_SCATTER_M, _LEEWAY_SD_MPS, _DETOUR_SHARE = 5.0, 0.002, 0.4


class Conditions(NamedTuple):
    """What is drawn for an episode. The true drift is `off_forecast_mps` at the times `wind_s`."""

    trip_s: Scalar
    recharge_s: Scalar
    drift_mps: Vector
    tide_mps: Vector
    tide_rad: Scalar
    wind_s: Array
    off_forecast_mps: Vector
    shed_s: Array
    leeway_mps: Vector
    sighting_error: Vector


class Patrol(NamedTuple):
    """A piece is seen once the lookout's misses have used up its `luck`, which then exceeds 1."""

    conditions: Conditions
    boat: Boat
    litter: LitterMap
    error: DriftError
    pieces_m: Vector
    luck: Array
    gone: Mask
    resting_s: Scalar
    clock_s: Scalar
    collected: Scalar
    escaped: Scalar
    afloat_s: Scalar

    @property
    def afloat(self) -> Mask:
        return (self.conditions.shed_s <= self.clock_s) & ~self.gone

    @property
    def forecast_mps(self) -> Vector:
        drawn = self.conditions
        phase_rad = drawn.tide_rad + math.tau * self.clock_s / PERIOD_S
        return drawn.drift_mps + drawn.tide_mps * jnp.cos(phase_rad)

    @property
    def cost_h(self) -> Scalar:
        """All the hours that pieces have floated, with `ESCAPE_S` for each that got away."""
        return (self.afloat_s + ESCAPE_S * self.escaped) / 3_600

    def legs(self, harbour: Harbour) -> Legs:
        velocity_mps = self.forecast_mps + self.error.mean_mps
        return Legs.of(harbour, self.litter, velocity_mps[:, None], self.boat)


def reset(scenario: PatrolScenario, harbour: Harbour, sight_m: Scalar, key: jax.Array) -> Patrol:
    keys, length_s = iter(split(key, 8)), 3_600 * scenario.hours
    draws = iter(uniform(next(keys), (11,)))

    def drawn(low: float, high: float) -> Scalar:
        return low + (high - low) * next(draws)

    count = math.ceil(max(scenario.pieces_an_hour) * (length_s + _FIRST_STOCK_S) / 3_600)
    gaps_s = jax.random.exponential(next(keys), (count,)) * 3_600 / drawn(*scenario.pieces_an_hour)
    shed_s, (luck, anywhere) = gaps_s.cumsum() - _FIRST_STOCK_S, uniform(next(keys), (2, count))
    drains = choice(next(keys), len(harbour.on_wall), (_MOST_DRAINS,), p=1.0 * harbour.on_wall)
    drain = choice(next(keys), drains, (count,), p=uniform(next(keys), (_MOST_DRAINS,)))
    from_drain = (shed_s > 0) & (anywhere < drawn(0.3, 0.9))
    source = jnp.where(
        from_drain, drain, SHORE_SOURCES + (anywhere * 1e6).astype(int) % WATER_SOURCES
    )
    scatter, leeway, sighting_error = normal(next(keys), (3, 2, count))
    pieces_m, _ = harbour.moved(harbour.sources_m[:, source], _SCATTER_M * scatter)

    drift_mps, drift_rad = drawn(*scenario.drift_mps), drawn(0, math.tau)
    veer_rad = drawn(*scenario.veer_rad) * math.sqrt(scenario.hours / _WINDS)
    veered_rad = drift_rad + veer_rad * normal(next(keys), (_WINDS,)).cumsum()
    conditions = Conditions(
        drawn(*scenario.trip_s),
        drawn(*scenario.recharge_s),
        drift_mps * unit(drift_rad),
        drawn(*scenario.tide_mps) * unit(drawn(0, math.tau)),
        drawn(0, math.tau),
        jnp.linspace(0, length_s, _WINDS),
        drift_mps * (unit(veered_rad) - unit(drift_rad)[:, None]),
        shed_s,
        _LEEWAY_SD_MPS * leeway,
        sighting_error,
    )
    home_m, zero, speed_mps = jnp.zeros(2), jnp.zeros(()), drawn(*scenario.speed_mps)
    boat = Boat(home_m, unit(zero), home_m, conditions.trip_s * speed_mps, speed_mps, sight_m, zero)
    litter, error = LitterMap.unknown(harbour, scenario.particles), DriftError(home_m)
    pieces = pieces_m, luck, jnp.zeros(count, bool)
    return Patrol(conditions, boat, litter, error.predict(zero), *pieces, *[zero] * 5)


def step(harbour: Harbour, state: Patrol, goal_m: Vector, allowed: Mask) -> Patrol:
    """A stride towards a goal or, if that is not `allowed`, towards home to recharge."""
    drawn, boat, resting = state.conditions, state.boat, state.resting_s > 0
    here_m, goal_m = boat.position_m, jnp.where(allowed, goal_m, 0.0)
    leg_m = harbour.way(goal_m, here_m)[1] - here_m
    # The cells are too coarse to tell one bend from the next round the end of a pier.
    rounding = length(leg_m) < boat.sight_m
    leg_m = jnp.where(rounding, goal_m - here_m, leg_m)
    stride_m = jnp.where(rounding, 2.0, STRIDE_SIGHTS) * boat.sight_m
    run_m = ~resting * jnp.minimum(length(leg_m), stride_m)
    heading = leg_m / (length(leg_m) + 1e-6)
    there_m = here_m + run_m * heading

    looked_to_m = jnp.where(boat.range_m > length(here_m), there_m, here_m)
    chance = chance_seen(state.pieces_m, here_m[:, None], looked_to_m[:, None], boat.sight_m)
    luck = state.luck / (1 - state.afloat * chance)
    found, fetch_s = state.afloat & (luck > 1), boat.sight_m / boat.speed_mps
    sailing_s = (
        run_m / boat.speed_mps + found.sum() * (_DETOUR_SHARE * fetch_s + _HANDLING_S) + _TURN_S
    )
    elapsed_s = jnp.where(resting, jnp.minimum(state.resting_s, _RESTING_STEP_S), sailing_s)

    off_mps = jnp.array(
        [jnp.interp(state.clock_s, drawn.wind_s, v) for v in drawn.off_forecast_mps]
    )
    watched_s = fetch_s * (found & (harbour.clearance_m(state.pieces_m) > OFF_WALL_M))
    noise_m = drawn.sighting_error @ jnp.sqrt(NOISE_M2PS * watched_s)
    error = state.error.update(off_mps * watched_s.sum() + noise_m, watched_s.sum())
    credited_m = state.pieces_m[:, strata(1.0 * found, _CREDITED, state.litter.steps)]
    counts = jnp.full(_CREDITED, found.sum() / _CREDITED)
    litter = state.litter.found(harbour, credited_m, counts, boat.sight_m)
    litter = litter.looked(here_m, looked_to_m, boat.sight_m)
    velocity_mps, sd_mps = state.forecast_mps + error.mean_mps, jnp.sqrt(error.variance_m2ps2)

    left, true_mps = (
        state.afloat & ~found,
        (state.forecast_mps + off_mps)[:, None] + drawn.leeway_mps,
    )
    pieces_m, within = harbour.moved(state.pieces_m, left * true_mps * elapsed_s)
    berthed = ~allowed & ~resting & (length(there_m) < 1)
    spent_m, full_m = (
        boat.spent_m + ~resting * elapsed_s * boat.speed_mps,
        boat.range_m + boat.spent_m,
    )
    charging_s = jnp.maximum(drawn.recharge_s * spent_m / full_m, UNLOADING_S)
    spent_m = ~berthed * spent_m
    return Patrol(
        drawn,
        Boat(there_m, heading, goal_m, full_m - spent_m, boat.speed_mps, boat.sight_m, spent_m),
        litter.drifted(harbour, velocity_mps[:, None], sd_mps, elapsed_s),
        error.predict(elapsed_s),
        pieces_m,
        luck,
        state.gone | found | (left & ~within),
        jnp.where(berthed, charging_s, state.resting_s - resting * elapsed_s),
        state.clock_s + elapsed_s,
        state.collected + found.sum(),
        state.escaped + (left & ~within).sum(),
        state.afloat_s + left.sum() * elapsed_s,
    )
