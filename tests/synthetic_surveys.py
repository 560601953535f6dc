"""Surveys with a known answer, laid out with GeographicLib rather than Seahelm's geodesy."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
from geographiclib.constants import Constants
from geographiclib.geodesic import Geodesic

from seahelm.estimation.survey import SurveyPings


@dataclass(frozen=True)
class Scene:
    """A target, and a track of half-width `size_m` whose centre is `offset_m` to one side of it.

    The track's bearing is random, and so is the sound speed unless it is given.
    """

    lat: float = 36.75
    lon: float = -122.03
    depth_m: float = 100.0
    sound_speed_mps: float | None = None
    track: str = "clover"
    size_m: float = 300.0
    offset_m: float = 40.0
    vehicle_depth_m: float = 0.0
    pings: int = 120
    noise_m: float = 0.5
    correlation: float = 0.0
    fix_noise_m: float = 0.0
    late: float = 0.0
    wild: float = 0.0

    def survey(self, seed=0):
        random = np.random.default_rng(seed)
        track_m = self.size_m * self._shape() + 1j * self.offset_m
        track_m *= np.exp(1j * random.uniform(0, math.tau))
        lat, lon = self._places(track_m)
        target_m = earth_centred(self.lat, self.lon, self.depth_m)
        slant_m = np.linalg.norm(earth_centred(lat, lon, self.vehicle_depth_m) - target_m, axis=1)
        range_m = slant_m * 1500 / (self.sound_speed_mps or random.uniform(1460, 1540))
        if self.fix_noise_m:
            jitter_m = random.normal(0, self.fix_noise_m, (self.pings, 2)) @ [1, 1j]
            lat, lon = self._places(track_m + jitter_m)
        depth_m = np.full(self.pings, float(self.vehicle_depth_m))
        return SurveyPings(lat, lon, depth_m, self._spoilt(range_m, random))

    def _shape(self):
        """Points as east + i north."""
        share = (np.arange(self.pings) + 0.3) / self.pings
        turn = np.exp(1j * math.tau * share)
        return {
            "clover": turn * (0.6 + 0.4 * np.cos(3 * math.tau * share)),
            "circle": turn,
            "arc": np.exp(1j * math.tau * share / 4),
            "line": 2 * share - 0.8 + 0j,
        }[self.track]

    def _places(self, track_m):
        ends = [
            Geodesic.WGS84.Direct(self.lat, self.lon, 90 - np.angle(point, deg=True), abs(point))
            for point in track_m
        ]
        return np.array([[end["lat2"], end["lon2"]] for end in ends]).T

    def _spoilt(self, range_m, random):
        noise_m = random.normal(0, self.noise_m, self.pings)
        for ping in range(1, self.pings):
            noise_m[ping] *= math.sqrt(1 - self.correlation**2)
            noise_m[ping] += self.correlation * noise_m[ping - 1]
        luck = random.permutation(self.pings) / self.pings
        delay_m = (luck < self.late) * random.uniform(5, 60, self.pings)
        wild_m = random.uniform(1, 2 * range_m.max(), self.pings)
        return np.where(luck >= 1 - self.wild, wild_m, range_m + noise_m + delay_m)


def miss_m(place, scene):
    """East and north from a place to the scene's target."""
    line = Geodesic.WGS84.Inverse(place.lat, place.lon, scene.lat, scene.lon)
    bearing_rad = math.radians(line["azi1"])
    return line["s12"] * np.array([math.sin(bearing_rad), math.cos(bearing_rad)])


def write_log(path, pings, delay_s=0.0):
    rows = [
        f"{datetime.fromtimestamp(1_790_000_000 + 10 * ping, UTC).isoformat()},"
        f"{lat:.8f},{lon:.8f},{depth_m:.2f},{range_m / 750 + delay_s:.7f}\n"
        for ping, (lat, lon, depth_m, range_m) in enumerate(zip(*pings, strict=True))
    ]
    path.write_text("time,lat,lon,transducer_depth_m,two_way_time_s\n" + "".join(rows))
    return path


def earth_centred(lat, lon, depth_m):
    """By way of the reduced latitude, which Seahelm's own conversion does not use."""
    lat, lon, squash = np.radians(lat), np.radians(lon), 1 - Constants.WGS84_f
    reduced = np.arctan(squash * np.tan(lat))
    out_m = Constants.WGS84_a * np.cos(reduced) - depth_m * np.cos(lat)
    up_m = Constants.WGS84_a * squash * np.sin(reduced) - depth_m * np.sin(lat)
    return np.stack([out_m * np.cos(lon), out_m * np.sin(lon), up_m], axis=-1)
