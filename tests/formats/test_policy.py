import json

import numpy as np
import pytest
import safetensors
import safetensors.numpy
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from seahelm.core.errors import InputError
from seahelm.formats.policy import FORMAT, SHIPPED, Policy, encode_policy, read_pilot, read_policy
from seahelm.formats.tensors import encode_tensors, read_tensors
from seahelm.pilots.learned import BELIEF_OBSERVATION
from seahelm.pilots.network import Layer, Network
from seahelm.sim.training import TrackingTraining


def small_policy():
    random = np.random.default_rng(0)

    def layer(inputs, outputs):
        # Transposed, so not contiguous, which safetensors would scramble.
        weights = random.normal(size=(outputs, inputs)).astype(np.float32).T
        return Layer(weights, random.normal(size=outputs).astype(np.float32))

    return Policy(Network((layer(4, 3), layer(3, 1)), layer(5, 8)), ("a", "b"), 5, "seed = 3")


@pytest.fixture
def path(tmp_path):
    (tmp_path / "policy.safetensors").write_bytes(encode_policy(small_policy()))
    return tmp_path / "policy.safetensors"


def test_a_policy_comes_back_whole(path):
    np.testing.assert_equal(read_policy(path), small_policy())


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.data())
def test_damage_anywhere_is_refused_or_harmless(path, data):
    whole = encode_policy(small_policy())
    place = data.draw(st.integers(0, len(whole) - 1))
    flipped = bytes([whole[place] ^ data.draw(st.integers(1, 255))])
    path.write_bytes(
        data.draw(st.sampled_from([whole[:place], whole[:place] + flipped + whole[place + 1 :]]))
    )
    try:
        policy = read_policy(path)
    except InputError:
        return
    np.testing.assert_equal(policy, small_policy())


def test_a_wrong_answer_to_the_test_vector_is_refused(path):
    arrays, about = read_tensors(FORMAT, path, dict)
    arrays["layer.1.bias"] = arrays["layer.1.bias"] + np.float32(0.01)
    path.write_bytes(encode_tensors(FORMAT, arrays, about))
    with pytest.raises(InputError, match="fails its own test vector"):
        read_policy(path)


@pytest.mark.parametrize(
    ("change", "message"),
    [({"version": 2}, "format version 2"), ({"format": "seahelm-checkpoint"}, "not a policy")],
)
def test_another_version_or_kind_is_named(path, change, message):
    with safetensors.safe_open(path, "numpy") as file:
        label = json.loads(file.metadata()["seahelm"]) | change
    path.write_bytes(safetensors.numpy.save({"x": np.zeros(1)}, {"seahelm": json.dumps(label)}))
    with pytest.raises(InputError, match=message):
        read_policy(path)


def test_unknown_features_make_no_pilot(path):
    with pytest.raises(InputError, match="features"):
        read_pilot(path)


def test_the_shipped_policy_carries_the_settings_that_made_it(tmp_path):
    (tmp_path / "settings.toml").write_text(read_policy(SHIPPED).training)
    assert (
        TrackingTraining.read(str(tmp_path / "settings.toml")).scenario.observation_spec
        is BELIEF_OBSERVATION
    )
    assert read_pilot(SHIPPED).observation_spec is BELIEF_OBSERVATION
