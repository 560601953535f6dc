"""A small HTTP server that only reads, and that no browser can make grow."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer
from threading import BoundedSemaphore, Thread
from typing import Any, NamedTuple

from seahelm.core.errors import InputError

LOOPBACK = "127.0.0.1"
MAX_CONNECTIONS = 32
SILENCE_S = 10.0
CLOSING_S = 0.1

_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": "default-src 'self'; img-src data:; frame-ancestors 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Resource(NamedTuple):
    media_type: str
    read: Callable[[], bytes]


@contextmanager
def serving(address: str, resources: Mapping[str, Resource]) -> Iterator[str]:
    """Gives the page's URL."""
    host, _, port = address.rpartition(":")
    if not re.fullmatch(r"[0-9]{1,5}", port) or int(port) > 65_535:
        raise InputError(f"--live must be PORT or HOST:PORT, not {address!r}")
    try:
        server = _Server(host or LOOPBACK, int(port), resources)
    except OSError as error:
        raise InputError(f"--live cannot serve on {address}: {error.strerror}") from None
    with server:
        Thread(target=server.serve_forever, args=(CLOSING_S,), daemon=True).start()
        try:
            yield f"http://{server.host}:{server.server_address[1]}/"
        finally:
            server.shutdown()


class _Server(ThreadingTCPServer):
    """Not `HTTPServer`, which looks its own name up and can wait long for DNS at sea."""

    allow_reuse_address = daemon_threads = True
    request_queue_size = MAX_CONNECTIONS

    def __init__(self, host: str, port: int, resources: Mapping[str, Resource]) -> None:
        self.host, self.resources = host, resources
        self._places = BoundedSemaphore(MAX_CONNECTIONS)
        super().__init__((host, port), _Handler)

    def answers_to(self, host_header: str) -> bool:
        """Another site can point its own name at this address, and so read the page as its own."""
        name = re.sub(r":[0-9]+$", "", host_header.lower())
        numeric = re.fullmatch(r"[0-9]+(\.[0-9]+){3}|\[::1\]", name)
        return bool(numeric) or name in ("localhost", self.host.lower())

    def verify_request(self, request: Any, client_address: Any) -> bool:
        """Stalled connections must not use up the files that the links need to reconnect."""
        return self._places.acquire(blocking=False)

    def finish_request(self, request: Any, client_address: Any) -> None:
        try:
            with suppress(OSError):  # the browser has gone
                super().finish_request(request, client_address)
        finally:
            self._places.release()


class _Handler(BaseHTTPRequestHandler):
    server: _Server
    timeout = SILENCE_S

    def do_GET(self) -> None:
        resource = self.server.resources.get(self.path.partition("?")[0])
        if not self.server.answers_to(self.headers.get("Host", "")):
            self.send_error(HTTPStatus.FORBIDDEN, explain="Open this page by its IP address")
        elif resource is None:
            self.send_error(HTTPStatus.NOT_FOUND)
        else:
            self._send(resource.media_type, resource.read())

    def log_message(self, format: str, *args: Any) -> None:
        """A line a second would bury the operator's console."""

    def _send(self, media_type: str, body: bytes) -> None:
        self.send_response(HTTPStatus.OK)
        self.send_header("Content-Type", f"{media_type}; charset=utf-8")
        self.send_header("Content-Length", str(len(body)))
        for name, value in _HEADERS.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)
