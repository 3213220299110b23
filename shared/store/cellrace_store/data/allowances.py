"""Counts by address, which all gateways share."""

import secrets
import time

from cellrace_store import keys
from cellrace_store.clock import DAY
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection

COUNT_SECONDS = 30
SALT_READ_SECONDS = 10


class Allowances:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection.unconfirmed
        self._salt, self._salt_due = "", 0.0

    async def spend(self, kind: str, address: str, allowance: int, seconds: int) -> bool:
        key = await self.key(kind, address)
        return await lua.spend(self._connection, key, allowance=allowance, window=1000 * seconds)

    async def refund(self, kind: str, address: str) -> None:
        await lua.refund(self._connection, await self.key(kind, address))

    async def count_connections(self, address: str, gateway: str, count: int) -> int:
        """Record this gateway's count for `COUNT_SECONDS`, and return the sum of the others'."""
        key = await self.key("connections", address)
        return await lua.count_connections(
            self._connection, key, gateway=gateway, count=count, seconds=COUNT_SECONDS
        )

    async def key(self, kind: str, address: str) -> str:
        """The salt lasts a day. After that, nothing ties the hash in the key to an address."""
        if time.monotonic() > self._salt_due:
            new = secrets.token_hex(16)
            self._salt = await lua.salt(self._connection, keys.SALT, new_salt=new, lifetime=DAY)
            self._salt_due = time.monotonic() + SALT_READ_SECONDS
        return keys.allowance(kind, address, self._salt)
