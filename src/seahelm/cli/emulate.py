"""`seahelm emulate`"""

from contextlib import ExitStack, closing
from math import inf
from pathlib import Path

from seahelm.cli.flags import Flags, ModemFlags, Seconds, TimeScale
from seahelm.cli.signals import stopping_on_signals
from seahelm.cli.wiring import part
from seahelm.core.errors import InputError
from seahelm.formats.chart import read_chart
from seahelm.links.clock import SteadyClock
from seahelm.links.emulation.faults import AUTOPILOT_FAULTS, Fault
from seahelm.links.emulation.sea import Sea
from seahelm.links.registry import MODEMS, VEHICLES, find_kind

USUAL_MODEM = "nanomodem:socket://127.0.0.1:0"


def emulate(
    *,
    vehicle: str = "mavlink:tcp:127.0.0.1:0",
    modem: ModemFlags = ModemFlags(),
    platform: str | None = None,
    flags: Flags = Flags(),
    fence: Path | None = None,
    land: Path | None = None,
    fault: list[str] | None = None,
    duration: Seconds = None,
    time_scale: TimeScale = 1.0,
) -> None:
    """Serve a simulated boat and modem over their real protocols.

    Give the flags that `track` will get, and this serves their other ends. As an address, `pty`
    makes a pseudo-terminal, and port 0 takes any free port.

    Parameters
    ----------
    vehicle
        mavlink:ADDRESS or nmea:PORT.
    platform
        wave-glider, sparus2, blueboat, or a TOML profile.
    fence
        GeoJSON polygons to start inside.
    land
        GeoJSON polygons to start off.
    fault
        KIND:START:LENGTH in seconds, as often as wanted. The kinds are takeover, failsafe, no-fix,
        low-battery, link-down, silent-modem and garbage.
    duration
        Seconds to run. Left out, until interrupted.
    time_scale
        How many times faster than the clock to run. Give `track` the same.
    """
    settings, faults = flags.over(platform), [Fault.parse(text) for text in fault or []]
    modem_flag = modem.modem or USUAL_MODEM
    vehicle_kind, vehicle_address = find_kind(VEHICLES, "--vehicle", vehicle)
    modem_kind, modem_address = find_kind(MODEMS, "--modem", modem_flag)
    for kind, _, _ in faults:
        if kind in AUTOPILOT_FAULTS and not vehicle.startswith("mavlink:"):
            raise InputError(f"--fault {kind} needs a MAVLink vehicle")
    clock = SteadyClock(time_scale)
    sea = Sea(settings, read_chart(fence, land), clock.now_s())
    boat = part(vehicle_kind, vehicle_kind.far_end)(sea)
    transceiver = part(modem_kind, modem_kind.far_end)(sea, modem.options(settings))

    # These need pyserial, which `part` has by now asked for.
    from seahelm.links.emulation.emulator import Emulator, ServedDevice
    from seahelm.links.emulation.ends import serve

    stops: list[str] = []
    with ExitStack() as opened, stopping_on_signals(stops.append):
        helm, helm_at = serve(vehicle_address)
        opened.enter_context(closing(helm))
        ranger, ranger_at = serve(modem_address)
        opened.enter_context(closing(ranger))
        print(
            f"--vehicle {vehicle.removesuffix(vehicle_address)}{helm_at}",
            f"--modem {modem_flag.removesuffix(modem_address)}{ranger_at}",
            *[f"--time-scale {time_scale:g}"] * (time_scale != 1),
            flush=True,
        )
        emulator = Emulator(
            sea, ServedDevice(boat, helm), ServedDevice(transceiver, ranger), faults
        )
        end_s = sea.now_s + (duration or inf)
        while not stops and sea.now_s < end_s:
            emulator.advance(clock.now_s())
            clock.wait()
    print("Target    {:.7f}, {:.7f}".format(*sea.truth()))
    print("Vehicle   {:.7f}, {:.7f}".format(*sea.position()))
