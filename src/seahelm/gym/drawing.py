"""One frame of an episode: the tracks so far, and the estimate with its 95% ellipse."""

from typing import Annotated, NamedTuple

import numpy as np
from PIL import Image, ImageDraw

from seahelm.core.arrays import Array, Matrix, Vector
from seahelm.core.ellipse import outline_m

SIZE_PX = 480
_SEA, _VEHICLE, _TARGET, _ESTIMATE = "#f8fafc", "#0072b2", "#16232e", "#d55e00"


class EpisodeFrame(NamedTuple):
    vehicle_m: Vector
    target_m: Vector
    estimate_m: Vector
    covariance_m2: Matrix


def draw(trail: list[EpisodeFrame]) -> Annotated[Array, "row column rgb"]:
    """North is up, and the view widens to hold both tracks."""
    now = trail[-1]
    vehicle_m = np.array([frame.vehicle_m for frame in trail])
    target_m = np.array([frame.target_m for frame in trail])
    both_m = np.concatenate([vehicle_m, target_m])
    centre_m = (both_m.min(axis=0) + both_m.max(axis=0)) / 2
    width_m = 1.25 * np.ptp(both_m, axis=0).max() + 1

    def pixels(points_m: Array) -> list[float]:
        # Clipped, as a wild estimate would overflow the integers that lines are drawn in.
        shares = np.clip((points_m - centre_m) * [1, -1] / width_m, -10, 10)
        return list(SIZE_PX * (shares.ravel() + 0.5))

    image = Image.new("RGB", (SIZE_PX, SIZE_PX), _SEA)
    pen = ImageDraw.Draw(image)
    for track_m, colour in ((vehicle_m, _VEHICLE), (target_m, _TARGET)):
        pen.line(pixels(track_m), fill=colour, width=2)
        pen.circle(pixels(track_m[-1]), 5, fill=colour)
    pen.line(pixels(now.estimate_m + outline_m(now.covariance_m2).T), fill=_ESTIMATE, width=2)
    pen.circle(pixels(now.estimate_m), 3, fill=_ESTIMATE)
    error_m = np.hypot(*(now.estimate_m - now.target_m))
    pen.text((8, 8), f"ping {len(trail)}   error {error_m:.1f} m   view {width_m:.0f} m", _TARGET)
    return np.array(image)
