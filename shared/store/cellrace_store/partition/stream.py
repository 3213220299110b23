"""A worker's reading of one command stream.

Each entry is announced with a copy, so as a rule nothing is read, and one link serves any number
of streams. The stream is the truth: it is read after a gap, and when nothing has been announced.
"""

import asyncio

from cellrace_store.redis.connection import Connection

ENTRIES_A_READ = 256

# Its id, and its encoded commands.
StreamEntry = tuple[bytes, bytes]


def place_of(entry_id: bytes) -> tuple[int, int]:
    """Its time in ms, and its number within that."""
    time, _, number = entry_id.partition(b"-")
    return int(time), int(number)


class Stream:
    def __init__(self, connection: Connection, key: str, cursor: bytes) -> None:
        self._connection = connection
        self._key = key
        self._loop = asyncio.get_running_loop()
        self._last, self._last_place = cursor, place_of(cursor)
        self._announced: list[bytes] = []
        self._is_behind = True
        self._woken: asyncio.Future[None] | None = None

    def hear(self, announcement: bytes) -> None:
        """Take what lua/send.lua has published."""
        if len(self._announced) < ENTRIES_A_READ:
            self._announced.append(announcement)
            self._wake()
        else:
            self.look_again()

    def look_again(self) -> None:
        """Have `next` read the stream itself, and return even if that has nothing."""
        self._is_behind = True
        self._wake()

    async def wait(self) -> None:
        """Return once `next` has something to do."""
        if not (self._announced or self._is_behind):
            self._woken = self._loop.create_future()
            await self._woken

    async def next(self) -> list[StreamEntry]:
        """The entries after those returned so far."""
        await self.wait()
        announced, self._announced = self._announced, []
        entries = []
        for announcement in () if self._is_behind else announced:
            entry_id, before, data = announcement.split(b" ", 2)
            if (place := place_of(entry_id)) > self._last_place:
                if before and before != self._last:
                    self._is_behind = True
                    break
                self._last, self._last_place = entry_id, place
                entries.append((entry_id, data))
        return entries + await self._read() if self._is_behind else entries

    async def _read(self) -> list[StreamEntry]:
        self._is_behind = False
        stored = await self._connection.call(
            "XRANGE", self._key, b"(" + self._last, "+", "COUNT", ENTRIES_A_READ
        )
        if stored:
            self._last = stored[-1][0]
            self._last_place = place_of(self._last)
        self._is_behind |= len(stored) == ENTRIES_A_READ
        return [(entry_id, fields[1]) for entry_id, fields in stored]

    def _wake(self) -> None:
        if self._woken is not None and not self._woken.done():
            self._woken.set_result(None)
