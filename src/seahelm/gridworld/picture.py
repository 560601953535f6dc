"""Pictures of the sea roomba's episode, and an animation of them. This needs Pillow."""

import io
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
from PIL import Image, ImageDraw

from seahelm.core.arrays import Array
from seahelm.formats.outputs import write_outputs
from seahelm.gridworld.task import Episodes

_SIDE_PX, _CAPTION_PX = 480, 28
_SEA, _LINE, _INK = "#eaf4fb", "#cfe0ec", "#16232e"
_ROBOT, _TRASH, _CREATURE, _END = "#0072b2", "#e69f00", "#cc79a7", "#009e73"
_COLOURS = 32


def draw(now: Episodes, track: list[Array], caption: str, size: Array = None) -> Image.Image:
    """One episode, with no batch axis. The picture has room for a board of `size`."""
    size = now.size if size is None else size
    cell_px = max(_SIDE_PX // int(size.max()), 2)
    image = Image.new(
        "RGB", (max(_SIDE_PX, size[0] * cell_px), size[1] * cell_px + _CAPTION_PX), "white"
    )
    pen = ImageDraw.Draw(image)

    def at(cells: Array, within: float = 0.5) -> Any:
        return tuple(((np.asarray(cells) + within) * cell_px).ravel())

    def square(cell: Array, inset: float) -> Any:
        return at(cell, inset) + at(cell, 1 - inset)

    pen.rectangle([0, 0, *at(now.size, 0)], _SEA)
    for x in range(now.size[0] + 1):
        pen.line(at([[x, 0], [x, now.size[1]]], 0), _LINE)
    for y in range(now.size[1] + 1):
        pen.line(at([[0, y], [now.size[0], y]], 0), _LINE)
    for cell, colour, letter in ((now.start, _LINE, "S"), (now.end, _END, "E")):
        pen.rectangle(square(cell, 0.04), colour)
        pen.text(at(cell), letter, _INK, anchor="mm", font_size=max(cell_px // 2, 6))
    pen.line(at(track), _ROBOT, width=max(cell_px // 16, 1), joint="curve")
    for cell in now.trash.T[now.afloat]:
        pen.rectangle(square(cell, 0.3), _TRASH, _INK)
    for cell in now.creatures.T[now.present]:
        pen.regular_polygon((*at(cell), 0.38 * cell_px), 3, fill=_CREATURE, outline=_INK)
    pen.ellipse(square(now.robot, 0.22), _ROBOT, "white")
    pen.text((6, image.height - _CAPTION_PX / 2), caption, _INK, anchor="lm", font_size=14)
    return image


def write_animation(path: Path, frames: Iterable[Image.Image], frame_s: float, source: str) -> None:
    """A GIF. `source` is as for `write_outputs`."""
    first, *rest = (frame.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE) for frame in frames)
    durations_ms = [1000 * frame_s] * len(rest) + [2000]
    content = io.BytesIO()
    first.save(content, "GIF", save_all=True, append_images=rest, duration=durations_ms, loop=0)
    write_outputs({path: content.getvalue()}, source)
