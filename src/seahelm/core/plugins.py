"""Parts that another package adds: by an entry point, or as `module:name`.

A stored file may name a part, and must not be able to run code by it. So `module:name` is imported
only once the user has named it too, which `allow` records.
"""

from collections.abc import Mapping
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, TypeAlias

from seahelm.core.errors import InputError

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

Role: TypeAlias = Literal["vehicle", "modem", "estimator", "pilot", "observation", "scenario"]

_allowed: set[str] = set()


def allow(*names: str) -> None:
    """Call this only with what the user typed, and never with what a file holds."""
    _allowed.update(name for name in names if ":" in name)


def allowed() -> list[str]:
    """For a worker process to `allow` in its turn."""
    return sorted(_allowed)


def names(role: Role, built_in: Mapping[str, Any]) -> list[str]:
    """Ours, then those that installed packages add."""
    return [*built_in, *sorted(_installed(role).names)]


def find(role: Role, name: str, built_in: Mapping[str, Any]) -> Any:
    """Ours, or else one from the entry points of the group `seahelm.ROLEs`, or `module:name`."""
    if name in built_in:
        return built_in[name]
    installed = _installed(role)
    if ":" in name and name not in _allowed:
        raise InputError(f"the {role} {name!r} is code; to let it run, give --plugin {name}")
    if ":" not in name and name not in installed.names:
        known = ", ".join(names(role, built_in))
        raise InputError(f"there is no {role} {name!r}; choose from {known}, or give module:name")
    try:
        return resolve_name(name) if ":" in name else installed[name].load()
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"the {role} {name!r} cannot be loaded: {error}") from None


def _installed(role: Role) -> "EntryPoints":
    from importlib.metadata import entry_points  # slow to import, and seldom needed

    return entry_points(group=f"seahelm.{role}s")
