"""What the store remembers so that it never falls: its time, and each primary's replicas."""

import asyncio

from cellrace_store import keys
from cellrace_store.redis import lua
from cellrace_store.redis.connection import Connection
from cellrace_store.redis.link import Argument

# The field `time` is the store's time. Every other is a primary's first slot, with its replicas.
TIME = b"time"


async def read(connection: Connection) -> None:
    """Bring the connection's time and its counts of replicas up to the store's."""
    asked_at, call = connection.time.now(), connection.unconfirmed.call
    (seconds, microseconds), marks = await asyncio.gather(
        call("TIME", key=keys.MARKS), call("HGETALL", keys.MARKS)
    )
    connection.time.follow(1000 * int(seconds) + int(microseconds) // 1000, asked_at)
    connection.time.reach(int(marks.pop(TIME, 0)))
    for slot, count in marks.items():
        connection.replicas.remember(int(slot), int(count))


def write(connection: Connection) -> None:
    """Nothing waits for this write, and the next one makes up for its failure."""
    marks: list[Argument] = [TIME, connection.time.now()]
    if connection.replicas.given is None:
        connection.replicas.settle()
        marks += (number for pair in connection.replicas.most.items() for number in pair)
    lua.raise_marks(connection.unconfirmed, keys.MARKS, fields_and_values=marks)


async def forget_replicas(connection: Connection) -> None:
    if most := connection.replicas.most:
        await connection.unconfirmed.call("HDEL", keys.MARKS, *most)
        most.clear()
