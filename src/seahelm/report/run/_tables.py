"""The run's states, refused events and settings."""

from collections import defaultdict

import msgspec

from seahelm.report.page import Block, Note, Table
from seahelm.report.wording import duration, instant
from seahelm.runtime.history import History, Refusal, Spell

MAX_SPELLS = 60
MAX_QUOTED_CHARACTERS = 200

_UNITS = {
    "m": (
        "turn_radius",
        "max_range",
        "range_noise",
        "target_depth",
        "scale",
        "stand_off",
        "accuracy",
        "lever_forward",
        "lever_starboard",
        "lever_down",
    ),
    "m/s": ("speed", "target_speed"),
    "s": ("ping_interval", "hold_after", "latency"),
}


def states(history: History) -> list[Block]:
    spells = history.spells
    if not spells:
        return []
    blocks: list[Block] = []
    if len(spells) > MAX_SPELLS:
        blocks += [
            _time_in_each_state(spells),
            Note(f"Below are the first and last {MAX_SPELLS // 2} of {len(spells):,} changes."),
        ]
        spells = spells[: MAX_SPELLS // 2] + spells[-MAX_SPELLS // 2 :]
    rows = [
        (instant(spell.time_s), spell.state, duration(spell.length_s), spell.reason or "")
        for spell in spells
    ]
    return [*blocks, Table(["From (UTC)", "State", "For", "Reason"], rows)]


def refusals(history: History) -> list[Block]:
    if not history.refused:
        return []
    blocks: list[Block] = []
    if history.refused > len(history.refusals):
        blocks.append(Note(f"Below are the first {len(history.refusals)} of {history.refused:,}."))
    rows = [_refusal_row(refusal) for refusal in history.refusals]
    return [*blocks, Table(["After (UTC)", "Cause", "Event"], rows)]


def settings(history: History) -> list[Block]:
    header = history.header
    rows = [
        (f"--{name.replace('_', '-')}", _setting(name, value))
        for name, value in msgspec.structs.asdict(header.settings).items()
    ]
    rows += [
        ("Fence polygons", str(len(header.chart.fence))),
        ("Land polygons", str(len(header.chart.land))),
        ("Policy SHA-256", header.policy_sha256 or "none"),
        ("Sailed with", f"Seahelm {header.seahelm}"),
    ]
    return [Table(["Setting", "Value"], rows)]


def _time_in_each_state(spells: list[Spell]) -> Table:
    lengths_s = defaultdict(list)
    for spell in spells:
        lengths_s[spell.state].append(spell.length_s)
    rows = [
        (state, f"{len(each):,}", duration(sum(each)), duration(max(each)))
        for state, each in lengths_s.items()
    ]
    return Table(["State", "Times", "In all", "Longest"], rows)


def _refusal_row(refusal: Refusal) -> tuple[str, str, str]:
    after_s, error, offered = refusal
    line = offered if isinstance(offered, str) else msgspec.json.encode(offered).decode()
    return "the start" if after_s is None else instant(after_s), _quote(error), _quote(line)


def _quote(text: str) -> str:
    return text if len(text) <= MAX_QUOTED_CHARACTERS else text[:MAX_QUOTED_CHARACTERS] + "…"


def _setting(name: str, value: object) -> str:
    if value is None:
        return "not given"
    unit = next((unit for unit, names in _UNITS.items() if name in names), None)
    return f"{value:g} {unit}" if unit else str(value)
