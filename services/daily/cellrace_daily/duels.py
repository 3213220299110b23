"""Does what falls due in duels: expiry, going back, rating, and telling the rooms their places.

Every step is harmless to repeat, and a duel stays due until all are done.
"""

import asyncio
from contextlib import suppress

from cellrace_daily import ranking
from cellrace_protocol.errors import RequestError
from cellrace_store.errors import ArchiveUnavailable, StoreUnavailable
from cellrace_store.partition.sender import deliver
from cellrace_store.schema.commands import DuelDecided, Ghost
from cellrace_store.schema.duels import DuelRecord, Side
from cellrace_store.schema.results import Raced
from cellrace_store.store import Store

AT_ONCE = 100
# After telling a room, this is how long until the next look at whether it has heard.
CHECK_MS = 1000


async def step(store: Store) -> bool:
    """Deal with some of the duels that are due, and return whether more may be."""
    due, decided = await store.duels.due(AT_ONCE), []
    for duel_id in due:
        # A duel that is gone, or that needs an archive which is down, must not hold up the others.
        with suppress(RequestError, ArchiveUnavailable):
            duel = await store.duels.change(duel_id, lambda duel, now: None)
            if duel.outcome == "decided" and not duel.is_settled:
                await store.duels.put_off(duel_id, CHECK_MS)
                if duel.is_rated and duel.sides[0].rating is None:
                    await _rate(store, duel)
                decided.append(duel)
    # A silent archive is waited for once, however many rooms are in it.
    await asyncio.gather(*(_settle(store, duel) for duel in decided))
    return len(due) == AT_ONCE


async def _settle(store: Store, duel: DuelRecord) -> None:
    with suppress(StoreUnavailable):
        if all(await asyncio.gather(*(_tell_room(store, duel, side) for side in duel.sides))):
            for player in duel.players:
                await ranking.mind_standing(store, player)
            await store.duels.change(duel.id, lambda duel, now: duel.settle())


async def _rate(store: Store, duel: DuelRecord) -> None:
    places = {side.player: duel.place_of(side) for side in duel.sides}
    await ranking.handle(store, Raced(duel.race, duel.ended_at or 0, places))
    ratings = {c.player: (c.before, c.after) for c in await store.ratings.changes(duel.race)}

    def note(duel: DuelRecord, now: int) -> None:
        for side in duel.sides:
            side.rating = ratings.get(side.player)

    await store.duels.change(duel.id, note)


async def _tell_room(store: Store, duel: DuelRecord, own: Side) -> bool:
    """Send this side's room the result. Return True instead if it has it already, or is gone."""
    rival = duel.rival_of(own.player)
    assert rival is not None
    assert own.room is not None
    record = await store.logs.record(own.room)
    if record is None or record.is_decided:
        return True
    await store.logs.put_back(own.room)
    ghost = Ghost((await store.players.named([rival.player]))[rival.player], rival.script)
    places = (duel.place_of(own), duel.place_of(rival))
    command = DuelDecided(own.room, None, ghost, places, duel.is_rated, duel.race)
    await deliver(store.connection, [command])
    return False
