"""What is wrong with a vehicle now, in words that an operator can act on."""

import math
from collections.abc import Iterator

from seahelm.core.messages import RunWarning
from seahelm.estimation.current.tide import PHASE, QUADRATURE
from seahelm.guidance.vehicle.battery import JUMP
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.spare_battery import LAST_DROP

_NOTABLE_SHARE = 0.25  # of the speed, for a tide
_NOTABLE_RAD = math.radians(8)  # for the compass: more than leeway


def warnings(own: Ownship) -> Iterator[RunWarning]:
    vehicle, battery = own.vehicle, own.vehicle.battery
    if vehicle.supervisor.blind and vehicle.navigation and not vehicle.supervisor.restarted:
        yield RunWarning("no-fix", "The fixes have stopped, so the vehicle cannot be steered.")
    if own.fleet.origin and own.context.swapped_hazards(own.fleet.origin):
        yield RunWarning(
            "chart-swapped",
            "The land or a zone seems to have its latitudes and longitudes swapped. "
            "The vehicle keeps off it either way round. Correct the file.",
        )
    if vehicle.slow_sets:
        yield RunWarning(
            "no-way",
            "The vehicle is not moving as commanded. "
            "Check for a fouled propeller, a grounding or a strong stream, and check --speed.",
        )
    if own.dragged_m:
        text = f"The vehicle is not keeping station, and is {own.dragged_m:,.0f} m off it."
        yield RunWarning("dragging", f"{text} Nothing keeps it off hazards while it holds.")
    if vehicle.navigation and abs(error_rad := vehicle.navigation.compass.error_rad) > _NOTABLE_RAD:
        text = f"The heading reads {-math.degrees(error_rad):+.0f} degrees from the way it sails."
        yield RunWarning("compass", f"{text} That is allowed for. Is it magnetic, and not true?")
    if (share := battery.share) is None:
        return
    if battery.lags:
        yield _gauge(f"reads {battery.reading:.0%}, and is not falling as it should", share)
    elif battery.disbelieved > JUMP:
        yield _gauge(f"reads {battery.reading:.0%}, having jumped up", share)
    if vehicle.moored:
        return
    if share < own.settings.reserve:
        yield RunWarning("low-battery", f"The battery is into its reserve, with {share:.0%} left.")
    if vehicle.homing.reason:
        held = vehicle.supervisor.order == "hold"
        doing = "should be on its way home" if held else "has turned home"
        yield RunWarning("turned-home", f"The vehicle {doing}: {vehicle.homing.reason}.")
        # Once given, it stands until there is something to spare, or it would come and go.
        warned = any(warning.code == "stranding" for warning in vehicle.reply.warnings)
        if vehicle.homing.arrives_s - own.clock_s > battery.lasts_s(LAST_DROP if warned else 0):
            text = "The vehicle may not get home on its battery. Make ready to fetch it."
            yield RunWarning("stranding", text)
    if math.hypot(*map(abs, vehicle.tide.significant_mps)) > _NOTABLE_SHARE * own.settings.speed:
        peak_mps = math.hypot(*abs(vehicle.tide.mean[[PHASE, QUADRATURE]]))
        text = f"A tide that was not forecast is running, and may reach {peak_mps:.1f} m/s."
        yield RunWarning("tide", text)


def _gauge(fault: str, share: float) -> RunWarning:
    return RunWarning(
        "gauge",
        f"The battery's gauge {fault}. The battery is taken to have {share:.0%}. "
        "If you know better, give the order `charge`, and check --endurance.",
    )
