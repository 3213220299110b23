"""The requests that end with the client following a room."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

from cellrace_gateway.access import addresses
from cellrace_gateway.access.viewers import attempt_running_error, daily_deal_error
from cellrace_gateway.access.visibility import Viewer, sight_of
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.rooms.client import Client
from cellrace_gateway.socket.new_rooms import plan
from cellrace_protocol import requests
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import FOLLOWED_ROOMS
from cellrace_protocol.shapes import Ref
from cellrace_store import keys
from cellrace_store.schema import commands
from cellrace_store.schema.updates import Elsewhere, Snapshot

FOLLOWED_ROOMS_UNLIMITED = 1024


@contextmanager
def place_for(gateway: Gateway, client: Client, room: str | None = None) -> Iterator[None]:
    """Keep a place among the rooms that the client may follow."""
    limit = FOLLOWED_ROOMS if gateway.addresses.is_on else FOLLOWED_ROOMS_UNLIMITED
    # A room is followed from its answer on, which is before its request ends: it counts once.
    place, taken = room or object(), {*client.following, *client.entering}
    if place not in taken and len(taken) >= limit:
        raise RequestError("rate_limited", f"a connection follows at most {limit} rooms: leave one")
    client.entering.append(place)
    try:
        yield
    finally:
        client.entering.remove(place)


def new_room_id(gateway: Gateway) -> str:
    return keys.new_room_id(random.randrange(gateway.store.partitions))


async def create(gateway: Gateway, client: Client, request: requests.Create) -> None:
    person = await gateway.identify(client.token)
    await gateway.addresses.spend(client.address, addresses.ROOMS)
    viewer = await gateway.viewers.settle(person.id)
    room = fresh = new_room_id(gateway)
    if request.key is not None:
        room = await gateway.store.players.room_for_key(person.id, request.key, fresh)

    if room != fresh and await _was_opened(gateway, room):
        await _enter(gateway, client, viewer, commands.Look(room, None), request.ref)
    elif (request.mode, request.deal) == ("solo", "daily") and viewer.today in viewer.running:
        resume = commands.Join(viewer.running[viewer.today], None, person)
        await _enter(gateway, client, viewer, resume, request.ref)
    else:
        with place_for(gateway, client, room):
            command = await plan(gateway, request, room, person, viewer)
            reply = await gateway.feeds.enter(client, viewer, command, request.ref)
        if isinstance(reply, Elsewhere):
            resume = commands.Join(reply.room, None, person)
            await _enter(gateway, client, viewer, resume, request.ref)


async def join(gateway: Gateway, client: Client, request: requests.Join) -> None:
    person = await gateway.identify(client.token)
    viewer = await gateway.viewers.settle(person.id)
    if viewer.secrets:
        _check_daily(await gateway.workers.look(request.room), viewer)
    await _enter(gateway, client, viewer, commands.Join(request.room, None, person), request.ref)


async def watch(gateway: Gateway, client: Client, request: requests.Watch) -> None:
    player = client.person.id if client.person else None
    viewer = await gateway.viewers.settle(player)
    if request.reveal:
        with place_for(gateway, client, request.room):
            viewer = await _reveal(gateway, await gateway.workers.look(request.room), viewer)
    await _enter(gateway, client, viewer, commands.Look(request.room, None), request.ref)


async def ready(gateway: Gateway, client: Client, request: requests.Ready) -> None:
    viewer = await _viewer_in(gateway, client, request.room)
    assert viewer.player is not None
    command = commands.Ready(request.room, None, viewer.player)
    await _enter(gateway, client, viewer, command, request.ref)


async def remove(gateway: Gateway, client: Client, request: requests.Remove) -> None:
    viewer = await _viewer_in(gateway, client, request.room)
    assert viewer.player is not None
    command = commands.Remove(request.room, None, viewer.player, request.player)
    await _enter(gateway, client, viewer, command, request.ref)


async def rematch(gateway: Gateway, client: Client, request: requests.Rematch) -> None:
    person = await gateway.identify(client.token)
    await gateway.addresses.spend(client.address, addresses.ROOMS)
    old = await gateway.workers.look(request.room)
    with place_for(gateway, client, old.rematch):
        deal = 0 if old.rematch else await gateway.draw(old.variant, other_than=old.deal)
        fresh = keys.new_room_id(keys.partition_of(old.room))
        reply = await gateway.workers.ask(commands.Rematch(old.room, None, person, fresh, deal))
        assert isinstance(reply, Elsewhere)
        viewer = await gateway.viewers.settle(person.id)
    await _enter(gateway, client, viewer, commands.Join(reply.room, None, person), request.ref)


async def _enter(
    gateway: Gateway, client: Client, viewer: Viewer, command: commands.Command, ref: Ref
) -> None:
    with place_for(gateway, client, command.room):
        await gateway.feeds.enter(client, viewer, command, ref)


async def _viewer_in(gateway: Gateway, client: Client, room: str) -> Viewer:
    assert client.person is not None
    follower = client.following.get(room)
    if follower and follower.viewer.player:
        return follower.viewer
    return await gateway.viewers.settle(client.person.id)


async def _was_opened(gateway: Gateway, room: str) -> bool:
    found = await gateway.workers.find(room)
    return found is not None and (found.mode == "race" or found.phase != "lobby")


def _check_daily(room: Snapshot, viewer: Viewer) -> None:
    day = viewer.secret_day(room.day, room.deal)
    if day is None or room.seat_of(viewer.player) is not None:
        return
    if day in viewer.running:
        raise attempt_running_error(viewer.running[day])
    if room.phase == "lobby" and (room.source != "daily" or day < viewer.today):
        raise daily_deal_error()


async def _reveal(gateway: Gateway, room: Snapshot, viewer: Viewer) -> Viewer:
    """Give up the day's attempt, if that is what hides this room."""
    day = viewer.secret_day(room.day, room.deal)
    if day is None or sight_of(room, viewer).deal:
        return viewer
    if viewer.player is None:
        raise RequestError("unauthorized", "`reveal` costs the day's attempt, so it needs a player")
    attempt = await gateway.store.days.claim(day, viewer.player, None)
    if attempt.state == "running" and attempt.room:
        raise attempt_running_error(attempt.room)
    return await gateway.viewers.settle(viewer.player)
