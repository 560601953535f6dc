"""One trip as MAVLink mission items, in QGroundControl's plan file and in `QGC WPL 110`."""

import json
import math
from typing import NamedTuple

from seahelm import __version__
from seahelm.core.geodesy import apart_m
from seahelm.formats.itinerary import PlannedTrip
from seahelm.planning.settings import CollectSettings
from seahelm.report.exports._geofence import Geofence

MAX_ITEMS = 650
"""ArduPilot's Rover has 9,842 bytes for a mission on most boards, and an item takes 15."""

_NAV_WAYPOINT, _DO_CHANGE_SPEED = 16, 178
_FRAME_GLOBAL, _FRAME_MISSION, _FRAME_RELATIVE_ALTITUDE = 0, 2, 3
_AUTOPILOT_ARDUPILOT, _TYPE_SURFACE_BOAT = 3, 11
_GROUND_SPEED, _SAME_THROTTLE = 1, -1
_LEAST_SPEED_MPS = 0.05  # ArduPilot refuses a lower one, and would keep the last
_SHORT_LEG_M = 1.0
_DECIMALS = 7  # MAVLink's own


class MissionItem(NamedTuple):
    command: int
    frame: int
    params: tuple[float, float, float, float]
    lat: float = 0.0
    lon: float = 0.0


def items(trip: PlannedTrip, settings: CollectSettings) -> list[MissionItem]:
    """The autopilot holds a speed over the ground, so each leg gets the one that was planned.

    At its own default speed it would reach each place at another time than the debris does.

    Rover runs a leg's first speed item before it sets off, and drops it if the boat is keeping
    station, as at the start and at a pick-up. It runs a second one once it is under way.
    """
    listed, commanded_mps = [], None
    for number, stop in enumerate(trip.stops):
        speed_mps = max(round(stop.speed_mps if number else settings.speed, 2), _LEAST_SPEED_MPS)
        before = trip.stops[max(number - 1, 0)]
        if speed_mps != commanded_mps:
            at_rest = number <= 1 or before.piece is not None
            change = (_GROUND_SPEED, speed_mps, _SAME_THROTTLE, 0)
            listed += [MissionItem(_DO_CHANGE_SPEED, _FRAME_MISSION, change)] * (1 + at_rest)
            # A very short leg, as the first is, may be over before its second item has run.
            commanded_mps = speed_mps if apart_m(before[:2], stop[:2]) > _SHORT_LEG_M else None
        # ArduPilot stores a hold in whole seconds.
        hold_s = math.ceil(settings.pickup_time) if stop.piece else 0
        lat, lon = round(stop.lat, _DECIMALS), round(stop.lon, _DECIMALS)
        listed.append(
            MissionItem(_NAV_WAYPOINT, _FRAME_RELATIVE_ALTITUDE, (hold_s, 0, 0, 0), lat, lon)
        )
    return listed


def waypoint_list(trip: PlannedTrip, mission: list[MissionItem]) -> str:
    """Item 0 is home, which the autopilot overwrites and never sails to."""
    home = MissionItem(_NAV_WAYPOINT, _FRAME_GLOBAL, (0, 0, 0, 0), *trip.stops[0][:2])
    lines = ["QGC WPL 110"]
    for index, item in enumerate([home, *mission]):
        params = [f"{param:.2f}" for param in item.params]
        position = [f"{item.lat:.{_DECIMALS}f}", f"{item.lon:.{_DECIMALS}f}", 0]
        cells = [index, int(index == 0), item.frame, item.command, *params, *position, 1]
        lines.append("\t".join(map(str, cells)))
    return "\n".join(lines) + "\n"


def plan_file(
    trip: PlannedTrip, mission: list[MissionItem], fence: Geofence, speed_mps: float
) -> str:
    document = {
        "fileType": "Plan",
        "version": 1,
        "groundStation": f"Seahelm {__version__}",
        "mission": {
            "version": 2,
            "firmwareType": _AUTOPILOT_ARDUPILOT,
            "vehicleType": _TYPE_SURFACE_BOAT,
            "cruiseSpeed": speed_mps,
            "hoverSpeed": speed_mps,
            "globalPlanAltitudeMode": 1,
            "plannedHomePosition": [*(round(angle, _DECIMALS) for angle in trip.stops[0][:2]), 0],
            "items": [
                {
                    "type": "SimpleItem",
                    "command": item.command,
                    "frame": item.frame,
                    "doJumpId": number,
                    "autoContinue": True,
                    "params": [*item.params, item.lat, item.lon, 0],
                }
                for number, item in enumerate(mission, 1)
            ],
        },
        "geoFence": {
            "version": 2,
            "circles": [],
            "polygons": [
                {"inclusion": inclusion, "version": 1, "polygon": ring.round(_DECIMALS).tolist()}
                for inclusion, rings in ((True, fence.inclusions), (False, fence.exclusions))
                for ring in rings
            ],
        },
        "rallyPoints": {"version": 2, "points": []},
    }
    return json.dumps(document, indent=2) + "\n"
