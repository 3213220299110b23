"""Fills a store with copies of its ranked games, far faster than they could be played."""

from itertools import cycle, islice
from typing import Any

import hiredis
import msgspec
from redis import Redis

from cellrace_store import keys
from cellrace_store.data.boards import Standing

COPIES_A_WRITE = 500

Write = tuple[Any, ...]


def copy_games(url: str, day: str, total: int) -> None:
    """Bring the day to `total` results. Each copy has a player and a room of its own."""
    redis: Any = Redis.from_url(url, protocol=2)
    with redis:
        originals = [
            _writes_of(redis, day, player.decode(), entry)
            for player, entry in redis.hgetall(keys.day(day).entries).items()
        ]
        wanted = islice(cycle(originals), total - len(originals))
        connection = redis.connection_pool.get_connection()
        while some := list(islice(wanted, COPIES_A_WRITE)):
            connection.send_packed_command([_renamed(*original[:3]) for original in some])
            for _ in range(sum(original[3] for original in some)):
                connection.read_response()


def _writes_of(redis: Any, day: str, player: str, entry: bytes) -> tuple[str, str, bytes, int]:
    """The player, the room, and the packed commands that would store them, with their count."""
    room, lists = msgspec.msgpack.decode(entry, type=Standing).room, keys.day(day)
    writes: list[Write] = [
        ("SET", keys.log(room), redis.get(keys.log(room))),
        ("HSET", lists.attempts, player, redis.hget(lists.attempts, player)),
        ("HSET", lists.entries, player, entry),
        ("ZADD", lists.board, redis.zscore(lists.board, player), player),
    ]
    for key in keys.player(player):
        if redis.type(key) == b"hash":
            writes.append(("HSET", key, *(x for pair in redis.hgetall(key).items() for x in pair)))
        elif redis.type(key) == b"zset":
            members = redis.zrange(key, 0, -1, withscores=True)
            writes += [("ZADD", key, score, member) for member, score in members]
    return player, room, b"".join(map(hiredis.pack_command, writes)), len(writes)


def _renamed(player: str, room: str, packed: bytes) -> bytes:
    # New ids are as long as the old, so every length in the commands and the logs still holds.
    new_room = keys.new_room_id(keys.partition_of(room))
    return packed.replace(player.encode(), keys.random_id().encode()).replace(
        room.encode(), new_room.encode()
    )
