"""The far end of an address, on this computer alone."""

import os
import tty
from contextlib import suppress

from seahelm.core.errors import InputError
from seahelm.links.ports import Stream
from seahelm.links.sockets import TcpListener, UdpPair, UdpStream, host_and_port, udp_pair

LOOPBACK = ("127.0.0.1", "localhost")


class PseudoTerminal:
    """`path` opens like a serial device."""

    def __init__(self) -> None:
        # Keeping the near end open lets a driver come and go without the terminal hanging up.
        self._far, self._near = os.openpty()
        tty.setraw(self._near)
        os.set_blocking(self._far, False)
        self.path = os.ttyname(self._near)

    def read(self, size: int) -> bytes:
        with suppress(BlockingIOError):
            return os.read(self._far, size)
        return b""

    def write(self, data: bytes) -> None:
        with suppress(BlockingIOError):
            os.write(self._far, data)

    def close(self) -> None:
        os.close(self._far)
        os.close(self._near)


def serve(address: str) -> tuple[Stream, str]:
    """The end that a driver reaches at an address, and that address with nothing left open.

    `pty` asks for a new pseudo-terminal, and port 0 for any free port.
    """
    if address == "pty":
        terminal = PseudoTerminal()
        return terminal, terminal.path
    if ",udpout:" in address:
        return _far_pair(address), address
    for prefix in ("socket://", "tcp:", "udpout:", "udpin:", "udp:"):
        if address.startswith(prefix):
            break
    else:
        raise InputError(f"{address}: expected pty, or socket://, tcp:, udpin: or udpout:")
    try:
        host, number = endpoint = host_and_port(address.removeprefix(prefix))
    except ValueError as error:
        raise InputError(f"{address}: {error}") from None
    if host not in LOOPBACK:
        raise InputError(f"{address}: the emulator serves 127.0.0.1 only")
    if prefix in ("udpin:", "udp:"):
        if not number:
            raise InputError(f"{address}: the driver listens here, so name its port")
        return UdpStream(endpoint, listen=False), address
    stream = UdpStream(endpoint, listen=True) if prefix == "udpout:" else TcpListener(endpoint)
    return stream, f"{prefix}{host}:{stream.port_number}"


def _far_pair(address: str) -> UdpPair:
    try:
        there, here = udp_pair(address)
    except ValueError as error:
        raise InputError(f"{address}: {error}") from None
    if not (here and all(host in LOOPBACK and number for host, number in (here, there))):
        raise InputError(f"{address}: the emulator serves 127.0.0.1 only, and needs both ports")
    return UdpPair(here, there)
