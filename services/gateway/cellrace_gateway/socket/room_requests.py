"""The requests about a room that exists."""

import time
from collections.abc import Callable

from cellrace_gateway.access import addresses
from cellrace_gateway.access.visibility import Viewer, attempt_running_error, is_worth_revealing
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.rooms import moves
from cellrace_gateway.rooms.client import Client
from cellrace_gateway.socket.entering import enter, look_in, place_for, take_seat
from cellrace_protocol import messages, requests
from cellrace_protocol.errors import RequestError
from cellrace_store.schema import commands
from cellrace_store.schema.snapshots import Snapshot
from cellrace_store.schema.updates import Failed, Hinted, Reacted, Reply

REACTION_SECONDS = 1.0


async def join(gateway: Gateway, client: Client, request: requests.Join) -> None:
    await take_seat(
        gateway, client, await gateway.identify(client.token), request.room, request.ref
    )


async def watch(gateway: Gateway, client: Client, request: requests.Watch) -> None:
    if request.reveal:
        with place_for(gateway, client, request.room):
            await _reveal(gateway, *await gateway.viewers.look(client.player, request.room))
    client.want_analysis(request.room, request.analysis)
    try:
        await look_in(gateway, client, request.room, request.ref)
    finally:
        if request.room not in client.following:
            client.want_analysis(request.room, False)


async def leave(gateway: Gateway, client: Client, request: requests.Leave) -> None:
    room, player = request.room, client.player
    is_lobby = room not in client.following or gateway.feeds[room].phase == "lobby"
    gateway.feeds.leave(client, room)
    # Another tab of the same player keeps the seat.
    is_kept = any(room in other.following for other in gateway.connected.of(player or ""))
    if player and is_lobby and not is_kept and gateway.workers.knows(room):
        gateway.workers.send(commands.Leave(room, None, player, gateway.id))


async def ready(gateway: Gateway, client: Client, request: requests.Ready) -> None:
    await _as_seated(gateway, client, request, commands.Ready, request.ready)


async def start(gateway: Gateway, client: Client, request: requests.StartRace) -> None:
    await _as_seated(gateway, client, request, commands.StartRace)


async def remove(gateway: Gateway, client: Client, request: requests.Remove) -> None:
    await _as_seated(gateway, client, request, commands.Remove, request.player)


async def play_unfollowed(gateway: Gateway, client: Client, request: requests.Play) -> None:
    try:
        player = await _admitted(gateway, client, request.room)
    except RequestError as error:
        raise RequestError("not_seated", error.message) from None
    await gateway.workers.subscriber(request.room)
    moves.play(gateway.workers, client, player, request)


async def hint(gateway: Gateway, client: Client, request: requests.Hint) -> None:
    player = await _admitted(gateway, client, request.room)
    record = await gateway.rooms.record(request.room)
    is_playing = any(seat.player == player and seat.final is None for seat in record.seats)
    if is_playing and record.rules.hints:
        await gateway.viewers.fairness.check(player, record.deal)
    await gateway.addresses.spend(client.address, addresses.HINTS)

    def answer(reply: Reply) -> None:
        if isinstance(reply, Hinted):
            fields = (reply.seq, reply.verdict, reply.move, reply.undos)
            client.send(messages.Hint(request.room, *fields, ref=request.ref))
        elif isinstance(reply, Failed):
            client.error(RequestError(reply.code, reply.message), request.ref)
            gateway.addresses.refund(client.address, addresses.HINTS)

    # Not awaited: the moves that follow must not wait for the solver.
    await gateway.workers.subscriber(request.room)
    gateway.workers.request(commands.AskHint(request.room, None, player), answer)


async def react(gateway: Gateway, client: Client, request: requests.React) -> None:
    if time.monotonic() - client.reacted_at < REACTION_SECONDS and gateway.addresses.is_on:
        raise RequestError("rate_limited", "one reaction a second is enough")
    client.reacted_at = time.monotonic()
    player = await _admitted(gateway, client, request.room)
    reply = await gateway.workers.ask(commands.React(request.room, None, player, request.reaction))
    assert isinstance(reply, Reacted)
    client.send(messages.Reaction(reply.room, reply.seat, reply.reaction, ref=request.ref))


async def _admitted(gateway: Gateway, client: Client, room: str) -> str:
    """The client's player. Whoever follows a room was admitted to it then."""
    assert client.player is not None
    if room not in client.following:
        await gateway.viewers.is_admitted(client.player, await gateway.rooms.record(room))
    return client.player


async def _as_seated(
    gateway: Gateway,
    client: Client,
    request: requests.Ready | requests.StartRace | requests.Remove,
    kind: Callable[..., commands.Command],
    *fields: object,
) -> None:
    room, player = request.room, await _admitted(gateway, client, request.room)
    viewer = None
    if room in client.following:
        viewer = gateway.feeds.followed_by(client, room).followers[client].viewer
    if viewer is None or viewer.player is None:
        viewer = await gateway.viewers.settle(player)
    await enter(gateway, client, viewer, kind(room, None, player, *fields), request.ref)


async def _reveal(gateway: Gateway, room: Snapshot, viewer: Viewer) -> None:
    """Give up the day's attempt, if that would show the room's boards."""
    day = viewer.secret_day(room.day, room.deal)
    if day is None or not is_worth_revealing(room, viewer):
        return
    if viewer.player is None:
        raise RequestError("unauthorized", "`reveal` costs the day's attempt, so it needs a player")
    attempt = await gateway.store.days.claim(day, viewer.player, None)
    if attempt.state == "running" and attempt.room:
        raise attempt_running_error(attempt.room)
