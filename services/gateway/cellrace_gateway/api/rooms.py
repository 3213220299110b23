"""Rooms: the list to watch, one room with its commands, and the exhibition."""

import asyncio
from collections.abc import Collection

from cellrace_gateway.access.visibility import room_message, sight_of
from cellrace_gateway.api.calls import Api, Call
from cellrace_gateway.api.exhibition import exhibition
from cellrace_gateway.gateway import Gateway, unproved_error
from cellrace_protocol.bodies.rooms import ListedRoom, Rooms
from cellrace_protocol.messages import Room
from cellrace_store.schema.updates import Snapshot

LISTED_ROOMS = 100
LIST_SECONDS = 0.25
EXHIBITION_SECONDS = 20.0

api = Api()


@api("GET /api/rooms")
async def list_rooms(call: Call) -> Rooms:
    """Listed rooms that are open or live, best to watch first, and the last that ended."""
    gateway = call.gateway
    open_ids, ended_ids = await call.store.listings.newest(LISTED_ROOMS)
    ids = frozenset(open_ids + ended_ids)
    rooms = await gateway.recent.get(ids, LIST_SECONDS, lambda: look_at_all(gateway, ids))
    current = [room for key in open_ids if (room := rooms.get(key)) and room.phase != "ended"]
    return Rooms(
        [_listed(room) for room in sorted(current, key=_appeal, reverse=True)],
        [_listed(rooms[key]) for key in ended_ids if key in rooms],
    )


@api("GET /api/rooms/{room}", token="optional")
async def get_room(call: Call) -> Room:
    """The `room` message. Each seat whose board the caller may see has `commands` and `times`."""
    viewer = await call.viewer()
    room = await call.gateway.workers.look(call.path["room"], full=True)
    return room_message(room, sight_of(room, viewer))


@api("GET /api/exhibition")
async def get_exhibition(call: Call) -> Room:
    """An ended race of two bots, with `commands` and `times`. It is not stored."""

    async def stage() -> Room:
        proved = await call.store.deals.draw_with_line("freecell")
        if proved is None:
            raise unproved_error()
        return exhibition(*proved, call.store.clock.now())

    return await call.gateway.recent.get("exhibition", EXHIBITION_SECONDS, stage)


async def look_at_all(gateway: Gateway, rooms: Collection[str]) -> dict[str, Snapshot]:
    """Those of the rooms that exist."""
    found = await asyncio.gather(*map(gateway.workers.find, rooms))
    return {room.room: room for room in found if room}


def _appeal(room: Snapshot) -> tuple[object, ...]:
    has_boards = room.day is None and room.rules.spectators == "boards"
    people = sum(not seat.scripted for seat in room.seats)
    return (
        room.phase != "lobby",
        has_boards,
        room.watchers,
        room.rated,
        people,
        room.starts_at or 0,
    )


def _listed(room: Snapshot) -> ListedRoom:
    return ListedRoom(
        room=room.room,
        phase=room.phase,
        variant=room.variant,
        day=room.day,
        rated=room.rated,
        seats=room.rules.seats,
        players=[seat.player for seat in room.seats],
        kinds=[seat.kind for seat in room.seats],
        homes=[seat.tally.home if seat.tally else 0 for seat in room.seats],
        watchers=room.watchers,
        starts_at=room.starts_at,
    )
