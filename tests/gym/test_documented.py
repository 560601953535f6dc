"""The examples in the docs of version 0.3.0, word for word. Users' programs follow them."""

import pytest

TRAINING = """
import gymnasium
import seahelm.gym

single = gymnasium.make("seahelm/Tracking-v0", render_mode="rgb_array")
many = gymnasium.make_vec("seahelm/TrackingPaper-v0", num_envs=64)
"""
GRID = """
import gymnasium
import seahelm.gym

single = gymnasium.make("seahelm/SeaRoomba-v0", render_mode="rgb_array")
many = gymnasium.make_vec("seahelm/SeaRoomba-v0", num_envs=64, scenario="b", creatures=2)
"""


@pytest.mark.parametrize("example", [TRAINING, GRID], ids=["training", "grid"])
def test_the_example_runs_unchanged(example):
    names = {}
    exec(example, names)
    assert (names["single"].render_mode, names["many"].num_envs) == ("rgb_array", 64)
