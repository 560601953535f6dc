"""Learned guidance for marine robots. docs/python.md shows these names at work.

Each is imported when it is first used. The ROS bridges carry this file, so it suits Python 3.8.
"""

from importlib import import_module
from typing import Any

__version__ = "0.4.0"

_MODULES = {
    "api.missions": ("track", "collect", "plan", "tracker", "collector"),
    "api.orders": ("order",),
    "api.locate": ("locate",),
    "api.runs": ("open_run",),
    "api.train": ("train",),
    "api.evaluate": ("evaluate",),
    "core.messages": ("Nav", "Range", "Sighting", "Pickup", "Control", "Tick", "Order", "Reply"),
    "core.errors": ("InputError",),
}
__all__ = [name for names in _MODULES.values() for name in names]


def __getattr__(name: str) -> Any:
    for module, names in _MODULES.items():
        if name in names:
            return getattr(import_module(f"seahelm.{module}"), name)
    raise AttributeError(f"module 'seahelm' has no attribute {name!r}")


def __dir__() -> "list[str]":
    return [*__all__, "__version__"]
