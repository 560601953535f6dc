"""A table of the speed of sound at each depth, as from a CTD or XBT cast."""

from pathlib import Path

import numpy as np

from seahelm.core.messages import MAX_DEPTH_M
from seahelm.estimation.survey.records import SOUND_SPEED_LIMITS_MPS
from seahelm.formats.quantities import LENGTH_M, SPEED_MPS, Quantity, spellings_of
from seahelm.formats.table import CsvTable
from seahelm.formats.text import read_lines
from seahelm.models.refraction import SoundProfile

_DEPTH = Quantity("depth", ["z"], LENGTH_M)
_SPEED = Quantity(
    "sound_speed", ["speed", "speed of sound", "sound velocity", "velocity", "sv", "c"], SPEED_MPS
)


def read_sound_profile(path: Path) -> SoundProfile:
    """Rows may come in any order. Speeds at one depth, as on the way down and up, are averaged."""
    table = CsvTable(path, read_lines(path), spellings_of(_DEPTH, _SPEED), ["sound_speed_mps"])
    if not _DEPTH.columns(table):
        raise table.error(table.header_line, "no column is named depth_m")
    depth_m = abs(_DEPTH.read(table, -MAX_DEPTH_M, MAX_DEPTH_M))
    speed_mps = _SPEED.read(table, *SOUND_SPEED_LIMITS_MPS)
    whole = ~np.isnan(depth_m)
    table.require("depth_m", ~whole & ~np.isnan(speed_mps))
    table.require("sound_speed_mps", whole & np.isnan(speed_mps))
    depths_m, index, counts = np.unique(depth_m[whole], return_inverse=True, return_counts=True)
    if len(depths_m) < 2:
        raise table.error(table.header_line, "a profile needs speeds at two depths or more")
    return SoundProfile(depths_m, np.bincount(index, speed_mps[whole]) / counts)
