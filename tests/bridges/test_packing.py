import ast
import sys
import zipfile

import pytest

from seahelm.cli.bridge import bridge
from seahelm.core.errors import InputError

ROS = {"cola2_msgs", "mavros_msgs", "rclpy", "rospy", "sensor_msgs", "std_msgs", "std_srvs"}


def test_a_bridge_needs_only_python_3_8_and_ros(tmp_path):
    bridge("cola2", out=tmp_path / "bridge.pyz")
    with zipfile.ZipFile(tmp_path / "bridge.pyz") as archive:
        sources = [archive.read(name) for name in archive.namelist() if not name.endswith("/")]
    imported = set()
    for source in sources:
        for node in ast.walk(ast.parse(source, feature_version=(3, 8))):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                imported.add(node.module)
    outside = {name.split(".")[0] for name in imported if not name.startswith("seahelm.bridges")}
    assert outside - sys.stdlib_module_names == ROS


def test_a_bridge_replaces_only_an_earlier_bridge(tmp_path):
    for kind in ("cola2", "ros2"):
        bridge(kind, out=tmp_path / "bridge.pyz")
    (tmp_path / "notes").write_text("mine")
    with pytest.raises(InputError, match="another --out"):
        bridge("ros2", out=tmp_path / "notes")
