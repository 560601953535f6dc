"""What happened in a run, as tables: warnings, orders, states and refused events."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import msgspec
from msgspec.structs import asdict

from seahelm.report.page import Block, Note, Table
from seahelm.report.run_wording import clock_text, order_text, warning_text
from seahelm.report.tables import MAX_PIECE_ROWS, MAX_ROWS, table
from seahelm.report.wording import Row, counted, duration, instant
from seahelm.runtime.journal import Header, TrackHeader
from seahelm.runtime.reducer.history import RunHistory, StateInterval

MAX_QUOTED_CHARACTERS = 200


def warnings(history: RunHistory) -> list[Block]:
    """Of too many, the longest of each kind come first, so that a flicker hides no other."""
    listed, kinds = history.warnings, defaultdict(list)
    blocks: list[Block] = []
    if len(listed) > MAX_ROWS:
        for each in sorted(listed, key=lambda each: -each.length_s):
            kinds[each.warning.code].append(each)
        most = MAX_ROWS // len(kinds) + 1
        longest = (each for same in kinds.values() for each in same[:most])
        blocks.append(Note(f"Of {len(listed):,}, the {most} longest of each code are listed."))
        listed = sorted(longest, key=lambda each: each.elapsed_s)
    rows = [
        (
            duration(each.elapsed_s),
            instant(each.time_s),
            duration(each.length_s),
            each.warning.code,
            warning_text(history.run, each.warning),
        )
        for each in listed
    ]
    columns = ["From", "UTC", "For", "Code", "Last text"]
    return [*blocks, Table(columns, rows, counted(len(rows), "warning"))] if rows else []


def orders(history: RunHistory) -> list[Block]:
    rows = [
        (duration(each.elapsed_s), instant(each.order.time), _quote(order_text(each)))
        for each in history.orders
    ]
    return table(["At", "UTC", "Order and result"], rows, "The journal")


def turns_home(history: RunHistory) -> list[Block]:
    """A vehicle that goes on home for a new reason has a row for that too."""
    run = history.run
    turns = [(each, name) for name, log in history.logs.items() for each in _turns(log.intervals)]
    rows = [
        (run.label(name), clock_text(run, each.elapsed_s), each.reason or "its work was done")
        for each, name in sorted(turns, key=lambda turn: turn[0].elapsed_s)
    ]
    title = counted(len(rows), "turn")
    return table(["", "UTC", "Reason"], rows, "The journal", MAX_PIECE_ROWS, title)


def _turns(intervals: Iterable[StateInterval]) -> Iterator[StateInterval]:
    """Fetching a piece on the way home does not make a new turn."""
    given: set[str | None] = set()
    for each in intervals:
        if each.state in ("recharging", "done", "holding", "tracking"):
            given.clear()
        elif each.state == "returning" and each.reason not in given:
            given.add(each.reason)
            yield each


def states(history: RunHistory) -> list[Block]:
    """The last changes say why a run ended as it did, so a long list loses its middle."""
    half, rows = max(MAX_ROWS // (2 * len(history.logs)), 5), []
    lengths_s = defaultdict(list)
    for name, log in history.logs.items():
        who, shown = history.run.label(name), log.intervals
        if len(shown) > 2 * half:
            for each in shown:
                lengths_s[who, each.state].append(each.length_s)
            shown = shown[:half] + shown[-half:]
        for each in shown:
            when = duration(each.elapsed_s), instant(each.time_s)
            rows.append((who, *when, each.state, duration(each.length_s), each.reason or ""))
    listed: list[Block] = [
        Table(["", "From", "UTC", "State", "For", "Reason"], rows, counted(len(rows), "change"))
    ]
    if not lengths_s:
        return listed if rows else []
    sums = [
        (*key, f"{len(each):,}", duration(sum(each)), duration(max(each)))
        for key, each in lengths_s.items()
    ]
    note = Note(f"Below are only the first and last {half} of those changes.")
    return [Table(["", "State", "Times", "In all", "Longest"], sums), note, *listed]


def refusals(history: RunHistory) -> list[Block]:
    rows = [
        ("the start" if after_s is None else instant(after_s), _quote(error), _quote(offered))
        for after_s, error, offered in history.refusals
    ]
    blocks: list[Block] = [Table(["After (UTC)", "Cause", "Event"], rows)] if rows else []
    if history.run.refused > len(rows):
        blocks.insert(0, Note(f"Below are the first {len(rows)} of {history.run.refused:,}."))
    return blocks


def _quote(said: object) -> str:
    text = said if isinstance(said, str) else msgspec.json.encode(said).decode()
    return text if len(text) <= MAX_QUOTED_CHARACTERS else text[:MAX_QUOTED_CHARACTERS] + "…"


def provenance(header: Header) -> Iterator[Row]:
    for kind, polygons in asdict(header.chart).items():
        yield f"{kind.capitalize().replace('_', '-')} polygons", str(len(polygons))
    if isinstance(header, TrackHeader):
        yield "Policy SHA-256", header.policy_sha256 or "none"
    yield "Sailed with", f"Seahelm {header.seahelm}"
