"""The deletion of a player, whether they ask for it or the host does."""

from cellrace_store.data.clubs import Clubs
from cellrace_store.data.event_lists import EventLists
from cellrace_store.store import Store


async def delete_player(store: Store, player: str) -> None:
    await EventLists(store.connection).forget(player)
    await Clubs(store.connection, store.clock).forget(player)
    try:
        await store.erase(player)
    finally:
        await store.notices.post(player)
