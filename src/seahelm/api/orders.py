"""Orders to a run that is under way."""

from os import PathLike
from pathlib import Path
from typing import get_args

from seahelm.core.chart import Ring
from seahelm.core.errors import InputError
from seahelm.core.messages import Order, OrderName, Reply, require_within
from seahelm.formats.chart import read_chart
from seahelm.formats.terminal import printable
from seahelm.runtime.orders import send_order

_TAKES = {"close": {"id", "area"}, "open": {"id"}, "withdraw": {"id"}, "charge": {"charge"}}


def order(
    run: str | PathLike[str],
    order: OrderName,
    /,
    *,
    id: str | int | None = None,
    area: str | PathLike[str] | None = None,
    charge: float | None = None,
    boat: str | int | None = None,
) -> Reply:
    """As `seahelm order`, to the run in a folder. Raises `InputError` if it is not taken."""
    if order not in get_args(OrderName):
        raise InputError(f"there is no order {order!r}; give {', '.join(get_args(OrderName))}")
    if area and id is None:
        id = Path(area).stem
    stated = {"id": id, "area": area, "charge": charge}
    if {name for name in stated if stated[name] is not None} != (takes := _TAKES.get(order, set())):
        flags = " and ".join(f"--{name}" for name in stated if name in takes)
        raise InputError(f"`{order}` takes {flags or 'nothing but --boat'}")
    require_within("charge", charge, 0, 1)
    ring = _read_area(Path(area)) if area else None
    reply = send_order(Path(run), Order(0.0, order, boat, id, ring, charge))
    if reply.error:
        raise InputError(f"the order was not taken: {printable(reply.error)}")
    return reply


def _read_area(path: Path) -> Ring:
    match read_chart(None, None, path).keep_out:
        case [[outline]]:
            return outline
    raise InputError(f"{path}: an area is one polygon with no holes; close each by itself")
