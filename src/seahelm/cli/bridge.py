"""`seahelm bridge`"""

import shutil
import zipapp
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import seahelm
from seahelm.formats.overwrite import require_replaceable

_MARK = "seahelm/PK"
"""The archive's first name and the start of its second entry, by which a bridge is known."""


def bridge(kind: Literal["cola2", "ros2"], /, *, out: Path | None = None) -> None:
    """Write a ROS node as one file, which runs on ROS's own Python.

    Parameters
    ----------
    kind
        cola2 for ROS 1 with COLA2, as on a Sparus II; ros2 for ROS 2 with standard messages.
    out
        Default: seahelm-KIND.pyz.
    """
    out = out or Path(f"seahelm-{kind}.pyz")
    require_replaceable(out, _MARK)
    package = Path(seahelm.__file__).parent
    with TemporaryDirectory() as staging:
        copy = Path(staging, "seahelm")
        shutil.copytree(
            package / "bridges", copy / "bridges", ignore=shutil.ignore_patterns("__pycache__")
        )
        shutil.copy(package / "__init__.py", copy)
        main = f"seahelm.bridges.{kind}:main"
        zipapp.create_archive(staging, out, interpreter="/usr/bin/env python3", main=main)
    print(out)
