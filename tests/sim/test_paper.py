import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scripted_sea import mission

from seahelm.estimation.filters import Belief
from seahelm.learn.speedups import compiled
from seahelm.models.motion import Pose
from seahelm.pilots.interface import PilotInput
from seahelm.pilots.learned import PAPER_OBSERVATION
from seahelm.sim.paper import PaperScenario, PaperTargets
from seahelm.sim.rollout import TrackingEnvironment


@pytest.mark.parametrize(
    ("distance_km", "error_km", "reward", "over"),
    [
        (0.2, 0.002, 2.0, False),
        (0.2, 0.1, 1 + 0.01 * 0.4, False),
        (0.7, 0.002, 1 - 0.01 * 0.2, False),
        (1.1, 0.1, -100 - 0.01 * 0.6 + 0.01 * 0.4, True),
        (0.01, 0.002, 1.0, True),
    ],
)
def test_the_reward_is_equations_1_to_3(distance_km, error_km, reward, over):
    given, ended = PaperScenario().equations(jnp.array(distance_km), jnp.array(error_km))
    assert (float(given), bool(ended)) == (pytest.approx(reward, abs=1e-4), over)


def view(shrink=1, misses=0, **stated):
    f, zero = np.float64, np.zeros(2)
    belief = Belief(np.array([100.0, 600.0]) / shrink, zero, np.eye(4), f(50 / shrink), f(1), f(0))
    pose = Pose(np.array([400.0, 200.0]) / shrink, f(np.pi / 2))
    stated = mission(**{"turn_radius": 100 / shrink, "ping_interval": 30 / shrink} | stated)
    return PilotInput(stated, pose, f(0), zero, belief, f(130 / shrink), f(misses))


def test_the_observation_is_in_kilometres_and_a_lost_range_is_predicted():
    assert PAPER_OBSERVATION.observe(view()) == pytest.approx([0.4, 0.2, 0, 1, 0.3, -0.4, 0.12])
    assert PAPER_OBSERVATION.observe(view(misses=1))[-1] == pytest.approx(0.5)


@pytest.mark.parametrize("stated", [{}, {"scale": 20.0, "turn_radius": 3.0}])
def test_a_harbour_at_scale_20_looks_like_the_open_sea(stated):
    harbour = view(shrink=20, **stated)
    assert PAPER_OBSERVATION.observe(harbour) == pytest.approx(PAPER_OBSERVATION.observe(view()))
    assert PAPER_OBSERVATION.turn_rad(harbour, 1.0) == pytest.approx(0.3)


@pytest.fixture(scope="module")
def circling():
    """Every kind of target, from a vehicle whose helm is hard over."""
    scenario = PaperScenario(targets=PaperTargets(1, 1, 1, 1), current_mps=(0.0, 0.0))
    environment = TrackingEnvironment.for_training(scenario)

    def step(state, key):
        state, outcome = environment.step(state, jnp.ones(400), key)
        return state, (state.world, state.ping, outcome)

    def run(key):
        return jax.lax.scan(step, environment.reset(key, 400), jax.random.split(key, 200))

    last, steps = jax.tree.map(np.asarray, compiled(run)(jax.random.key(0)))
    return last.conditions, *steps


def test_the_vehicle_turns_0_3_rad_in_30_m(circling):
    vehicle = circling[1].vehicle
    assert np.diff(np.unwrap(vehicle.yaw_rad, axis=0), axis=0) == pytest.approx(0.3, abs=1e-3)
    chords_m = np.linalg.norm(np.diff(vehicle.position_m, axis=0), axis=1)
    assert chords_m == pytest.approx(200 * np.sin(0.15), abs=0.01)


def test_ranges_are_biased_noisy_and_sometimes_lost(circling):
    _, world, ping, _ = circling
    level_m = np.linalg.norm(world.vehicle.position_m - world.target.position_m, axis=1)
    slant_m = np.hypot(level_m, world.target_depth_m)
    noise_m = (ping.range_m - 1.01 * slant_m)[ping.heard]
    assert (noise_m.mean(), noise_m.std()) == pytest.approx((0, 1), abs=0.02)
    assert ping.heard[slant_m < 900].mean() == pytest.approx(0.9, abs=0.01)
    assert not ping.heard[slant_m > 900.01].any()


def test_each_kind_of_target_moves_in_its_own_way(circling):
    conditions, world, *_ = circling
    turns = np.diff(world.target.yaw_rad, axis=0) != 0
    still, levy = conditions.target_speed_mps == 0, conditions.target_levy_index > 0
    walks = conditions.target_wander_rad2ps > 0
    assert [kind.mean() for kind in (still, levy, walks)] == pytest.approx([0.25] * 3, abs=0.07)
    assert not turns[:, ~levy & ~walks].any()
    assert turns[:, walks].all()
    runs = np.concatenate([np.diff(np.flatnonzero(column)) for column in turns[:, levy].T])
    # An exponential with this mean would give almost no runs this long.
    assert (runs > 8 * runs.mean()).mean() > 5 * np.exp(-8)


def test_the_time_limit_is_not_a_termination(circling):
    outcome = circling[3]
    assert not outcome.truncated[:-1].any()
    assert (outcome.truncated[-1] == ~outcome.terminated[-1]).all()


@pytest.mark.parametrize("kind", PaperTargets.__struct_fields__)
def test_no_draw_that_matters_is_left_out(kind):
    scenario = PaperScenario(targets=PaperTargets(**{kind: 1.0}))
    truth = scenario.draw(jax.random.key(0), 16).conditions
    turns = truth.target_wander_rad2ps + truth.target_switch_rate_hz + truth.target_levy_index
    fixes = truth.fix_noise_m + truth.heading_noise_rad
    assert scenario.noise_sources == (
        turns.any(),
        fixes.any(),
        truth.channel.late_echo_chance.any(),
        truth.dives is not None,
    )
