"""The operator's orders. Each is obeyed whatever its time, and never moves the clock."""

import numpy as np
import shapely

from seahelm.core.errors import InputError
from seahelm.core.messages import Order, require_within
from seahelm.guidance.vehicle.context import ClosedArea
from seahelm.guidance.vehicle.ownship import Ownship
from seahelm.guidance.vehicle.state import Homing

MAX_AREAS = 50
MAX_CORNERS = 1_000


def order_fleet(own: Ownship, order: Order) -> Ownship:
    """What an order does to the whole fleet. It raises `InputError` for one that is incomplete."""
    if order.order in ("close", "open", "withdraw"):
        if order.id is None or order.id == "":
            raise InputError(f"the order to {order.order} needs an id")
        if order.boat is not None:
            raise InputError(f"the order to {order.order} is for all boats, and takes no boat")
    if order.order == "charge":
        if order.charge is None:
            raise InputError("this order needs a charge, from 0 to 1")
        require_within("charge", order.charge, 0, 1)
    if order.order not in ("close", "open"):
        return own
    name, closed = str(order.id), own.fleet.closed
    is_closed = any(area.id == name for area in closed)
    if order.order == "open":
        if not is_closed:
            raise InputError(f"no area {name!r} is closed")
        return own.with_fleet(closed=tuple(area for area in closed if area.id != name))
    area = ClosedArea(name, _ring(order))
    if is_closed and area not in closed:  # it would open the earlier one unawares
        raise InputError(f"another area {name!r} is closed; open it first, or give another id")
    if len(closed) >= MAX_AREAS:
        raise InputError(f"at most {MAX_AREAS} areas may be closed at once")
    return own if is_closed else own.with_fleet(closed=(*closed, area))


def order_vehicle(own: Ownship, order: Order) -> Ownship:
    """What it does to a vehicle that it is for."""
    vehicle = own.vehicle
    supervisor, homing = vehicle.supervisor, vehicle.homing.lapsed()
    if order.order == "resume":  # if the battery still says so, it turns home again at once
        supervisor, homing = supervisor._replace(order=None), Homing()
        own = own.updated(stalled=False)
    elif order.order == "hold" or order.order == "home":
        supervisor = supervisor._replace(
            order=order.order, ordered_s=own.clock_s, forewarned=bool(homing.reason)
        )
    elif order.order == "charge" and order.charge is not None:
        own = own.updated(battery=vehicle.battery.charged_to(order.charge))
    return own.updated(supervisor=supervisor, homing=homing)


def _ring(order: Order) -> tuple[tuple[float, float], ...]:
    """Closed, and with no jump at the antimeridian."""
    corners = order.area or []
    if not 3 <= len(set(corners)) <= len(corners) <= MAX_CORNERS:
        raise InputError(f"an area is a ring of 3 to {MAX_CORNERS:,} [lon, lat]")
    for lon, lat in corners:
        require_within("an area's longitude", lon, -360, 360)
        require_within("an area's latitude", lat, -90, 90)
    lons, lats = np.transpose(corners)
    area = shapely.Polygon(np.column_stack([np.unwrap(lons, period=360), lats]))
    if not area.is_valid:
        raise InputError("the area's outline crosses itself, or encloses nothing")
    return tuple((lon, lat) for lon, lat in area.exterior.coords)
