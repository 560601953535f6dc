"""A serial port or TCP, as for a modem, or UDP."""

import re

from seahelm.core.errors import InputError
from seahelm.core.extras import require_extra
from seahelm.links.ports import ReconnectingPort, serial_port
from seahelm.links.sockets import UdpPair, is_broadcast, udp_pair

_NO_LINE_END = re.compile(rb"\*[0-9A-Fa-f]{2}(?![\r\n])")


class SentenceDatagrams(UdpPair):
    def read(self, size: int) -> bytes:
        """Some senders let the end of a datagram stand for the end of its line."""
        return _NO_LINE_END.sub(rb"\g<0>\r\n", super().read(size))


def nmea_port(address: str, baud: int) -> ReconnectingPort:
    """Over UDP, steering goes only to an address that is named for it."""
    require_extra("serial")
    if not address.startswith("udp"):
        return serial_port(address, baud)
    try:
        here, autopilot = udp_pair(address)
    except ValueError as error:
        raise InputError(f"{address}: {error}") from None
    if autopilot and is_broadcast(autopilot):
        raise InputError(f"{address}: name the autopilot's own address, not a broadcast")
    return ReconnectingPort(lambda: SentenceDatagrams(here, autopilot))
