"""Compares drift with OpenDrift's on a file of currents, and times it.

python benchmarks/drift.py compare CURRENTS.nc PYTHON    PYTHON has OpenDrift installed
python benchmarks/drift.py speed CURRENTS.nc LAND.geojson

Both expect HF radar of Monterey Bay: hourly `u` and `v` on `time`, `lat` and `lon`.
"""

import json
import subprocess
import sys
import time
import timeit
from pathlib import Path

import numpy as np
import xarray
from geographiclib.geodesic import Geodesic
from scipy.interpolate import RegularGridInterpolator

from seahelm.core.water import project
from seahelm.formats.chart import read_chart
from seahelm.formats.currents import read_sea
from seahelm.models.drift import drift
from seahelm.models.ensemble import spread_m
from seahelm.planning.settings import CollectSettings

MOSS_LANDING = (36.805, -121.79)
RADIUS_M = 40_000
HOURS = 6
DEPARTURES, RELEASES = 10, 200
NO_LAND = project([], CollectSettings(home=MOSS_LANDING).frame())


def compare(currents, peer_python):
    """The two fill gaps differently, so only tracks that stay among measured values count."""
    dataset, random = xarray.load_dataset(currents), np.random.default_rng(1)
    unix_s = dataset.time.values.astype("datetime64[s]").astype(float)
    measured = RegularGridInterpolator(
        (unix_s, dataset.lat.values, dataset.lon.values),
        (dataset.u + dataset.v).values,
        bounds_error=False,
    )
    frame = CollectSettings(home=MOSS_LANDING).frame()
    releases = []
    for start in random.uniform(unix_s[0], unix_s[-1] - 3600 * HOURS, DEPARTURES).round():
        points_m = random.uniform(-30_000, 0, RELEASES) + 1j * random.uniform(-20e3, 15e3, RELEASES)
        lats, lons = frame.from_point(points_m)
        releases.append({"start": start, "lat": lats.tolist(), "lon": lons.tolist()})
    peer = subprocess.run(
        [peer_python, Path(__file__).with_name("drift_peer.py"), currents, str(HOURS)],
        input=json.dumps(releases),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    answer = json.loads(peer.stdout)

    rows = []
    for release, theirs in zip(releases, answer["tracks"], strict=True):
        settings = CollectSettings(home=MOSS_LANDING, start=release["start"])
        sea, _ = read_sea(settings, 0, RADIUS_M, currents=Path(currents))
        points_m = frame.to_point(release["lat"], release["lon"])
        tracks = drift(sea, 0, NO_LAND, points_m, 0.0, 0, 3600 * HOURS)
        ends = zip(*frame.from_point(tracks.points_m[-1]), strict=True)
        for end, lats, lons in zip(ends, theirs["lat"], theirs["lon"], strict=True):
            clock_s = settings.start + np.linspace(0, 3600 * HOURS, len(lats))
            if np.isfinite(measured((clock_s, lats, lons))).all():
                track = list(zip(lats, lons, strict=True))
                length_m = sum(map(distance_m, track, track[1:]))
                rows.append((distance_m(end, track[-1]), length_m, distance_m(track[0], track[-1])))
    miss_m, length_m, net_m = np.transpose(rows)
    print(f"OpenDrift {answer['version']}: {len(rows)} of {DEPARTURES * RELEASES} tracks count")
    print(f"median track {np.median(length_m):.0f} m; median miss {np.median(miss_m):.1f} m")
    for name, drifted_m in {"track's length": length_m, "net displacement": net_m}.items():
        shares = miss_m / drifted_m
        median, high, worst = np.quantile(shares, [0.5, 0.95, 1])
        print(
            f"miss over {name}: median {median:.2%}, 95th percentile {high:.2%}, "
            f"worst {worst:.2%}; {(shares > 0.01).sum()} above 1%"
        )


def distance_m(one, other):
    return Geodesic.WGS84.Inverse(*one, *other)["s12"]


def speed(currents, land_file):
    with xarray.open_dataset(currents) as dataset:
        start = dataset.time.values[48].astype("datetime64[s]").astype(float)
    settings, random = CollectSettings(home=MOSS_LANDING, start=start), np.random.default_rng(0)
    land = project(read_chart(None, Path(land_file)).land, settings.frame())
    sea, _ = read_sea(settings, 0, 25_000, currents=Path(currents))
    points_m = random.uniform(-6_000, 0, 200) + 1j * random.uniform(-6_000, 6_000, 200)
    jobs = {
        "read the file": lambda: read_sea(settings, 0, 25_000, currents=Path(currents)),
        "the current at 3 points": lambda: sea.current.at(points_m[:3], 600.0),
        "drift 200 pieces for 6 hours": lambda: drift(sea, 0, land, points_m, 0.0, 0, 21_600),
        "their ensemble": lambda: spread_m(sea, 0, land, points_m, 0.0, 21_600.0, seed=0),
    }
    for name, job in jobs.items():
        count, taken_s = timeit.Timer(job, timer=time.process_time).autorange()
        print(f"{name}: {1000 * taken_s / count:.3g} ms of CPU")


if __name__ == "__main__":
    {"compare": compare, "speed": speed}[sys.argv[1]](*sys.argv[2:])
