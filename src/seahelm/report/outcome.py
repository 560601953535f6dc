"""What the operator is told when a run ends."""

from collections.abc import Iterator, Sequence

from seahelm.core.geodesy import apart_m
from seahelm.links.devices import LinkHealth
from seahelm.report.wording import Row, columns, percent
from seahelm.runtime.reducer.debris import TAKEN, DebrisLayer, worth
from seahelm.runtime.reducer.state import RunState, VehicleRecord
from seahelm.runtime.reducer.target import TargetLayer

BERTH_RADIUS_M = 15.0


def outcome(run: RunState, health: Sequence[LinkHealth] = ()) -> str:
    """After a restart, `run` needs only the entries from the restart on.

    A link that is in trouble at the end may not have delivered the hold.
    """
    if isinstance(run.layer, TargetLayer):
        rows = list(_target(run.layer))
        rows += [
            ("Waiting" if each.state == "waiting" else "Holding", each.reason)
            for each in run.vehicles.values()
            if each.reason
        ]
    else:
        rows = list(_debris(run.layer))
        rows += [(run.label(name), _whereabouts(run, each)) for name, each in run.vehicles.items()]
    rows += [("Warning", f"{link.role}: {link.trouble}") for link in health if link.trouble]
    return columns(rows)


def _target(layer: TargetLayer) -> Iterator[Row]:
    if not (fix := layer.estimate):
        yield "Fix", "No range was heard, so there is no fix."
        return
    yield "Fix", f"{fix.lat:.7f}, {fix.lon:.7f}, {fix.depth:.1f} m deep, motion {fix.motion}"
    yield "Accuracy", f"{fix.accuracy:.2f} m (95%)"
    if layer.truth:
        yield "Error", f"{apart_m((fix.lat, fix.lon), layer.truth):.2f} m from the simulated target"


def _debris(layer: DebrisLayer) -> Iterator[Row]:
    taken, fates = layer.taken(), layer.fates()
    words = (
        f"{len(taken)} of {len(layer.pieces)} pieces, "
        f"worth {worth(taken):,.1f} of {worth(layer.pieces.values()):,.1f}"
    )
    if fates["unconfirmed"]:
        words += f"; no boat confirmed {fates['unconfirmed']} of them"
    yield "Collected", words
    if left := [f"{count} {fate}" for fate, count in fates.most_common() if fate not in TAKEN]:
        yield "Left", ", ".join(left)
    if layer.declined:
        yield "Declined", layer.declined


def _whereabouts(run: RunState, vehicle: VehicleRecord) -> str:
    if not (vehicle.fix and run.home):
        return "never heard from"
    place = vehicle.fix.lat, vehicle.fix.lon
    lying_home = vehicle.waypoint is None and apart_m(place, run.home) < BERTH_RADIUS_M
    berthed = lying_home or vehicle.state in ("done", "recharging")
    where = "at its berth" if berthed else f"STILL OUT, at {place[0]:.6f}, {place[1]:.6f}"
    return f"{where}, battery {percent(vehicle.battery)}"
