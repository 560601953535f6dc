"""A plausible vehicle, sea and target, made to fit what the operator has stated."""

import math

import numpy as np
import shapely
from shapely.geometry.base import BaseGeometry

from seahelm.core.arrays import Vector
from seahelm.core.chart import Chart
from seahelm.core.errors import InputError
from seahelm.core.geodesy import LocalFrame
from seahelm.core.messages import FIRST_BOAT
from seahelm.core.plane import length, unit
from seahelm.core.water import open_water
from seahelm.guidance.settings import TrackSettings
from seahelm.models.acoustics import slant_m
from seahelm.models.channel import Channel, ChannelDraws, measure
from seahelm.models.mission import lengths
from seahelm.models.motion import Pose
from seahelm.models.ranging import LeverArm, lever_offset_m
from seahelm.models.refraction import path_m
from seahelm.models.tracking_world import Conditions, MotionDraws, World, move_target
from seahelm.sim.vehicle import Performance, SimulatedVehicle

OPEN_WATER = (36.8, -122.0)
"""In Monterey Bay, for a mission with no chart."""


class TargetWorld:
    """The settings' seed fixes it all. The vehicle keeps station until it is steered.

    Its fixes have no slow error, and say so, unless the operator states one.
    """

    def __init__(self, settings: TrackSettings, chart: Chart, start_s: float) -> None:
        self.settings, self.now_s, self.ping_interval_s = settings, start_s, settings.ping_interval
        self.faults: set[str] = set()
        # Separate streams, so that the target's path does not depend on how often it is pinged.
        random = np.random.default_rng(settings.seed)
        self._motion, fixes, self._echoes = random.spawn(3)
        frame, self._conditions, self._world = _draw(settings, chart, random)
        speed_mps, fix_sd_m = float(self._conditions.speed_mps), float(self._conditions.fix_noise_m)
        performance = Performance(settings, speed_mps, fix_sd_m, settings.endurance or math.inf)
        if settings.position_error is None:
            performance = performance._replace(stated_sd_m=0.0)
        self._fix_error_m = (settings.position_error or 0.0) * random.standard_normal(2)
        berth = 0j, float(self._world.vehicle.yaw_rad)
        self.vehicle = SimulatedVehicle(FIRST_BOAT, performance, frame, berth, fixes)
        self.vehicle.current_mps = complex(*self._conditions.current_mps)

    def advance(self, now_s: float) -> None:
        if (elapsed_s := np.float64(now_s - self.now_s)) > 0:
            draws = MotionDraws(self._motion.standard_normal(), *self._motion.random(2))
            self._world = move_target(self._conditions, self._world, elapsed_s, draws)
            self.vehicle.advance(float(elapsed_s))
            self.now_s = now_s

    def range_m(self) -> float | None:
        stated, vehicle, depth_m = self.settings, self.vehicle, self._world.target_depth_m
        arm = LeverArm(stated.lever_forward, stated.lever_starboard, stated.lever_down)
        here_m = np.array([vehicle.position_m]).view(float) - self._fix_error_m
        here_m += lever_offset_m(arm, np.float64(vehicle.yaw_rad))
        offset_m = self._world.target.position_m - here_m
        if profile := stated.profile():
            distance_m = path_m(profile, length(offset_m), arm.down_m, depth_m)
        else:
            distance_m = slant_m(offset_m, depth_m - arm.down_m)
        draws = ChannelDraws(self._echoes.standard_normal(), *self._echoes.random(3))
        range_m, heard = measure(self._conditions.channel, distance_m, draws)
        return float(range_m) if heard else None

    def truth(self) -> tuple[float, float]:
        """The target's true latitude and longitude."""
        lat, lon = self.vehicle.frame.to_geodetic(self._world.target.position_m)
        return float(lat), float(lon)


def _draw(
    settings: TrackSettings, chart: Chart, random: np.random.Generator
) -> tuple[LocalFrame, Conditions, World]:
    """The target is moored unless a target speed is stated. Then it wanders at most of that."""
    if settings.target_depth is None:
        depth_m = min(50.0, settings.max_range / 10)
    else:
        depth_m = settings.target_depth * random.uniform(0.98, 1.02)
    bearings_rad = random.uniform(0, math.tau, 3)
    conditions = Conditions(
        speed_mps=np.float64(settings.speed * random.uniform(0.95, 1.05)),
        turn_radius_m=np.float64(settings.turn_radius),
        fix_noise_m=np.float64(0.3 * settings.range_noise),
        heading_noise_rad=np.radians(1.0),
        current_mps=random.uniform(0, 0.2) * settings.speed * unit(bearings_rad[0]),
        channel=Channel(
            max_range_m=np.float64(settings.max_range),
            noise_m=np.float64(settings.range_noise),
            range_scale=np.float64(random.uniform(0.99, 1.01)),
            turnaround_s=np.float64(settings.turnaround),
            dropout_chance=np.float64(0.1),
            late_echo_chance=np.float64(0.05),
            longest_detour_m=np.float64(0.3 * settings.max_range),
        ),
        target_speed_mps=np.float64(0.75 * (settings.target_speed or 0.0)),
        target_wander_rad2ps=np.float64(2e-4),
        target_switch_rate_hz=np.float64(0.0),
    )
    mission_lengths = lengths(settings.mission(), np.float64(depth_m))
    farthest_m = min(0.7 * mission_lengths.reach_m, 25 * mission_lengths.stride_m)
    room_m = 3 * settings.turn_radius + farthest_m
    if settings.home:
        frame = LocalFrame(*settings.home)
    else:
        frame = _launch_site(chart, room_m, settings.near or OPEN_WATER)
    centre = shapely.Point(frame.to_local(*settings.near) if settings.near else (0, 0))
    water = open_water(chart, frame) & centre.buffer(farthest_m)
    if water.is_empty:
        flag = "--near" if settings.near else "--home"
        raise InputError(f"the chart leaves no water near {flag} for a simulated target")
    target_m = _place_in(water, random)
    vehicle, target = Pose(np.zeros(2), bearings_rad[1]), Pose(target_m, bearings_rad[2])
    return frame, conditions, World(vehicle, target, np.float64(depth_m), np.False_)


def _launch_site(chart: Chart, room_m: float, uncharted: tuple[float, float]) -> LocalFrame:
    """The most open spot inside the fence or, with no fence, near the middle of the coast."""
    if not (polygons := chart.fence or chart.land or chart.keep_out):
        return LocalFrame(*uncharted)
    outline = shapely.Polygon(max((rings[0] for rings in polygons), key=len))
    middle = shapely.shortest_line(outline.exterior, outline.envelope.centroid)
    lon, lat = middle.coords[0]
    frame = LocalFrame(lat, lon)
    water = open_water(chart, frame)
    if not chart.fence:
        water &= shapely.Point(0, 0).buffer(2 * room_m)
    if not isinstance(water, shapely.Polygon | shapely.MultiPolygon) or water.is_empty:
        raise InputError("the fence and the land leave no water to sail in")
    centre_m = shapely.get_coordinates(shapely.maximum_inscribed_circle(water))[0]
    return LocalFrame(*map(float, frame.to_geodetic(centre_m)))


def _place_in(water: BaseGeometry, random: np.random.Generator) -> Vector:
    west, south, east, north = shapely.bounds(water)
    places_m = random.uniform((west, south), (east, north), (256, 2))
    return places_m[np.argmax(shapely.contains_xy(water, places_m))]
