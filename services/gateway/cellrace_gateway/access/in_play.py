"""The deals that players are playing. The solver's view of a deal never reaches its players."""

from contextlib import suppress

from cellrace_gateway.readers.rooms import RoomReader
from cellrace_protocol.errors import RequestError
from cellrace_store.store import Store

# Each game costs a read of its log, and only a program leaves more than this many running.
NEWEST_GAMES = 100


async def deals_in_play(store: Store, rooms: RoomReader, player: str) -> dict[str, int]:
    """The deal of each room in which the player has a running game."""
    deals = {}
    for game in await store.games.running(player, NEWEST_GAMES):
        with suppress(RequestError):
            record = await rooms.record(game.room)
            if record.deal is not None and record.seats[game.seat].final is None:
                deals[game.room] = record.deal
    return deals
