"""Counts by address, which all gateways share."""

from cellrace_store import keys
from cellrace_store.redis.connection import Connection

COUNT_SECONDS = 30


class Allowances:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection.unconfirmed

    async def spend(self, kind: str, address: str, allowance: int, seconds: int) -> bool:
        counter = keys.allowance(kind, address)
        return bool(await self._connection.run("spend", [counter], allowance, seconds * 1000))

    async def refund(self, kind: str, address: str) -> None:
        await self._connection.run("refund", [keys.allowance(kind, address)])

    async def count_connections(self, address: str, gateway: str, count: int) -> int:
        """Record this gateway's count for `COUNT_SECONDS`, and return the sum of the others'."""
        counts = keys.allowance("connections", address)
        return int(
            await self._connection.run("count_connections", [counts], gateway, count, COUNT_SECONDS)
        )
