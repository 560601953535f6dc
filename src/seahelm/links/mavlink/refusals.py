"""Why the vehicle may not be steered, in words that name the mode or the failsafe."""

from collections.abc import Mapping

from seahelm.links.mavlink.telemetry import Telemetry
from seahelm.links.mavlink.wire import dialect, enum_name

REPLACED = "it was sent elsewhere; to hand back, choose another mode and then GUIDED"
FENCE_UNREAD = "the autopilot's fence has not been read yet"
_USUAL_EKF_THRESHOLD = 0.8


def why_not_steer(telemetry: Telemetry, values: Mapping[str, float], now_s: float) -> str | None:
    """`values` are the autopilot's parameters."""
    heartbeat = telemetry.heartbeat(now_s)
    if heartbeat is None or telemetry.firmware is None:
        return "there is no heartbeat from an ArduPilot Rover or Sub"
    if telemetry.has_rival(now_s):
        return "there is more than one vehicle on the link"
    mode = enum_name(telemetry.firmware.modes, heartbeat.custom_mode)
    if heartbeat.system_status >= dialect.MAV_STATE_CRITICAL:
        state = f"in {mode}" if telemetry.armed else "disarmed"
        return f"the autopilot is in {_failsafe(telemetry, values, now_s)}, {state}"
    if not telemetry.armed:
        return "the vehicle is disarmed"
    if telemetry.guided:
        return None
    # Rover's battery and fence failsafes change the mode, and leave the status as it was.
    cause = ""
    if telemetry.is_unhealthy(dialect.MAV_SYS_STATUS_GEOFENCE):
        cause = ", and has breached the autopilot's fence"
    elif telemetry.is_unhealthy(dialect.MAV_SYS_STATUS_SENSOR_BATTERY):
        cause = ", and its battery is in a failsafe or unhealthy"
    return f"the vehicle is in {mode}, not GUIDED{cause}"


def _failsafe(telemetry: Telemetry, values: Mapping[str, float], now_s: float) -> str:
    """By the other reports. Rover's own text may call a lost ground station a radio failsafe."""
    ekf, status = telemetry.latest("EKF_STATUS_REPORT"), telemetry.latest("SYS_STATUS")
    ratios = (ekf.velocity_variance, ekf.pos_horiz_variance, ekf.compass_variance) if ekf else (0,)
    if telemetry.is_lost(now_s) or max(ratios) >= _USUAL_EKF_THRESHOLD:
        return "its EKF failsafe"
    if telemetry.dives:
        if telemetry.is_unhealthy(dialect.MAV_SYS_STATUS_SENSOR_BATTERY):
            return "its battery failsafe"
        return f'a failsafe ("{telemetry.last_alarm}")' if telemetry.last_alarm else "a failsafe"
    if status is None:
        return "a failsafe"
    has_radio = status.onboard_control_sensors_health & dialect.MAV_SYS_STATUS_SENSOR_RC_RECEIVER
    if values.get("FS_THR_ENABLE", 1) and not has_radio:
        return "its radio failsafe"
    return "its ground-station failsafe" if values.get("FS_GCS_ENABLE", 1) else "a failsafe"
