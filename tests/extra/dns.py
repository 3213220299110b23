"""Stands in for Docker's DNS on loopback: one name has the given IPv4 addresses."""

import socket
import struct
import threading
from contextlib import contextmanager
from socketserver import BaseRequestHandler, UDPServer

HEADER_BYTES = 12
TYPE_A = b"\x00\x01"


@contextmanager
def dns_server(name, addresses):
    """Yields the server's address."""

    class Handler(BaseRequestHandler):
        def handle(self):
            query, server = self.request
            end = query.index(0, HEADER_BYTES) + 5
            question = query[HEADER_BYTES:end]
            is_ours = question[1:-5] == name.encode() and question[-4:-2] == TYPE_A
            answers = [
                struct.pack("!3HIH", 0xC000 + HEADER_BYTES, 1, 1, 0, 4) + socket.inet_aton(address)
                for address in (addresses if is_ours else ())
            ]
            header = query[:2] + struct.pack("!5H", 0x8580, 1, len(answers), 0, 0)
            server.sendto(header + question + b"".join(answers), self.client_address)

    with UDPServer(("127.0.0.1", 0), Handler) as server:
        thread = threading.Thread(target=server.serve_forever, args=[0.05])
        thread.start()
        try:
            yield f"udp/127.0.0.1:{server.server_address[1]}"
        finally:
            server.shutdown()
            thread.join()
