"""Against netCDF4 and SciPy alone, at places and times where the file has all that is needed."""

import netCDF4
import numpy as np
import pytest
from scipy.interpolate import RegularGridInterpolator

from seahelm.formats.currents import read_sea
from seahelm.planning.settings import CollectSettings


def values(file, name):
    return np.ma.filled(file[name][:].astype(float), np.nan)


def unix_s(time):
    return netCDF4.date2num(netCDF4.num2date(time[:], time.units), "seconds since 1970-01-01")


def assert_agrees(flow, settings, clock_s, lats, lons, expected_mps):
    """Closely but not exactly, as resampling rounds off the kinks at the file's nodes."""
    frame, known = settings.frame(), np.isfinite(expected_mps)
    twist = np.exp(1j * np.array(list(map(frame.twist_rad, lats, lons))))
    miss_mps = np.abs(flow.at(frame.to_point(lats, lons), clock_s) / twist - expected_mps)[known]
    assert len(miss_mps) > 50
    assert miss_mps.mean() < 0.005 * np.abs(expected_mps[known]).mean()
    assert miss_mps.max() < 0.08 * np.abs(expected_mps[known]).mean()


WIND = "{}-component_of_wind_height_above_ground"


@pytest.mark.parametrize(
    ("name", "home", "medium", "variable", "level"),
    [
        ("hfradar_monterey_2km_2017-01", (36.805, -121.79), "current", "{}", ...),
        ("rtofs_hycom_washington", (47.9, -124.9), "current", "water_{}", ...),
        ("cmems_baltic_with_wind", (54.7, 13.6), "current", "{}total", 0),
        ("cmems_baltic_with_wind", (54.7, 13.6), "wind", WIND, np.s_[:, 0]),
    ],
)
def test_regular_grids(shared_data, name, home, medium, variable, level):
    path = shared_data / "currents" / f"{name}.nc"
    with netCDF4.Dataset(path) as file:
        times_s = unix_s(file["time"])
        axes = [values(file, each) for each in file[variable.format("u")].dimensions[-2:]]
        east, north = (values(file, variable.format(each))[level] for each in "uv")
    settings, random = CollectSettings(home=home, start=times_s[2]), np.random.default_rng(0)
    sea, _ = read_sea(settings, 0, 25_000, currents=path)
    lats, lons = settings.frame().to_geodetic(random.uniform(-25_000, 25_000, (2, 1_000)))
    clock_s = random.uniform(0, 21_600, 1_000)
    peer = RegularGridInterpolator((times_s, *axes), east + 1j * north, bounds_error=False)
    expected_mps = peer((settings.start + clock_s, lats, lons))
    assert_agrees(getattr(sea, medium), settings, clock_s, lats, lons, expected_mps)


def test_roms_at_the_centres_of_its_cells(shared_data):
    path = shared_data / "currents" / "wcofs_roms_subset.nc"
    with netCDF4.Dataset(path) as file:
        start = unix_s(file["ocean_time"])[0]
        u, v = values(file, "u_sur")[1], values(file, "v_sur")[1]
        lats, lons, angle = (
            values(file, each)[1:-1, 1:-1] for each in ("lat_rho", "lon_rho", "angle")
        )
    centred = (u[1:-1, 1:] + u[1:-1, :-1]) / 2 + 1j * (v[1:, 1:-1] + v[:-1, 1:-1]) / 2
    settings = CollectSettings(home=(44.6, -124.2), start=start, endurance=10_800)
    sea, _ = read_sea(settings, 0, 30_000, currents=path)
    near = (abs(lats - 44.6) < 0.25) & (abs(lons + 124.2) < 0.35)
    expected_mps = (centred * np.exp(1j * angle))[near]
    assert_agrees(sea.current, settings, 3_600.0, lats[near], lons[near], expected_mps)


def test_moss_landing_has_a_current_throughout(shared_data):
    path = shared_data / "currents" / "hfradar_monterey_2km_2017-01.nc"
    with netCDF4.Dataset(path) as file:
        times_s = unix_s(file["time"])
    settings = CollectSettings(home=(36.805, -121.79), start=times_s[-7])
    current = read_sea(settings, times_s[0] - times_s[-7], 6_000, currents=path)[0].current
    seaward_m = np.outer([0, 3_000, 6_000], np.exp(1j * np.radians([100, 140, 180, 220, 260])))
    speeds_mps = np.abs(current.at(seaward_m[..., None], times_s - settings.start))
    assert ((speeds_mps > 0) & (speeds_mps < 1)).all()
