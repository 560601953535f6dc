"""The ways in which a mission differs from what its operator stated."""

import math

import jax.numpy as jnp

from seahelm.core.arrays import Mask
from seahelm.core.plane import vector
from seahelm.learn.settings import Chance, SettingsTable
from seahelm.models.ranging import RANGE_PER_TWO_WAY_TIME_MPS
from seahelm.models.tracking_world import Dives, NavigationErrors
from seahelm.sim.sampler import Sampler
from seahelm.sim.scenario import InitialState


class Faults(SettingsTable, frozen=True):
    """The chance of each, whatever the others. Only a target that moves is `adrift` or `dives`."""

    unknown_depth: Chance = 0.0
    wrong_depth: Chance = 0.0
    delay: Chance = 0.0
    noise: Chance = 0.0
    adrift: Chance = 0.0
    dives: Chance = 0.0
    fix_error: Chance = 0.0
    compass: Chance = 0.0


def with_faults(start: InitialState, faults: Faults, sampler: Sampler) -> InitialState:
    mission, conditions, world, _ = start
    channel, depth_m, moves = (
        conditions.channel,
        world.target_depth_m,
        conditions.target_speed_mps > 0,
    )

    def befalls(chance: float) -> Mask:
        return sampler.uniform() < chance

    diving, adrift = moves & befalls(faults.dives), moves & befalls(faults.adrift)
    wrong_depth, delayed, noisy = map(befalls, (faults.wrong_depth, faults.delay, faults.noise))
    knows_depth = ~(diving | befalls(faults.unknown_depth))
    depth_ratio = jnp.where(wrong_depth, sampler.within((0.6, 1.6)), 1.0)
    mission = mission._replace(
        target_speed_mps=mission.target_speed_mps * ~adrift,
        target_depth_m=knows_depth * mission.target_depth_m * depth_ratio,
        knows_depth=knows_depth,
        doubted=adrift | wrong_depth | delayed | noisy,
    )
    delay_m = jnp.minimum(sampler.within((8.0, 150.0)), 0.1 * mission.max_range_m)
    climb_mps = diving * conditions.target_speed_mps * sampler.uniform(0.1, 0.4)
    fix_sd_m = befalls(faults.fix_error) * mission.range_noise_m * sampler.within((0.3, 5.0))
    conditions = conditions._replace(
        channel=channel._replace(
            noise_m=channel.noise_m * jnp.where(noisy, sampler.within((2.0, 12.0)), 1.0),
            turnaround_s=delayed * delay_m / RANGE_PER_TWO_WAY_TIME_MPS,
        ),
        dives=Dives(climb_mps, depth_m / 4, depth_m, sends_depth=diving & befalls(0.5)),
        navigation=NavigationErrors(
            fix_sd_m,
            memory_s=sampler.within((100.0, 3000.0)),
            stated_sd_m=fix_sd_m,
            compass_rad=befalls(faults.compass) * math.radians(10) * sampler.normal(),
        ),
    )
    fix_error_m = fix_sd_m * vector(sampler.normal(), sampler.normal())
    world = world._replace(target_sinking_mps=-climb_mps, fix_error_m=fix_error_m)
    return start._replace(mission=mission, conditions=conditions, world=world)
