"""`seahelm emulate`"""

from contextlib import ExitStack, closing
from math import inf
from typing import Annotated, Any

from seahelm.api.flags import TRACKING, ClockFlags, SiteFlags, flags_in, read_group
from seahelm.cli.flags import with_flags
from seahelm.cli.signals import stopping_on_signals
from seahelm.core.errors import InputError
from seahelm.core.settings import Flag
from seahelm.guidance.settings import TrackSettings
from seahelm.links.clock import SteadyClock
from seahelm.links.emulation.emulator import Emulator, ServedDevice
from seahelm.links.emulation.ends import serve
from seahelm.links.emulation.faults import AUTOPILOT_FAULTS, KINDS, Fault
from seahelm.links.registry import DeviceRole, ModemFlags, find_kind
from seahelm.sim.target_world import TargetWorld

USUAL_MODEM = "nanomodem:socket://127.0.0.1:0"


class EmulateFlags(ClockFlags, frozen=True, kw_only=True):
    vehicle: Annotated[str, Flag("mavlink:ADDRESS or nmea:PORT.")] = "mavlink:tcp:127.0.0.1:0"
    fault: Annotated[
        tuple[str, ...], Flag(f"KIND:START:LENGTH in seconds, where KIND is {', '.join(KINDS)}.")
    ] = ()


@with_flags(flags_in(EmulateFlags, ModemFlags) | TRACKING)
def emulate(**flags: Any) -> None:
    """Serve a simulated boat and modem over their real protocols.

    Give the flags that `track` will get, and this serves their other ends. As an address, `pty`
    makes a pseudo-terminal, and port 0 takes any free port.
    """
    own, modem = read_group(EmulateFlags, flags), read_group(ModemFlags, flags, modem=USUAL_MODEM)
    settings, faults = read_group(TrackSettings, flags), [Fault.parse(text) for text in own.fault]
    for fault in faults:
        if fault.kind in AUTOPILOT_FAULTS and own.vehicle.startswith("nmea:"):
            raise InputError(f"--fault {fault.kind} needs a MAVLink vehicle")
    clock, stops = SteadyClock(own.time_scale), list[str]()
    world = TargetWorld(settings, read_group(SiteFlags, flags).chart(), clock.now_s())
    with ExitStack() as opened, stopping_on_signals(stops.append):

        def served(role: DeviceRole, text: str, *options: object) -> tuple[ServedDevice, str]:
            kind, address = find_kind(role, text)
            if kind.emulator is None:
                raise InputError(f"--{role} {text}: this kind has no emulator")
            device, (stream, reached_at) = kind.emulator(world, *options), serve(address)
            flag = f"--{role} {text.removesuffix(address)}{reached_at}"
            return ServedDevice(device, opened.enter_context(closing(stream))), flag

        vehicle, vehicle_flag = served("vehicle", own.vehicle)
        ranging, modem_flag = served("modem", str(modem.modem), modem.options(settings))
        scale = [f"--time-scale {own.time_scale:g}"] * (own.time_scale != 1)
        print(vehicle_flag, modem_flag, *scale, flush=True)
        emulator = Emulator(world, vehicle, ranging, faults)
        end_s = world.now_s + (own.duration or inf)
        while not stops and world.now_s < end_s:
            emulator.advance(clock.now_s())
            clock.wait()
    print("Target    {:.7f}, {:.7f}".format(*world.truth()))
    print("Vehicle   {:.7f}, {:.7f}".format(*world.vehicle.place()))
