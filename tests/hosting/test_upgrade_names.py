"""The moderators' log of format 2, whose entries held names."""

import msgspec

from cellrace_store import keys
from cellrace_store.migrations.upgrade import upgrade
from cellrace_store.moderation import logged_actions


async def test_the_upgrade_keeps_only_the_names_of_players_who_exist(store):
    call, ann = store.connection.call, await store.players.create("Ann")
    for at, (player, was) in enumerate([(ann.id, "Rude"), (keys.random_id(), "Gone")]):
        entry = {"at": at, "by": None, "action": "rename", "player": player}
        await call(
            "LPUSH", keys.ACTIONS, msgspec.msgpack.encode(entry | {"name": "Ann", "was": was})
        )
    for _ in range(2):
        await call("HSET", keys.META, "format", 2)
        assert await upgrade(store) == []
        total, actions = await logged_actions(store, 0, 10)
        assert (total, [(a.name, a.was) for a in actions]) == (2, [(None, None), ("Ann", "Rude")])
    stored = b"".join(await call("LRANGE", keys.ACTIONS, 0, -1))
    assert [name for name in (b"Ann", b"Rude", b"Gone") if name in stored] == []
