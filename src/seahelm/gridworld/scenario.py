"""Random boards, for training and for testing."""

from typing import Annotated, Literal, TypeAlias

import numpy as np
from msgspec import Meta

from seahelm.core.arrays import Array, Mask, Scalar, namespace
from seahelm.core.errors import InputError
from seahelm.gridworld.board import Battery, Board, Cell, MoveChance, Penalty, Side
from seahelm.gridworld.distances import moves
from seahelm.gridworld.task import REAL_FIELDS, Episodes
from seahelm.learn.settings import Chance, SettingsTable

Pieces: TypeAlias = Annotated[int, Meta(ge=1, le=64)]
Creatures: TypeAlias = Annotated[int, Meta(ge=0, le=64)]

_SIZES, _COUNTS = ("width", "height", "battery"), ("pieces", "creatures")
SPANS = (*_SIZES, *_COUNTS, "move_prob", "trash_drift", "creature_drift")


class GridScenario(SettingsTable, frozen=True, kw_only=True):
    """The defaults are the paper's case A. A pair is a span, drawn from evenly.

    Sides and the battery are drawn evenly in the logarithm. Each hardship (the battery, the
    current, creatures and the two drifts) is at its mildest on a `calm_share` of the boards.
    """

    width: tuple[Side, Side] = (5, 5)
    height: tuple[Side, Side] = (5, 5)
    start: Cell | Literal["random"] = (1, 0)
    end: Cell | Literal["random"] = (0, 0)
    pieces: tuple[Pieces, Pieces] = (1, 6)
    move_prob: tuple[MoveChance, MoveChance] = (1.0, 1.0)
    battery: tuple[Battery, Battery] = (100, 100)
    creatures: tuple[Creatures, Creatures] = (0, 0)
    trash_drift: tuple[Chance, Chance] = (0.0, 0.0)
    creature_drift: tuple[Chance, Chance] = (0.0, 0.0)
    calm_share: Chance = 0.0
    collision_penalty: Penalty = 10.0
    stranding_penalty: Penalty = 0.0

    def __post_init__(self) -> None:
        for name in SPANS:
            if self.span(name)[0] > self.span(name)[1]:
                raise InputError(f"{name} must be [lowest, highest]")
        width, height = self.width[0], self.height[0]
        needed = 2 + self.pieces[0] + self.creatures[0]
        if needed > width * height:
            raise InputError(
                f"a {width}x{height} board has no room for the start, the end, the pieces and the "
                f"creatures, which need {needed} cells; use a larger board, or fewer"
            )
        for name, cell in (("start", self.start), ("end", self.end)):
            if cell != "random" and not (0 <= cell[0] < width and 0 <= cell[1] < height):
                raise InputError(f"the {name} at {list(cell)} is off a {width}x{height} board")
        if self.start == self.end != "random":
            raise InputError("the start and the end share a cell; give each its own")
        fixed = "random" not in (self.start, self.end)
        if fixed and (distance := moves(self.start, self.end)) > self.battery[1]:
            raise InputError(f"the end is {distance} moves away; use a larger battery")

    def span(self, name: str) -> tuple[float, float]:
        span: tuple[float, float] = getattr(self, name)
        return span

    @property
    def still(self) -> bool:
        return not (self.trash_drift[1] or self.creature_drift[1])

    @property
    def draws(self) -> int:
        """How many uniform draws make one board."""
        return 2 * len(SPANS) + 2 + self.pieces[1] + self.creatures[1]

    def sample(self, draws: Annotated[Array, "draw batch"], crowded: Mask = False) -> Episodes:
        """Fresh episodes, of which the `crowded` have the most pieces.

        A board too small for its things gets fewer, and one with a far end enough battery.
        """
        xp = namespace(draws)
        shares = {
            name: self._share(name, *draws[2 * n : 2 * n + 2]) for n, name in enumerate(SPANS)
        }
        drawn = {name: self._within(name, share) for name, share in shares.items()}
        width, cells = drawn["width"], drawn["width"] * drawn["height"]
        room = cells - 2 - self.creatures[0]
        pieces = xp.minimum(xp.where(crowded, self.pieces[1], drawn["pieces"]), room)
        creatures = xp.minimum(drawn["creatures"], cells - 2 - pieces)
        afloat = xp.arange(self.pieces[1])[:, None] < pieces
        present = xp.arange(self.creatures[1])[:, None] < creatures

        used = xp.concat([xp.ones((2, len(cells)), bool), afloat, present])
        numbers = self._distinct_cells(draws[2 * len(SPANS) :], used, width, cells)
        places = xp.stack([numbers % width, numbers // width])
        start, end = (places[:, n] for n in ((1, 0) if self.start == "random" else (0, 1)))
        return Episodes(
            size=xp.stack([width, drawn["height"]]),
            start=start,
            end=end,
            robot=start,
            battery=xp.maximum(drawn["battery"], moves(start, end)),
            trash=places[:, 2 : 2 + len(afloat)],
            afloat=afloat,
            creatures=places[:, 2 + len(afloat) :],
            present=present,
            move_prob=drawn["move_prob"],
            trash_drift=drawn["trash_drift"],
            creature_drift=drawn["creature_drift"],
            collision_penalty=xp.full(len(cells), self.collision_penalty, draws.dtype),
            stranding_penalty=xp.full(len(cells), self.stranding_penalty, draws.dtype),
        )

    def boards(self, count: int, seed: int) -> list[Board]:
        sampled = self.sample(np.random.default_rng(seed).random((count, self.draws)).T)
        return [board_of(sampled, number) for number in range(count)]

    def _share(self, name: str, draw: Scalar, calm_draw: Scalar) -> Scalar:
        if name in ("width", "height", "pieces"):
            return draw
        mildest = 1.0 if name in ("battery", "move_prob") else 0.0
        return namespace(draw).where(calm_draw < self.calm_share, mildest, draw)

    def _within(self, name: str, share: Scalar) -> Scalar:
        low, high = self.span(name)
        if name in _COUNTS:
            value = low + (high + 1 - low) * share
        elif name in _SIZES:
            value = low * ((high + 1) / low) ** share
        else:
            return low + (high - low) * share
        return namespace(share).clip(value.astype(int), low, high)

    def _distinct_cells(self, draws: Array, used: Array, width: Scalar, cells: Scalar) -> Array:
        """Each slot draws among the cells that earlier ones left free (a Lehmer code)."""
        xp = namespace(draws)
        free = cells - xp.cumsum(used, axis=0) + used
        codes = list(xp.minimum((draws * free).astype(int), free - 1))
        fixed = [cell[1] * width + cell[0] for cell in (self.start, self.end) if cell != "random"]
        if fixed:
            codes[0] = fixed[0]
        if fixed[1:]:
            codes[1] = fixed[1] - (fixed[1] > fixed[0])
        numbers, slot = xp.stack(codes), xp.arange(len(codes))[:, None]
        for earlier in reversed(range(len(codes) - 1)):
            numbers = numbers + ((slot > earlier) & used[earlier] & (numbers >= codes[earlier]))
        return numbers * used


def board_of(episodes: Episodes, number: int) -> Board:
    """The board on which a fresh episode is played."""
    one = episodes.select(number)
    return Board(
        width=int(one.size[0]),
        height=int(one.size[1]),
        start=tuple(one.start.tolist()),
        end=tuple(one.end.tolist()),
        trash=tuple(map(tuple, one.trash.T[one.afloat].tolist())),
        creatures=tuple(map(tuple, one.creatures.T[one.present].tolist())),
        **{name: getattr(one, name).item() for name in ("battery", *REAL_FIELDS)},
    )


SCENARIOS = {
    "a": GridScenario(),
    "b": GridScenario(move_prob=(0.5, 1.0)),
    "b-test": GridScenario(move_prob=(0.7, 0.9)),
    "rough": GridScenario(
        width=(10, 10),
        height=(10, 10),
        start="random",
        end="random",
        pieces=(12, 12),
        move_prob=(0.7, 0.9),
        battery=(30, 30),
        creatures=(5, 5),
        trash_drift=(0.2, 0.2),
        creature_drift=(0.5, 0.5),
        stranding_penalty=100.0,
    ),
    "varied": GridScenario(
        width=(4, 20),
        height=(4, 20),
        start="random",
        end="random",
        pieces=(1, 12),
        move_prob=(0.3, 1.0),
        battery=(12, 150),
        creatures=(0, 10),
        trash_drift=(0.0, 0.5),
        creature_drift=(0.0, 1.0),
        calm_share=0.35,
        stranding_penalty=600.0,
    ),
}
