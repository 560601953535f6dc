"""The operator's orders, and the areas that they have closed."""

from collections import deque
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from seahelm.core.chart import Polygon
from seahelm.core.messages import Order

RECENT_ORDERS = 4


class OrderRecord(NamedTuple):
    """It was obeyed, unless it has an `error`."""

    elapsed_s: float
    order: Order
    error: str | None


@dataclass(slots=True)
class Closure:
    """An area, from the order that closed it until any that opened it."""

    polygon: Polygon
    closed: OrderRecord
    opened: OrderRecord | None = None


class Orders:
    """`edition` rises whenever `closed` changes."""

    def __init__(self) -> None:
        self.recent: deque[OrderRecord] = deque(maxlen=RECENT_ORDERS)
        self.closed: dict[str, Closure] = {}
        self.edition = 0

    def add(self, record: OrderRecord) -> None:
        self.recent.append(record)
        order, name = record.order, str(record.order.id)
        if record.error is not None:
            return
        if order.order == "close" and order.area and name not in self.closed:
            lons, lats = np.transpose([*order.area, order.area[0]])
            ring = zip(np.unwrap(lons, period=360).tolist(), lats.tolist(), strict=True)
            self.closed[name] = Closure([list(ring)], record)
            self.edition += 1
        elif order.order == "open" and name in self.closed:
            self.closed.pop(name).opened = record
            self.edition += 1
