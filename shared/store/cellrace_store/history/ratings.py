"""Archives what rated races did to their players' ratings."""

import msgspec

from cellrace_archive.rows import RatingRow
from cellrace_store import keys
from cellrace_store.data.ratings import REMEMBERED_MS
from cellrace_store.history import steps
from cellrace_store.store import Store

RACES_A_MOVE = 500

_decode = msgspec.msgpack.Decoder(list[RatingRow]).decode


async def move_ratings(store: Store) -> int:
    """Archive some of the races that wait, and return how many."""
    connection, waiting = store.connection, keys.UNARCHIVED_RATINGS
    flat = await connection.confirmed.call("HRANDFIELD", waiting, RACES_A_MOVE, "WITHVALUES")
    if not flat:
        return 0
    rooms, rows = flat[::2], [row for stored in flat[1::2] for row in _decode(stored)]
    await store.archive.write(lambda sql: sql.ratings.put(rows), {row.player for row in rows})
    steps.done("ratings committed")
    races = (keys.rated_race(room.decode()) for room in rooms)
    await connection.many(("PEXPIRE", race, REMEMBERED_MS) for race in races)
    await connection.call("HDEL", waiting, *rooms)
    steps.done("ratings released")
    return len(rooms)
