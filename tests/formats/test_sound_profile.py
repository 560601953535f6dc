import numpy as np
import pytest

from seahelm.core.errors import InputError
from seahelm.formats.sound_profile import read_sound_profile


def test_a_cast_is_sorted_and_its_units_are_read(tmp_path):
    path = tmp_path / "cast.csv"
    path.write_text(
        "Cast 4\nDepth (ft);Temp;Sound velocity (m/s)\n100;9;1490\n0;20;1520\n100;9;1492\n"
    )
    np.testing.assert_allclose(read_sound_profile(path), [[0, 30.48], [1520, 1491]])


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("depth_m,sound_speed_mps\n0,1500\n", "line 1: a profile needs"),
        ("depth_m,sound_speed_mps\n0,1500\n9,1.5\n", "line 3: sound_speed_mps '1.5' is outside"),
        ("pressure,sound_speed_mps\n0,1500\n", "line 1: no column is named depth_m"),
    ],
)
def test_a_fault_is_named(tmp_path, text, message):
    (tmp_path / "cast.csv").write_text(text)
    with pytest.raises(InputError, match=f"cast.csv, {message}"):
        read_sound_profile(tmp_path / "cast.csv")
