"""What every request shares that ends with the client following a room."""

from collections.abc import Iterator
from contextlib import contextmanager

from cellrace_gateway.access.visibility import Viewer, daily_refusal, may_have_a_day
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.rooms.client import Client
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import FOLLOWED_ROOMS
from cellrace_protocol.shapes import Ref
from cellrace_store import keys
from cellrace_store.schema import commands
from cellrace_store.schema.commands import Person
from cellrace_store.schema.updates import Reply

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
    return keys.new_room_id(gateway.workers.new_partition())


async def enter(
    gateway: Gateway, client: Client, viewer: Viewer, command: commands.Command, ref: Ref
) -> Reply:
    with place_for(gateway, client, command.room):
        return await gateway.feeds.enter(client, viewer, command, ref)


async def look_in(gateway: Gateway, client: Client, room: str, ref: Ref) -> None:
    """Follow a room without asking anything of it."""
    with place_for(gateway, client, room):
        record = await gateway.rooms.record(room)
        viewer = await gateway.viewers.of_room(client.player, record)
        if record.phase == "ended":
            await gateway.feeds.enter_ended(client, viewer, room, ref)
        else:
            await gateway.feeds.enter(client, viewer, commands.Look(room, None), ref)


async def take_seat(gateway: Gateway, client: Client, person: Person, room: str, ref: Ref) -> None:
    """Take a free seat, or return to one's own."""
    with place_for(gateway, client, room):
        record = await gateway.rooms.record(room)
        await gateway.viewers.is_admitted(person.id, record)
        is_seated = any(seat.player == person.id and not seat.is_scripted for seat in record.seats)
        if is_seated and record.phase == "ended":
            await look_in(gateway, client, room, ref)
            return
        viewer = await (
            gateway.viewers.of_room(person.id, record)
            if is_seated
            else gateway.viewers.of_game(person.id, record)
        )
        may_spoil = may_have_a_day(record) or viewer.secret_day(None, record.deal)
        if not is_seated and ((viewer.secrets and may_spoil) or record.phase == "ended"):
            found = await gateway.rooms.look(room, record=record)
            if refusal := daily_refusal(found, viewer) or found.seat_refusal(person.id):
                raise refusal
        await gateway.feeds.enter(client, viewer, commands.Join(room, None, person), ref)
