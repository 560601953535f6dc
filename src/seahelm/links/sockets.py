"""The sockets that pyserial lacks, as streams that never block."""

import re
import socket
from collections import deque
from contextlib import suppress

LARGEST_DATAGRAM = 65_535
MOST_PEERS = 8

Address = tuple[str, int]


class UdpStream:
    """Either listens, and answers those it has lately heard, or sends to one address."""

    def __init__(self, address: Address, listen: bool) -> None:
        address = (socket.gethostbyname(address[0]), address[1])
        self._listening = listen
        self._peers: deque[Address] = deque([] if listen else [address], MOST_PEERS)
        self._socket = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self._socket.setblocking(False)
        try:
            if listen:
                self._socket.bind(address)
        except OSError:
            self._socket.close()
            raise

    @property
    def port_number(self) -> int:
        return int(self._socket.getsockname()[1])

    def read(self, size: int) -> bytes:
        data = b""
        with suppress(BlockingIOError):
            while len(data) < size:
                datagram, peer = self._socket.recvfrom(LARGEST_DATAGRAM)
                if not datagram:
                    break
                if self._listening and peer not in self._peers:
                    self._peers.append(peer)
                data += datagram
        return data

    def write(self, data: bytes) -> None:
        for peer in self._peers:
            with suppress(BlockingIOError):
                self._socket.sendto(data, peer)

    def close(self) -> None:
        self._socket.close()


class UdpPair(UdpStream):
    """Listens at one address, and sends to another or to none, whomever it hears."""

    def __init__(self, here: Address, there: Address | None) -> None:
        self._there = there and (socket.gethostbyname(there[0]), there[1])
        super().__init__(here, listen=True)

    def write(self, data: bytes) -> None:
        if self._there:
            with suppress(BlockingIOError):
                self._socket.sendto(data, self._there)


class TcpListener:
    """Serves its newest client. With none, what is written is lost."""

    def __init__(self, address: Address) -> None:
        self._server = socket.create_server(address)
        self._server.setblocking(False)
        self._client: socket.socket | None = None

    @property
    def port_number(self) -> int:
        return int(self._server.getsockname()[1])

    def read(self, size: int) -> bytes:
        self._accept()
        if self._client:
            try:
                if data := self._client.recv(size):
                    return data
            except BlockingIOError:
                return b""
            except OSError:
                pass
            self.hang_up()
        return b""

    def write(self, data: bytes) -> None:
        if self._client:
            with suppress(OSError):  # the next read finds out whether the client has gone
                self._client.send(data)

    def hang_up(self) -> None:
        if self._client:
            self._client.close()
        self._client = None

    def close(self) -> None:
        self.hang_up()
        self._server.close()

    def _accept(self) -> None:
        with suppress(BlockingIOError):
            client, _ = self._server.accept()
            self.hang_up()
            client.setblocking(False)
            client.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, True)
            self._client = client


def host_and_port(text: str) -> Address:
    """Raises `ValueError` for anything but `HOST:PORT`."""
    host, _, number = text.partition(":")
    if not (host and number.isdecimal() and int(number) < 2**16):
        raise ValueError("expected HOST:PORT, with a port number below 65536")
    return host, int(number)


def udp_pair(text: str) -> tuple[Address, Address | None]:
    """Where to listen, and where to send if anywhere. Raises `ValueError` like the above."""
    if not (places := re.fullmatch(r"udp(?:in)?:([^,]*)(?:,udpout:(.*))?", text)):
        raise ValueError("expected udpin:HOST:PORT, or udpin:HOST:PORT,udpout:HOST:PORT")
    return host_and_port(places[1]), None if places[2] is None else host_and_port(places[2])


def is_broadcast(address: Address) -> bool:
    """Only the system knows its networks' broadcast addresses. Connecting sends nothing."""
    with socket.socket(socket.AF_INET, socket.SOCK_DGRAM) as probe:
        try:
            probe.connect(address)
        except OSError as error:
            return isinstance(error, PermissionError)
    return False
