"""The driver, and messages for it written out with the numbers of the MAVLink specification."""

from links.rig import is_order

from seahelm.core.messages import Control, Nav, Reply, Waypoint
from seahelm.guidance.settings import TrackSettings
from seahelm.links.mavlink.driver import ArduPilot
from seahelm.links.mavlink.wire import Wire

HERE, THERE = (417780000, 30340000), (417790000, 30340000)
WAYPOINT = Waypoint(41.779, 3.034)
BOAT = {"type": 11, "autopilot": 3, "base_mode": 129, "custom_mode": 15, "system_status": 4}
SUB = BOAT | {"type": 12, "custom_mode": 4}
POSITION = {"alt": 0, "relative_alt": 0, "vx": 60, "vy": 80, "vz": 0, "hdg": 4150}
NO_FENCE = {
    "FENCE_ENABLE": 0,
    "FENCE_TYPE": 6,
    "FENCE_ACTION": 1,
    "FENCE_RADIUS": 300,
    "FENCE_MARGIN": 2,
}


class Bench:
    def __init__(self, vehicle=BOAT):
        self.driver, self.now_s = ArduPilot(TrackSettings(speed=1.25)), 0.0
        self.vehicle, self.far = vehicle, Wire(7, 1)
        self.driver.reset(0.0)
        self.parameters = dict(NO_FENCE)

    def connected(self):
        """Until it has asked for the autopilot's parameters, and has them."""
        self.report()
        self.answer()
        self.status()
        self.report()
        return self

    def answer(self):
        asked = self.sent()
        for name in (each.param_id for each in asked if each.get_msgId() == 20):
            if name in self.parameters:
                self.far.out.param_value_send(name.encode(), self.parameters[name], 9, 900, 1)
        return asked

    def status(self, enabled=0, healthy=0, percent=-1):
        self.far.out.sys_status_send(enabled, enabled, healthy, 0, 15_000, 100, percent, *[0] * 6)

    def echo(self, place):
        self.far.out.position_target_global_int_send(0, 0, 0, *place, *[0] * 9)

    def report(
        self, after_s=0.0, heartbeat=None, ekf=0x33F, gps=3, place=HERE, h_acc=0, **position
    ):
        self.now_s += after_s
        out = self.far.out
        out.heartbeat_send(**self.vehicle | (heartbeat or {}))
        if ekf is not None:
            out.ekf_status_report_send(ekf, 0, 0, 0, 0, 0)
        if gps is not None:
            out.gps_raw_int_send(0, gps, *place, 0, 0, 0, 0, 0, 9, h_acc=h_acc)
        stamp = {"time_boot_ms": 60_000 + int(1000 * self.now_s), "lat": place[0], "lon": place[1]}
        out.global_position_int_send(**stamp | POSITION | position)
        return self.driver.receive(self.far.take(), self.now_s)

    def command(self, command, **fields):
        self.driver.obey(Reply("tracking", [], command, [], boat="1", **fields), self.now_s)

    def sent(self):
        return self.far.parse(self.driver.transmit(self.now_s))

    def orders(self):
        return [message for message in self.sent() if is_order(message)]

    def targets(self):
        targets = [order for order in self.orders() if order.get_msgId() == 86]
        return [(each.type_mask, each.lat_int, each.lon_int) for each in targets]


def fixes(events):
    return [event for event in events if isinstance(event, Nav)]


def controls(events):
    return [event for event in events if isinstance(event, Control)]
