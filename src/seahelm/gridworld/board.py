"""One board, as users write it."""

from typing import Annotated, TypeAlias

from msgspec import Meta

from seahelm.core.errors import InputError
from seahelm.learn.settings import Chance, SettingsTable

MAX_SIDE = 1000
MAX_THINGS = 256
MAX_BATTERY = 10_000

Cell: TypeAlias = tuple[int, int]
Side: TypeAlias = Annotated[int, Meta(ge=1, le=MAX_SIDE)]
Battery: TypeAlias = Annotated[int, Meta(ge=1, le=MAX_BATTERY)]
MoveChance: TypeAlias = Annotated[float, Meta(gt=0, le=1)]
Penalty: TypeAlias = Annotated[float, Meta(ge=0, le=10_000)]
Cells: TypeAlias = Annotated[tuple[Cell, ...], Meta(max_length=MAX_THINGS)]


class Board(SettingsTable, frozen=True, kw_only=True):
    """`battery` counts steps. A drift is the chance, each step, of moving one cell."""

    width: Side
    height: Side
    start: Cell
    end: Cell
    trash: Cells
    move_prob: MoveChance = 1.0
    battery: Battery = 100
    creatures: Cells = ()
    trash_drift: Chance = 0.0
    creature_drift: Chance = 0.0
    collision_penalty: Penalty = 10.0
    stranding_penalty: Penalty = 0.0

    def __post_init__(self) -> None:
        if not self.trash:
            raise InputError("there is no trash, and the score is per piece; add at least one")
        things = [("the start", self.start), ("the end", self.end)]
        things += [("trash", cell) for cell in self.trash]
        things += [("a creature", cell) for cell in self.creatures]
        taken: dict[Cell, str] = {}
        for name, (x, y) in things:
            if not (0 <= x < self.width and 0 <= y < self.height):
                raise InputError(
                    f"{name} at [{x}, {y}] is off the board; "
                    f"cells run from [0, 0] to [{self.width - 1}, {self.height - 1}]"
                )
            if (x, y) in taken:
                raise InputError(
                    f"{taken[x, y]} and {name} share the cell [{x}, {y}]; give each its own"
                )
            taken[x, y] = name
        moves = abs(self.start[0] - self.end[0]) + abs(self.start[1] - self.end[1])
        if moves > self.battery:
            raise InputError(
                f"the end is {moves} moves from the start, and the battery lasts {self.battery}; "
                'give the board a larger "battery"'
            )

    @property
    def still(self) -> bool:
        """Whether nothing moves but the robot."""
        return not (self.trash_drift or (self.creatures and self.creature_drift))
