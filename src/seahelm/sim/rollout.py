"""A batch of tracking missions, advanced one ping at a time with the vehicle's own code."""

from collections.abc import Callable
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp

from seahelm.core.arrays import Array, Scalar, Vector
from seahelm.core.plane import vector
from seahelm.estimation.current.local import Current, observe_current
from seahelm.estimation.filters.interface import Estimator, Ping
from seahelm.models.acoustics import ChannelDraws
from seahelm.models.motion import Pose
from seahelm.models.tracking_world import (
    Conditions,
    FixDraws,
    MotionDraws,
    World,
    echo,
    fix,
    move_target,
    move_vehicle,
)
from seahelm.pilots.interface import Pilot, PilotInput, waypoint_m
from seahelm.sim.draws import normal, split, uniform
from seahelm.sim.scenario import EnvState, NoiseSources, Scenario


class StepRecord(NamedTuple):
    """One ping and the decision that followed it."""

    world: World
    ping: Ping
    view: PilotInput
    waypoint_m: Vector


def reset(scenario: Scenario, estimator: Estimator[Any], key: jax.Array, batch: int) -> EnvState:
    """Missions after their first ping."""
    scenario_key, key = split(key)
    mission, conditions, world, in_contact = scenario.draw(scenario_key, batch)
    _, fix_draws, channel_draws, estimator_draws = _draws(
        scenario.noise_sources, estimator, key, batch
    )
    pose = fix(conditions, world, fix_draws)
    range_m, heard = echo(conditions, world, channel_draws)
    zero = jnp.zeros_like(range_m)
    ping = Ping(pose.position_m, zero, range_m, heard | in_contact, zero)
    estimate, _ = estimator.correct(estimator.start(mission), mission, ping, estimator_draws)
    current = Current.unknown(pose.position_m)
    belief, misses = estimator.belief(estimate), zero + ~ping.heard
    view = PilotInput(mission, pose, zero, current.velocity_mps, belief, range_m, misses)
    return EnvState(conditions, world, estimate, current, ping, view, zero)


def steer(view: PilotInput, turn_rad: Scalar) -> Vector:
    return waypoint_m(view.mission, view.lengths.stride_m, view.pose, turn_rad)


def advance(
    noise_sources: NoiseSources,
    estimator: Estimator[Any],
    state: EnvState,
    heading_for_m: Vector,
    key: jax.Array,
) -> EnvState:
    """Move for one ping interval, then take a fix and a range."""
    conditions, view = state.conditions, state.view
    mission, elapsed_s = view.mission, view.mission.ping_interval_s
    draws = _draws(noise_sources, estimator, key, len(elapsed_s))
    motion_draws, fix_draws, channel_draws, estimator_draws = draws

    vehicle: Pose = move_vehicle(conditions, state.world.vehicle, heading_for_m, elapsed_s)
    world = move_target(conditions, state.world._replace(vehicle=vehicle), elapsed_s, motion_draws)
    pose = fix(conditions, world, fix_draws)
    range_m, heard = echo(conditions, world, channel_draws)
    ping = state.ping._replace(position_m=pose.position_m, range_m=range_m, heard=heard)

    current = observe_current(
        state.current, view.pose, pose, elapsed_s, mission.speed_mps, mission.turn_radius_m
    )
    estimate = estimator.predict(state.estimate, mission, elapsed_s)
    estimate, _ = estimator.correct(estimate, mission, ping, estimator_draws)
    view = view._replace(
        pose=pose,
        current_mps=current.velocity_mps,
        belief=estimator.belief(estimate),
        range_m=jnp.where(heard, range_m, view.range_m),
        misses=jnp.where(heard, 0.0, view.misses + 1),
    )
    return EnvState(conditions, world, estimate, current, ping, view, state.pings + 1)


def rollout(
    scenario: Scenario, estimator: Estimator[Any], pilot: Pilot, key: jax.Array, batch: int
) -> tuple[Conditions, StepRecord]:
    """Whole missions. Every array of the records has the pings on a new first axis.

    The same key gives every pilot and estimator the same vehicles, seas and targets.
    """
    reset_key, key = split(key)

    def step(
        carry: tuple[EnvState, Any], key: jax.Array
    ) -> tuple[tuple[EnvState, Any], StepRecord]:
        state, memory = carry
        turn_rad, memory = pilot.decide(state.view, memory)
        heading_for_m = steer(state.view, turn_rad)
        record = StepRecord(state.world, state.ping, state.view, heading_for_m)
        return (
            advance(scenario.noise_sources, estimator, state, heading_for_m, key),
            memory,
        ), record

    start = reset(scenario, estimator, reset_key, batch)
    blank = jax.tree.map(jnp.zeros_like, pilot.decide(start.view).memory)
    _, records = jax.lax.scan(step, (start, blank), split(key, (scenario.pings,)))
    return start.conditions, records


def _draws(
    noise_sources: NoiseSources, estimator: Estimator[Any], key: jax.Array, batch: int
) -> tuple[MotionDraws, FixDraws, ChannelDraws, jax.Array]:
    def rows(draw: Callable[..., Array], key: jax.Array, *wanted: bool) -> list[Scalar]:
        drawn = iter(draw(key, (sum(wanted), batch)))
        return [next(drawn) if row_is_wanted else jnp.zeros(batch) for row_is_wanted in wanted]

    normal_key, uniform_key, estimator_key = split(key, (3,))
    turns, fixes, echoes = noise_sources
    wander, east, north, heading, noise = rows(normal, normal_key, turns, fixes, fixes, fixes, True)
    switch, course, dropout, late, detour = rows(
        uniform, uniform_key, turns, turns, True, echoes, echoes
    )
    return (
        MotionDraws(wander, switch, course),
        FixDraws(vector(east, north), heading),
        ChannelDraws(noise, dropout, late, detour),
        normal(estimator_key, (*estimator.draws_shape, batch)),
    )
