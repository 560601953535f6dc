"""The survey's east-north-up frame, in which a slant range is a plain distance."""

import numpy as np

from seahelm.core.arrays import Array, Matrix
from seahelm.core.geodesy import LocalFrame, earth_centred, local_axes
from seahelm.estimation.survey.records import Place, SurveyPings


class SurveyFrame:
    """Cartesian, so the sea surface curves away below its plane: by 2 m at 5 km."""

    def __init__(self, pings: SurveyPings) -> None:
        # The most central ping is an origin that neither wild fixes nor the antimeridian can move.
        surface_m = earth_centred(pings.lat, pings.lon)
        central = np.abs(surface_m - np.median(surface_m, axis=0)).sum(axis=1).argmin()
        self._plane = LocalFrame(float(pings.lat[central]), float(pings.lon[central]))
        self._axes = local_axes(self._plane.lat, self._plane.lon)
        self._origin_m = surface_m[central]

    def track_m(self, pings: SurveyPings) -> Array:
        """The transducer's positions, a row for each ping."""
        return (earth_centred(pings.lat, pings.lon, -pings.depth_m) - self._origin_m) @ self._axes.T

    def yaw_rad(self, pings: SurveyPings) -> Array:
        """The logged headings, which are from true north at each fix, as angles in the frame."""
        lat, lon, heading = np.radians([pings.lat, pings.lon, pings.heading_deg])
        east = np.array([-np.sin(lon), np.cos(lon), np.zeros_like(lon)])
        north = np.array([-np.sin(lat) * np.cos(lon), -np.sin(lat) * np.sin(lon), np.cos(lat)])
        ahead = self._axes @ (np.sin(heading) * east + np.cos(heading) * north)
        return np.arctan2(ahead[1], ahead[0])

    def place(self, position_m: Array) -> Place:
        """Walks over the surface until the position is underfoot; each pass gains three digits."""
        earth_centred_m = self._origin_m + position_m @ self._axes
        lat, lon = self._plane.lat, self._plane.lon
        for _ in range(3):
            offset_m = local_axes(lat, lon) @ (earth_centred_m - earth_centred(lat, lon))
            lat, lon = map(float, LocalFrame(lat, lon).to_geodetic(offset_m[:2]))
        return Place(lat, lon, max(0.0, -float(offset_m[2])))

    def true_covariance_m2(self, covariance_m2: Matrix, place: Place) -> Matrix:
        turned_m2 = self._plane.to_true_covariance(covariance_m2, place.lat, place.lon)
        return (turned_m2 + turned_m2.T) / 2
