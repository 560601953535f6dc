"""`seahelm order`"""

from pathlib import Path

from seahelm.api import orders
from seahelm.core.errors import InputError
from seahelm.core.messages import BoatStatus, OrderName
from seahelm.formats.terminal import printable


def order(
    run: Path,
    order: OrderName,
    /,
    id: str | None = None,
    area: Path | None = None,
    *,
    charge: float | None = None,
    boat: str | None = None,
) -> None:
    """Give an order to a run of yours that is under way on this machine.

    Parameters
    ----------
    run
        The run's folder.
    order
        hold, resume, home, close ID AREA, open ID, withdraw ID, or charge SHARE.
    id
        The area to close or open, or the piece or target to withdraw.
    area
        A GeoJSON file with the one polygon to close. Its name is the id, if none is given.
    charge
        The share of a full battery that the boat has now, from 0 to 1.
    boat
        The one boat that the order is for. Default: all.
    """
    if order == "charge" and charge is None and id:
        charge, id = _share(id), None
    reply = orders.order(run, order, id=id, area=area, charge=charge, boat=boat)
    print(f"Taken     {order}")
    statuses = [BoatStatus(reply.boat, reply.state, reply.reason)] if reply.boat else []
    for status in reply.fleet or statuses:
        words = ": ".join(filter(None, (status.state, status.reason)))
        print(printable(f"{f'Boat {status.boat}':10}{words}"))


def _share(text: str) -> float:
    try:
        return float(text)
    except ValueError:
        raise InputError(f"the charge is a share from 0 to 1, not {text!r}") from None
