"""Generates a package `cola2_msgs` in the given folder, with just the fields that the bridge uses.

The real package is proprietary. These types stand in for it, and do not match its checksums.
"""

import sys
from pathlib import Path

from genpy.generate_initpy import write_modules
from genpy.generator import MsgGenerator, SrvGenerator

MESSAGES = {
    "Stamped": "time stamp",
    "Place": "float64 latitude; float64 longitude",
    "Offset": "float64 north; float64 east; float64 depth",
    "Attitude": "float32 yaw",
    "NavSts": "Stamped header; Place global_position; Offset position; Attitude orientation; "
    "Offset position_variance",
    "CaptainStatus": "uint8 state",
    "Recovery": "uint16 error_level",
    "SafetySupervisorStatus": "Recovery recovery_action",
}
SERVICES = {
    "Section": "float64 initial_x; float64 initial_y; float64 initial_depth; "
    "uint8 reference; float64 final_x; float64 final_y; uint64 heave_mode; "
    "float64 final_depth; bool no_altitude_goes_up; float64 surge_velocity; "
    "float64 tolerance_xy; float64 timeout; ---; bool success; string message"
}

package = Path(sys.argv[1], "cola2_msgs")
search_path = {"cola2_msgs": [str(package / "msg")]}
for kind, types, generator in [("msg", MESSAGES, MsgGenerator), ("srv", SERVICES, SrvGenerator)]:
    folder = package / kind
    folder.mkdir(parents=True)
    for name, fields in types.items():
        (folder / f"{name}.{kind}").write_text(fields.replace("; ", "\n"))
    sources = [str(folder / f"{name}.{kind}") for name in types]
    assert not generator().generate_messages("cola2_msgs", sources, str(folder), search_path)
    write_modules(str(folder))
