import math
import sys
from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seahelm.core.messages import Hold, Nav
from seahelm.models.motion import Pose
from seahelm.runtime.state_codec import decode_state, encode_state

STATE = {
    "numbers": (None, True, -1, 2**100, -0.0, math.inf, math.nan, 1 - 2j, "é", b"\0"),
    "scalars": [np.float64(0.1), np.float32(2), np.False_, np.complex128(1j), np.str_("net")],
    "arrays": (np.eye(2, 3).T, np.arange(6)[::2], np.zeros((0, 2), complex), np.array(["a", "bc"])),
    "records": (Pose(np.array([1.0, 2.0]), np.array(3.0)), Nav(0.0, 1.0, 2.0, 3.0), Hold()),
    (1, 2): frozenset([3]),
}


def test_plain_data_comes_back_with_its_types():
    state = decode_state(encode_state(STATE))
    assert repr(state) == repr(STATE)
    assert np.isfortran(state["arrays"][0])
    assert state["arrays"][0].flags.writeable


@dataclass
class Opaque:
    value: int


@pytest.mark.parametrize("value", [Opaque(1), np.array([None]), len, Path()])
def test_anything_else_is_refused(value):
    with pytest.raises(TypeError, match="not plain data"):
        encode_state([value])


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("unloaded_module:State", {}),
        ("builtins:print", {}),
        ("pathlib:Path", {}),
        ("seahelm.models.motion:Pose", {"position_m": None}),
    ],
)
def test_reading_imports_nothing_and_makes_only_known_records(name, fields, tmp_path, monkeypatch):
    (tmp_path / "unloaded_module.py").write_text("State = tuple")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ValueError, match="not a record"):
        decode_state(msgspec.msgpack.encode(["record", name, fields]))
    assert "unloaded_module" not in sys.modules


@given(st.integers(0, len(encode_state(STATE)) - 1))
def test_a_state_that_is_cut_short_is_refused(length):
    with pytest.raises(ValueError, match="truncated"):
        decode_state(encode_state(STATE)[:length])
