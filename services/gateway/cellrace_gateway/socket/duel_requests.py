"""`duel`: a player's own game in a duel."""

from cellrace_gateway.gateway import Gateway
from cellrace_gateway.rooms.client import Client
from cellrace_gateway.socket.entering import enter, new_room_id, place_for, take_seat
from cellrace_protocol import requests
from cellrace_store.schema.commands import Open
from cellrace_store.schema.duels import RULES
from cellrace_store.schema.purposes import DuelGame


async def give_game(gateway: Gateway, client: Client, request: requests.Duel) -> None:
    store, person = gateway.store, await gateway.identify(client.token)
    duel = await store.duels.get(request.duel)
    own, fresh = duel.side_of(person.id), new_room_id(gateway)
    with place_for(gateway, client, own.room if own else None):
        may_be_rated = await store.pairs.may_be_rated(duel.players)
        duel = await store.duels.change(
            duel.id, lambda duel, now: duel.ask_for_cards(person.id, fresh, may_be_rated, now)
        )
    own = duel.side_of(person.id)
    assert own is not None
    assert own.room is not None
    if own.is_dealt:
        # The room may have gone to the archive by now, and must not be made again.
        await take_seat(gateway, client, person, own.room, request.ref)
    else:
        purpose = DuelGame(duel.id, duel.is_rated)
        command = Open(own.room, None, [person], purpose, "freecell", "drawn", None, RULES)
        await enter(gateway, client, await gateway.viewers.settle(person.id), command, request.ref)
