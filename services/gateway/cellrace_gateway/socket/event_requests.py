"""`follow` and `next`: an event on the socket."""

import asyncio

from cellrace_gateway.gateway import Gateway
from cellrace_gateway.rooms.client import Client
from cellrace_gateway.socket.entering import enter, new_room_id, place_for
from cellrace_protocol import requests
from cellrace_protocol.errors import RequestError
from cellrace_store.clock import day_close
from cellrace_store.data.guards import round_guard
from cellrace_store.schema import event_commands
from cellrace_store.schema.commands import Person
from cellrace_store.schema.event_state import EventState
from cellrace_store.schema.updates import Ordered

TURN_SECONDS = 30


async def follow(gateway: Gateway, client: Client, request: requests.Follow) -> None:
    copy = await gateway.viewers.event(client.player, request.event)
    await gateway.event_feeds.follow(client, copy, request.ref)


async def unfollow(gateway: Gateway, client: Client, request: requests.Unfollow) -> None:
    gateway.event_feeds.leave(client, request.event)


async def next_game(gateway: Gateway, client: Client, request: requests.Next) -> None:
    """A crowd asks all at once. It waits here, where no call to a worker is running out of time."""
    try:
        async with asyncio.timeout(TURN_SECONDS):
            await gateway.next_turns.acquire()
    except TimeoutError:
        raise RequestError("unavailable", "too many are asking for their game: try again") from None
    try:
        await _give_game(gateway, client, request)
    finally:
        gateway.next_turns.release()


async def _give_game(gateway: Gateway, client: Client, request: requests.Next) -> None:
    person = await gateway.identify(client.token)
    copy = await gateway.viewers.event(person.id, request.event, may_be_stale=True)
    if copy.state.terms.source == "daily":
        await _check_attempt(gateway, (await gateway.events.get(copy.id)).state, person)
    viewer = await gateway.viewers.settle(person.id)
    _leave_earlier_games(gateway, client, copy.id)
    with place_for(gateway, client):
        order = await _order(gateway, copy.id, person.id)
    await _guard_deal(gateway, order)
    await enter(gateway, client, viewer, order, request.ref)


async def _guard_deal(gateway: Gateway, order: event_commands.SetGame) -> None:
    """Note the game's guards before its room is made, so that no card is dealt without them."""
    store, terms = gateway.store, (await gateway.events.get(order.event)).state.terms
    deal = await store.deals.of_day(order.day) if order.day else terms.deals[order.round - 1]
    if deal is None:
        return
    # A daily attempt can be played on until its day closes.
    ends_at = day_close(order.day) if order.day else order.ends_at
    notes = [store.guards.add(deal, order.room, ends_at, [order.player])]
    if (terms.pace, terms.source) == ("live", "drawn"):
        notes.append(store.guards.add(deal, round_guard(order.event, order.round), ends_at, [None]))
    await asyncio.gather(*notes)


async def _order(gateway: Gateway, event: str, player: str) -> event_commands.SetGame:
    while True:
        try:
            reply = await gateway.workers.ask(
                event_commands.NextGame(event, None, player, new_room_id(gateway))
            )
        except RequestError as error:
            if error.code == "no_such_room":
                raise RequestError("not_entered", "you have not entered this event") from None
            raise
        assert isinstance(reply, Ordered)
        order = reply.order
        room = None if reply.is_new else await gateway.rooms.find(order.room)
        if room is None or room.phase != "ended":
            return order
        # Its result is on its way. Bringing it at once spares the player a second request, and an
        # ended room that has gone to the archive is never made again.
        seat = room.seats[0]
        result = (player, room.room, order.round, seat.tally, seat.last_time)
        await gateway.workers.ask(event_commands.GameResult(event, None, *result))


async def _check_attempt(gateway: Gateway, state: EventState, person: Person) -> None:
    is_playable = person.id in state.entrants and state.closed_at is None
    if state.day is None or person.bot or not is_playable:
        return
    attempt, game = await gateway.viewers.attempt(state.day, person.id), state.game(person.id, 1)
    if attempt.state != "unused" and (game is None or attempt.room != game.room):
        raise RequestError("daily_deal", "you have used today's attempt")


def _leave_earlier_games(gateway: Gateway, client: Client, event: str) -> None:
    """An event can have more rounds than a connection may follow rooms."""
    for room in list(client.following):
        feed = gateway.feeds[room]
        if feed.event == event and feed.phase == "ended" and feed.players == [client.player]:
            gateway.feeds.leave(client, room)
