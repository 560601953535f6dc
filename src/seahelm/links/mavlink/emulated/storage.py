"""The emulated autopilot's parameters and fence."""

import shapely

from seahelm.links.emulation.interface import Simulation
from seahelm.links.mavlink.wire import Message, Place, Wire, dialect, e7

FENCE = dialect.MAV_MISSION_TYPE_FENCE
_SHARED = {
    **{"FENCE_ENABLE": 0, "FENCE_TYPE": 6, "FENCE_ACTION": 1, "FENCE_OPTIONS": 0},
    **{"FENCE_RADIUS": 300, "FENCE_MARGIN": 2, "BATT_MONITOR": 4, "BATT_CAPACITY": 3300},
    **{"BATT_FS_LOW_ACT": 0, "BATT_LOW_VOLT": 0, "BATT_LOW_MAH": 0},
}
ROVER_DEFAULTS = _SHARED | {
    **{"WP_SPEED": 2, "GUID_OPTIONS": 0, "OA_TYPE": 0},
    **{"FS_THR_ENABLE": 1, "FS_GCS_ENABLE": 0, "FS_ACTION": 2},
}
SUB_DEFAULTS = _SHARED | {"FS_PILOT_INPUT": 2, "FS_GCS_ENABLE": 2}


class Storage:
    """`fence` is one inclusion polygon, which counts with the circle round `home` once enabled."""

    def __init__(self, sea: Simulation, dives: bool) -> None:
        self.parameters: dict[str, float] = dict(SUB_DEFAULTS if dives else ROVER_DEFAULTS)
        self.fence: list[Place] = []
        self.home, self._sea = sea.vehicle.place(), sea

    def answer(self, request: Message, wire: Wire) -> None:
        asker = request.get_srcSystem(), request.get_srcComponent()
        match request.get_type():
            case "PARAM_REQUEST_READ" if (name := request.param_id) in self.parameters:
                value, kind = self.parameters[name], dialect.MAV_PARAM_TYPE_REAL32
                wire.out.param_value_send(name.encode(), value, kind, len(self.parameters), 65_535)
            case "MISSION_REQUEST_INT" if request.seq < len(self.fence):
                corner = dialect.MAV_CMD_NAV_FENCE_POLYGON_VERTEX_INCLUSION
                fields = 0, corner, 0, 0, len(self.fence), 0, 0, 0, *e7(self.fence[request.seq]), 0
                wire.out.mission_item_int_send(*asker, request.seq, *fields, FENCE)
            case "MISSION_REQUEST_LIST" | "MISSION_REQUEST_INT":
                wire.out.mission_count_send(*asker, len(self.fence), FENCE)

    def allows(self, place: Place) -> bool:
        if not self.parameters["FENCE_ENABLE"]:
            return True
        offset_m, kinds = self._sea.vehicle.offset_m, int(self.parameters["FENCE_TYPE"])
        from_home_m = abs(offset_m(*place) - offset_m(*self.home))
        if kinds & 2 and from_home_m > self.parameters["FENCE_RADIUS"]:
            return False
        polygon = shapely.Polygon(self.fence if kinds & 4 else None)
        return polygon.is_empty or polygon.contains(shapely.Point(place))

    def stops_at_fence(self, target: Place) -> bool:
        if not self.parameters["FENCE_ENABLE"]:
            return False
        vehicle = self._sea.vehicle
        to_go_m = vehicle.offset_m(*target)
        return not self.allows(
            vehicle.place(self.parameters["FENCE_MARGIN"] * to_go_m / abs(to_go_m))
        )
