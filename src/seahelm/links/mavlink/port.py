"""Addresses as pymavlink spells them.

Its own connections are not used, for they print to standard output, sleep between attempts, and
do not tell their caller that a TCP peer has gone.
"""

from seahelm.core.errors import InputError
from seahelm.links.ports import ReconnectingPort, serial_port
from seahelm.links.sockets import TcpListener, UdpStream, host_and_port

SCHEMES = ("udp", "udpin", "udpout", "tcp", "tcpin")


def mavlink_port(address: str, baud: int) -> ReconnectingPort:
    if address.startswith("/"):
        return serial_port(address, baud)
    scheme, _, place = address.partition(":")
    try:
        if scheme not in SCHEMES:
            raise ValueError(f"expected a device's path, or one of {', '.join(SCHEMES)}")
        endpoint = host_and_port(place)
    except ValueError as error:
        raise InputError(f"{address}: {error}") from None
    if scheme == "tcp":
        return serial_port(f"socket://{place}", baud)
    if scheme == "tcpin":
        return ReconnectingPort(lambda: TcpListener(endpoint))
    return ReconnectingPort(lambda: UdpStream(endpoint, listen=scheme != "udpout"))
