"""Takes names out of the places where formats 1 and 2 kept them after their player had gone."""

import msgspec

from cellrace_store import keys
from cellrace_store.data.action_log import ActionLog, Names, decode_entry
from cellrace_store.redis import lua
from cellrace_store.store import Store


async def move_into_accounts(store: Store) -> None:
    """A rename's names go from the moderators' log to the player's account, if there is one."""
    connection = store.connection.unconfirmed
    for stored in await connection.call("LRANGE", keys.ACTIONS, 0, -1):
        fields = msgspec.msgpack.decode(stored)
        if "name" in fields:
            entry = decode_entry(stored)
            await ActionLog(connection).keep_names(entry, Names(fields["name"], fields.get("was")))
            bare = msgspec.msgpack.encode(entry)
            await lua.replace_in_list(connection, keys.ACTIONS, old=stored, new=bare)
    # These are only copies, which the rooms' workers make again.
    await connection.call("DEL", keys.LISTED_SNAPSHOTS)
