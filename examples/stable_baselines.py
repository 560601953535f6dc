"""Train Stable-Baselines3 on the paper's scenario, and sail one episode with the result.

pip install ".[gym]" stable-baselines3
python examples/stable_baselines.py [STEPS]
"""

import sys

import gymnasium
from stable_baselines3 import SAC
from stable_baselines3.common.env_util import make_vec_env

import seahelm.gym  # noqa: F401 - registers the environments

steps = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
training = make_vec_env(
    "seahelm/TrackingPaper-v0", n_envs=8, seed=0, env_kwargs={"render_mode": None}
)
model = SAC("MlpPolicy", training, learning_rate=1e-3, policy_kwargs={"net_arch": [64, 32]}, seed=0)
model.learn(steps)

environment = gymnasium.make("seahelm/TrackingPaper-v0")
observation, info = environment.reset(seed=1)
total, over = 0.0, False
while not over:
    action, _ = model.predict(observation, deterministic=True)
    observation, reward, terminated, truncated, info = environment.step(action)
    total, over = total + reward, terminated or truncated
print(f"Return {total:.0f}; the estimate ended {info['error_m']:.1f} m from the target.")
