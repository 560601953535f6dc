"""MAVROS's topics and services, named and typed as its plug-ins have them, before a Rover."""

from mavros_msgs.msg import GlobalPositionTarget, State
from mavros_msgs.srv import CommandLong
from rclpy.qos import DurabilityPolicy, QoSProfile, qos_profile_sensor_data
from ros2_boat import Boat, serve
from rover_model import RoverModel


class MavrosBoat(Boat):
    sensors = ("mavros/global_position/global", "mavros/imu/data", "mavros/battery")

    def follow_commands(self, node):
        self.rover, self.echoed = RoverModel(), False
        latched = QoSProfile(depth=10, durability=DurabilityPolicy.TRANSIENT_LOCAL)
        self.state = node.create_publisher(State, "mavros/state", latched)
        raw = "mavros/setpoint_raw"
        self.echo = node.create_publisher(
            GlobalPositionTarget, f"{raw}/target_global", qos_profile_sensor_data
        )
        self.publishers += [self.state, self.echo]
        self.subscriptions.append(
            node.create_subscription(
                GlobalPositionTarget, f"{raw}/global", self._on_target, qos_profile_sensor_data
            )
        )
        node.create_service(CommandLong, "mavros/cmd/command", self._on_command)
        node.create_timer(0.25, self._report)

    def connect(self):
        super().connect()
        self._report()

    def take_over(self, **changes):
        vars(self.rover).update(changes)
        return self.outcome("control")

    def look(self):
        rover = self.rover
        holding = bool(rover.stops) and not rover.goal
        return {"goal": rover.goal, "holding": holding, "echoed": self.echoed, **vars(rover)}

    def _report(self):
        fields = ("connected", "armed", "mode", "system_status")
        self.state.publish(State(**{name: getattr(self.rover, name) for name in fields}))
        echo = self.rover.echo
        if self.rover.echoing and echo:
            self.echo.publish(GlobalPositionTarget(latitude=echo[0], longitude=echo[1]))
            self.echoed = True

    def _on_target(self, target):
        if target.coordinate_frame in (0, 3, 5, 6, 10, 11):
            self.rover.take_target([target.latitude, target.longitude], target.type_mask)

    def _on_command(self, request, response):
        response.success = self.rover.take_command(request.command, request.param1, request.param2)
        return response


serve(MavrosBoat)
