"""Bounds the memory of large answers that their clients have not yet taken."""

import asyncio
from collections import Counter

from cellrace_gateway.rooms.client import Client

# A socket's buffer in the kernel takes an answer of up to this size at once.
LARGE_BYTES = 64 * 1024
BYTES_OF_AN_ADDRESS = 16 << 20
BYTES_IN_ALL = 64 << 20
LOOK_SECONDS = 0.1


class Unsent:
    def __init__(self) -> None:
        self._bytes = Counter[str]()
        self._total = 0

    def hold(self, address: str, size: int) -> bool:
        """Count an answer until `release`. False where there is no room for it."""
        if self._bytes[address] >= BYTES_OF_AN_ADDRESS or self._total >= BYTES_IN_ALL:
            return False
        self._bytes[address] += size
        self._total += size
        return True

    def release(self, address: str, size: int) -> None:
        self._bytes[address] -= size
        self._total -= size
        if not self._bytes[address]:
            del self._bytes[address]

    def send(self, client: Client, data: bytes) -> bool:
        """Send a message that can wait. False where the client has yet to take earlier ones."""
        is_large = len(data) > LARGE_BYTES
        if client.unsent_bytes or (is_large and not self.hold(client.address, len(data))):
            return False
        client.send_whole(data)
        if is_large:
            self._release_once_taken(client, len(data))
        return True

    def _release_once_taken(self, client: Client, size: int) -> None:
        if client.unsent_bytes:
            loop = asyncio.get_running_loop()
            loop.call_later(LOOK_SECONDS, self._release_once_taken, client, size)
        else:
            self.release(client.address, size)
