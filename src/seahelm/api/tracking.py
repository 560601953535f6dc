"""From flags to a tracking mission."""

import hashlib
import time
from functools import partial

from msgspec.structs import replace

from seahelm import __version__
from seahelm.api.flags import Flags, RunFlags, SiteFlags, TrackFlags, read_group
from seahelm.api.runner import MissionSetup, read_settings
from seahelm.core.errors import InputError
from seahelm.formats import policy as policies
from seahelm.guidance.settings import TrackSettings
from seahelm.links.interface import Link
from seahelm.links.registry import ModemFlags, connect_modem
from seahelm.runtime.assembly import assemble
from seahelm.runtime.journal import TrackHeader


def set_up_tracking(flags: Flags) -> MissionSetup:
    run, own = read_group(RunFlags, flags), read_group(TrackFlags, flags)
    settings = read_settings(TrackSettings, flags, run)
    if own.sound_profile:
        from seahelm.formats.sound_profile import read_sound_profile

        depths_m, speeds_mps = (column.tolist() for column in read_sound_profile(own.sound_profile))
        settings = replace(settings, sound_speeds=tuple(zip(depths_m, speeds_mps, strict=True)))
    modem, chart = read_group(ModemFlags, flags), read_group(SiteFlags, flags).chart()
    if own.policy and settings.pilot != "learned":
        raise InputError(f"--policy is for the learned pilot, not the {settings.pilot} one")
    if modem.modem and run.link == "sim":
        raise InputError("--modem needs a real vehicle; name one with --vehicle")
    policy = own.policy or policies.SHIPPED
    tracker = assemble(settings, chart, policy)
    weights = policy.read_bytes() if settings.pilot == "learned" else None
    header = TrackHeader(
        seahelm=__version__,
        vehicle=run.link,
        settings=settings,
        chart=chart,
        policy_sha256=hashlib.sha256(weights).hexdigest() if weights else None,
    )

    def simulate() -> Link:
        from seahelm.sim.simulated import SimulatedLink

        return SimulatedLink(settings, chart, own.pings, start_s=float(int(time.time())))

    ranges_itself = bool(modem.modem) or run.real_time
    return MissionSetup(
        run,
        header,
        tracker,
        {policies.FILE_NAME: weights} if weights else {},
        simulate,
        partial(connect_modem, modem, settings) if ranges_itself else None,
        commentary=ranges_itself,
        advisory=own.advisory,
    )
