"""MAVROS's own topics and services, in ROS 2."""

from __future__ import annotations

from mavros_msgs.msg import GlobalPositionTarget, State
from mavros_msgs.srv import CommandLong
from rclpy.node import Node
from rclpy.qos import qos_profile_sensor_data

from seahelm.bridges.interface import Place
from seahelm.bridges.publishers import QUEUE_SIZE
from seahelm.bridges.rover import Rover

SENSORS = {"fix": "global_position/global", "imu": "imu/data", "battery": "battery"}


class MavrosTopics:
    def __init__(self, node: Node, namespace: str, speed_mps: float) -> None:
        self.rover = rover = Rover(self, speed_mps)
        self._node, setpoints = node, f"{namespace}/setpoint_raw"
        self._targets = node.create_publisher(
            GlobalPositionTarget, f"{setpoints}/global", QUEUE_SIZE
        )
        self._commands = node.create_client(CommandLong, f"{namespace}/cmd/command")
        node.create_subscription(State, f"{namespace}/state", rover.hear_state, QUEUE_SIZE)
        node.create_subscription(
            GlobalPositionTarget,
            f"{setpoints}/target_global",
            lambda echo: rover.hear_echo(Place(echo.latitude, echo.longitude)),
            qos_profile_sensor_data,
        )

    def send_target(self, place: Place, type_mask: int) -> None:
        target = GlobalPositionTarget(latitude=place.lat, longitude=place.lon, type_mask=type_mask)
        target.header.stamp = self._node.get_clock().now().to_msg()
        target.coordinate_frame = GlobalPositionTarget.FRAME_GLOBAL_REL_ALT
        self._targets.publish(target)

    def send_command(self, command: int, *parameters: float) -> None:
        fields = {f"param{number}": float(value) for number, value in enumerate(parameters, 1)}
        answer = self._commands.call_async(CommandLong.Request(command=command, **fields))
        answer.add_done_callback(lambda _: self.rover.hear_result(command, answer.result().success))
