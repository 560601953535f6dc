"""What `check` says of the autopilot's parameters. One that the firmware lacks is passed over."""

from collections.abc import Iterator, Mapping

from seahelm.links.devices import Finding

_SHARED = ("BATT_MONITOR", "BATT_CAPACITY", "BATT_FS_LOW_ACT", "BATT_LOW_VOLT", "BATT_LOW_MAH")
ROVER_PARAMETERS = (
    *_SHARED,
    *("WP_SPEED", "GUID_OPTIONS", "OA_TYPE", "FS_THR_ENABLE", "FS_GCS_ENABLE", "FS_ACTION"),
)
SUB_PARAMETERS = (*_SHARED, "FS_PILOT_INPUT", "FS_GCS_ENABLE")

_FACTORY_CAPACITY_MAH = 3_300
_S_CURVES = 1 << 6
_HOLD = 2
_SPEED_TOLERANCE = 0.1


def advice(values: Mapping[str, float], dives: bool, speed_mps: float) -> list[Finding]:
    if not values:
        return [Finding("note", "params", "the autopilot did not send its parameters")]
    failsafes = _sub(values) if dives else _rover(values, speed_mps)
    changes = [*_fence(values), *_battery(values), *failsafes]
    notes = [Finding("note", "params", words) for words in changes]
    return notes or [Finding("ok", "params", "speed, fence, battery and failsafes need no change")]


def _fence(values: Mapping[str, float]) -> Iterator[str]:
    if values.get("FENCE_ENABLE") == 0:
        yield "upload a fence and set FENCE_ENABLE to 1, to guard the vehicle if Seahelm stops"
    elif values.get("FENCE_ACTION") == 0:
        yield "FENCE_ACTION is 0, so a breach is only reported: set an action"


def _battery(values: Mapping[str, float]) -> Iterator[str]:
    if values.get("BATT_MONITOR") in (0, 3):  # none, and voltage alone
        yield "set BATT_MONITOR to one that measures current, or give --charge and --endurance"
    elif values.get("BATT_CAPACITY") == _FACTORY_CAPACITY_MAH:
        yield "BATT_CAPACITY is the factory's 3300 mAh: set your battery's, or the gauge is wrong"
    unset = values.get("BATT_LOW_VOLT") == values.get("BATT_LOW_MAH") == 0
    if unset or values.get("BATT_FS_LOW_ACT") == 0:
        yield "set BATT_FS_LOW_ACT and BATT_LOW_VOLT, for a battery failsafe in case Seahelm stops"


def _rover(values: Mapping[str, float], speed_mps: float) -> Iterator[str]:
    usual_mps = values.get("WP_SPEED", speed_mps)
    if abs(usual_mps - speed_mps) > _SPEED_TOLERANCE * speed_mps:
        yield (
            f"WP_SPEED is {usual_mps:.3g} m/s, at which RTL and a resumed mission sail: "
            f"set it to {speed_mps:g}"
        )
    if int(values.get("GUID_OPTIONS", 0)) & _S_CURVES:
        yield "clear bit 6 (S-curves) of GUID_OPTIONS, or the boat slows at every waypoint"
    if values.get("OA_TYPE"):
        yield 'with OA_TYPE on, a "go to here" is not noticed: take over by changing mode'
    if values.get("FS_THR_ENABLE"):
        yield "losing the radio stops the mission: to sail out of range, set FS_THR_ENABLE to 0"
    if values.get("FS_GCS_ENABLE") == 0:
        yield "losing the ground station stops nothing: if it should, set FS_GCS_ENABLE to 1"
    if values.get("FS_ACTION") == _HOLD and (
        values.get("FS_THR_ENABLE") or values.get("FS_GCS_ENABLE")
    ):
        yield "FS_ACTION is Hold, in which a boat drifts: consider 3 (SmartRTL) or 6 (Loiter)"


def _sub(values: Mapping[str, float]) -> Iterator[str]:
    if values.get("FS_PILOT_INPUT"):
        yield "having no joystick is a failsafe: connect one, or set FS_PILOT_INPUT to 0"
    if values.get("FS_GCS_ENABLE"):
        yield "losing the ground station stops the mission: with no tether, set FS_GCS_ENABLE to 0"
