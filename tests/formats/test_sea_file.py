from pathlib import Path

import numpy as np
import pytest
import shapely

from seahelm.core.errors import InputError
from seahelm.formats.sea_file import encode_sea, read_sea_file
from seahelm.models.gridded import Gridded
from seahelm.models.sea import Sea, Uniform


def test_a_sea_comes_back_bit_for_bit(tmp_path):
    random = np.random.default_rng(0)
    velocity_mps = (random.normal(size=(9, 8, 3, 2)) @ [1, 1j]).T
    velocity_mps[1, 2, 3] = np.nan
    flow = Gridded(-np.pi - 1j / 3, 10 / 7, [-0.1, 1 / 3, 50], velocity_mps)
    (tmp_path / "sea").write_bytes(encode_sea(Sea(Uniform(0.1 + 1j / 3), flow)))
    current, wind = read_sea_file(tmp_path / "sea")
    assert current == Uniform(0.1 + 1j / 3)
    points_m, clock_s = random.uniform(-4, 10, (500, 2)) @ [1, 1j], random.uniform(0, 50, 500)
    assert wind.at(points_m, clock_s).tobytes() == flow.at(points_m, clock_s).tobytes()


def test_a_damaged_file_is_refused(tmp_path):
    path = tmp_path / "sea"
    path.write_bytes(encode_sea(Sea(Gridded(0j, 1, [0, 1], np.ones((2, 2, 2))))))
    path.write_bytes(path.read_bytes()[:-1] + b"\x07")
    with pytest.raises(InputError, match="damaged"):
        read_sea_file(path)


def test_a_version_1_sea_opens():
    current, wind = read_sea_file(Path(__file__).parent / "stored" / "sea-1.safetensors")
    assert wind == Uniform(5 - 2j)
    assert current.at(-50 + 0j, 1_800.0) == 5 * (0.125 - 0.25j)
    assert np.isnan(current.at(50 + 0j, 1_800.0))


def test_a_still_basin_is_kept(tmp_path):
    flow = Gridded(0j, 10, [0, 1], np.ones((2, 2, 2)), still=shapely.box(1, 1, 2, 2))
    (path := tmp_path / "sea").write_bytes(encode_sea(Sea(flow)))
    for each in (path, Path(__file__).parent / "stored" / "sea-2.safetensors"):
        current, _ = read_sea_file(each)
        assert current.at(np.array([1.5 + 1.5j, 5 + 5j]), 0.0).tolist() == [0, 1]
