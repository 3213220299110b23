"""The live game workers, who share the partitions out among themselves."""

from cellrace_store import keys
from cellrace_store.partition.lease import LEASE_MS
from cellrace_store.redis.connection import Connection


class Roster:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection.unconfirmed

    async def workers(self, heartbeat_of: str | None = None) -> list[str]:
        """Sorted, so that all workers agree: partition p belongs to number p mod their count."""
        if heartbeat_of:
            live = await self._connection.run("heartbeat", [keys.WORKERS], heartbeat_of, LEASE_MS)
        else:
            live = await self._connection.run("roster", [keys.WORKERS])
        return sorted(worker.decode() for worker in live)

    async def leave(self, worker: str) -> None:
        await self._connection.call("ZREM", keys.WORKERS, worker)
