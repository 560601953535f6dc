import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from seahelm.formats.antimeridian import cut_line, cut_polygon, cut_ring


def box(west, south, east, north):
    return [(west, south), (west, north), (east, north), (east, south), (west, south)]


def test_a_line_is_cut_where_it_crosses_in_either_direction():
    pieces = cut_line(np.array([0.0, 4.0, 8.0]), np.array([179.0, 183.0, 177.0]))
    assert [piece.tolist() for piece in pieces] == [
        [[179, 0], [180, 1]],
        [[-180, 1], [-177, 4], [-180, 6]],
        [[180, 6], [177, 8]],
    ]


@given(st.lists(st.floats(-360, 360), min_size=2, max_size=8))
def test_no_piece_of_a_line_jumps_or_leaves_the_world(lons):
    for piece in cut_line(np.arange(len(lons), dtype=float), np.array(lons)):
        assert len(piece) >= 2
        assert np.all(np.abs(piece) <= 180)
        assert np.all(np.abs(np.diff(piece[:, 0])) <= 180)


@pytest.mark.parametrize("lon", [-180, 180])
def test_a_polygon_is_cut_keeps_its_hole_and_winds_as_the_rfc_says(lon):
    area = cut_polygon([box(lon - 1, 0, lon + 2, 3), box(lon + 0.5, 1, lon + 1, 2)])
    west_part, east_part = sorted(area.geoms, key=lambda part: part.area)
    assert (west_part.bounds, east_part.bounds) == ((179, 0, 180, 3), (-180, 0, -178, 3))
    assert area.area == 9 - 0.5
    assert west_part.exterior.is_ccw
    assert east_part.exterior.is_ccw
    assert not east_part.interiors[0].is_ccw


@pytest.mark.parametrize("lat", [89, -89])
def test_a_ring_round_a_pole_encloses_it(lat):
    cap = cut_ring(np.full(4, lat), np.array([10, 130, -110, 10]))
    assert cap.area == pytest.approx(360)
