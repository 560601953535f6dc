"""The page's text. The browser sets all of it as text, never as markup."""

from collections.abc import Iterator
from typing import NamedTuple

from seahelm.core.messages import Nav, TargetEstimate
from seahelm.links.devices import LinkHealth
from seahelm.report.live._picture import Picture
from seahelm.report.wording import degrees_and_minutes, duration, metres


class Line(NamedTuple):
    label: str
    value: str
    detail: str = ""
    alarming: bool = False


def facts(picture: Picture) -> Iterator[Line]:
    reply = picture.reply
    hindered = bool(reply.reason) and reply.state != "done"
    yield Line("State", reply.state, reply.reason or "", alarming=hindered)
    for target in reply.targets:
        yield from _target(target)
    if picture.fix:
        yield _vehicle(picture.fix, picture.time_s)
    yield _ranges(picture)
    if picture.refusals:
        yield Line("Refused events", f"{picture.refusals:,}", picture.last_refusal)


def link(health: LinkHealth) -> Line:
    heard = "" if health.silent_s is None else f", heard {duration(health.silent_s)} ago"
    condition = health.trouble or ("working" if health.connected else "disconnected")
    alarming = bool(health.trouble) or not health.connected
    return Line(health.role.capitalize(), condition, health.address + heard, alarming)


def silence(silent_s: float) -> str:
    return f"Stale: guidance has had no event for {duration(silent_s)}."


def _target(target: TargetEstimate) -> Iterator[Line]:
    position = f"{target.lat:.6f}, {target.lon:.6f}"
    yield Line(f"Target {target.id}", position, degrees_and_minutes(target.lat, target.lon))
    yield Line("Accuracy", metres(target.accuracy), "95%")
    yield Line("Depth", metres(target.depth), f"motion {target.motion}")


def _vehicle(fix: Nav, now_s: float) -> Line:
    details = [f"heading {round(fix.heading) % 360:03}°", f"fix {_age(fix.time, now_s)}"]
    if fix.battery is not None:
        details.append(f"battery {fix.battery:.0%}")
    return Line("Vehicle's position", f"{fix.lat:.6f}, {fix.lon:.6f}", ", ".join(details))


def _ranges(picture: Picture) -> Line:
    answered_s = picture.answered_s
    latest = "" if answered_s is None else f"the last {_age(answered_s, picture.time_s)}"
    return Line("Pings answered", f"{picture.answers:,} of {picture.pings:,}", latest)


def _age(then_s: float, now_s: float) -> str:
    return f"{duration(max(now_s - then_s, 0))} ago"
