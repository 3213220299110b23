"""What has been posted to the host's chats, so that no other process posts it again."""

from cellrace_store import keys
from cellrace_store.redis.connection import Connection


class Announcements:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection

    async def claim(self, subject: str, lifetime: int) -> bool:
        """Return True to the first caller alone, until `lifetime` ms have passed."""
        key = keys.announced(subject)
        if await self._connection.call("EXISTS", key):
            return False
        return bool(await self._connection.call("SET", key, 1, "NX", "PX", lifetime))

    async def release(self, subject: str) -> None:
        await self._connection.call("DEL", keys.announced(subject))
