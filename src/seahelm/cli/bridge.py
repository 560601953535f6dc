"""`seahelm bridge`"""

import io
import shutil
import stat
import zipapp
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import seahelm
from seahelm.formats.outputs import write_outputs


def bridge(kind: Literal["cola2", "ros2"], /, *, out: Path | None = None) -> None:
    """Write a ROS node as one file, which runs on ROS's own Python.

    Parameters
    ----------
    kind
        cola2 for ROS 1 with COLA2, as on a Sparus II; ros2 for ROS 2, with MAVROS or without.
    out
        Default: seahelm-KIND.pyz.
    """
    out = out or Path(f"seahelm-{kind}.pyz")
    package = Path(seahelm.__file__).parent
    archive = io.BytesIO()
    with TemporaryDirectory() as staging:
        copy = Path(staging, "seahelm")
        shutil.copytree(
            package / "bridges", copy / "bridges", ignore=shutil.ignore_patterns("__pycache__")
        )
        shutil.copy(package / "__init__.py", copy)
        main = f"seahelm.bridges.{kind}:main"
        zipapp.create_archive(staging, archive, interpreter="/usr/bin/env python3", main=main)
    write_outputs({out: archive.getvalue()}, "bridge")
    out.chmod(out.stat().st_mode | stat.S_IXUSR)
    print(out)
