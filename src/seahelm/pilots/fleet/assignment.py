"""Which vehicle answers for which target. Each works out the same from what the team has told it.

Gains alone are short-sighted: two vehicles do well on one target while a third follows two that are
parting. So every moving target has a keeper, who may help elsewhere but must stay within reach.
"""

from typing import Annotated

import numpy as np

from seahelm.core.arrays import TINY, Array, namespace

_TEMPERATURES = np.geomspace(12.0, 0.08, 24).tolist()
"""For costs in squared reaches of the modem."""


def assigned_shares(
    costs: Annotated[Array, "vehicle target *batch"],
    presence: Annotated[Array, "vehicle *batch"],
    needs: Annotated[Array, "target *batch"],
) -> Annotated[Array, "vehicle target *batch"]:
    """The cheapest assignment that overloads nobody, softened where it is nearly a tie.

    It is Sinkhorn's method, annealed: a vehicle's price rises while it has more than its share.
    """
    xp = namespace(costs)
    capacity = presence * xp.maximum(needs.sum(axis=0) / presence.sum(axis=0), 1.0) + 1e-9
    prices = 1e3 * (presence < 1e-3)
    for temperature in _TEMPERATURES:
        priced = costs + prices[:, None]
        odds = xp.exp((priced.min(axis=0) - priced) / temperature)
        shares = odds * (needs / odds.sum(axis=0))
        load = (shares.sum(axis=1) + TINY) / capacity
        prices = xp.maximum(prices + temperature * xp.clip(xp.log(load), -1.0, 5.0), 0.0)
    return shares
