"""Small seas and charts for planning, laid out in metres from home."""

from dataclasses import dataclass

import numpy as np
import shapely

from seahelm.core.chart import Chart
from seahelm.core.geodesy import LocalFrame
from seahelm.models.debris import Piece
from seahelm.models.sea import Sea, Uniform
from seahelm.planning.settings import CollectSettings
from seahelm.planning.setup import build_problem

HOME = (36.8, -121.9)
FRAME = LocalFrame(*HOME)


@dataclass(frozen=True)
class Formula:
    velocity_mps: object

    def at(self, points_m, clock_s):
        return self.velocity_mps(*np.broadcast_arrays(points_m, clock_s)) + 0j


def tide(peak_mps, period_s=44_700.0):
    return Formula(lambda _, clock_s: peak_mps * np.sin(2 * np.pi * clock_s / period_s))


def eddy(centre_m, peak_mps, radius_m):
    def velocity_mps(points_m, _):
        offset = (points_m - centre_m) / radius_m
        return 2j * peak_mps * offset / (1 + np.abs(offset) ** 2)

    return Formula(velocity_mps)


def place(point_m):
    return tuple(map(float, FRAME.from_point(complex(point_m))))


def chart(**layers):
    def polygon(shape):
        rings = shapely.get_rings(shape.segmentize(1_000))  # edges are straight in degrees
        return [[place(complex(*point))[::-1] for point in ring.coords] for ring in rings]

    return Chart(**{name: [polygon(shape) for shape in shapes] for name, shapes in layers.items()})


def scattered(seed, count, radius_m):
    return np.random.default_rng(seed).uniform(-radius_m, radius_m, (count, 2)) @ [1, 1j]


def problem(points_m, current=0, on=None, values=None, masses=None, wind=0, finish=0, **flags):
    """A boat of 1 m/s with no reserve, that turns and picks up at once, unless `flags` differ."""
    plain = {"reserve": 0, "turn_radius": 0, "pickup_time": 0, "endurance": 7_200}
    settings = CollectSettings(home=HOME, finish=place(finish) if finish else None, **plain | flags)
    values = np.ones(len(points_m)) if values is None else values
    masses = np.ones(len(points_m)) if masses is None else masses
    pieces = [
        Piece(str(number), *place(point_m), float(value), float(mass))
        for number, (point_m, value, mass) in enumerate(zip(points_m, values, masses, strict=True))
    ]
    flow = current if isinstance(current, Formula) else Uniform(complex(current))
    return build_problem(settings, on or Chart(), Sea(flow, Uniform(complex(wind))), pieces)
