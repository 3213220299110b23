"""The live game workers, who share the partitions out among themselves."""

from cellrace_protocol.ids import ProcessId
from cellrace_store import keys
from cellrace_store.partition.lease import LEASE_MS
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection


class Roster:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection.unconfirmed

    async def workers(self, heartbeat_of: ProcessId | None = None) -> list[ProcessId]:
        """Sorted, so that all workers agree: partition p belongs to number p mod their count."""
        if heartbeat_of:
            live = lua.heartbeat(
                self._connection, keys.WORKERS, worker=heartbeat_of, lifetime=LEASE_MS
            )
        else:
            live = lua.roster(self._connection, keys.WORKERS)
        return sorted(await live)

    async def leave(self, worker: ProcessId) -> None:
        await self._connection.call("ZREM", keys.WORKERS, worker)
