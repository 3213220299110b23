"""Rooms: the list to watch, one room with its commands, and the exhibition."""

import asyncio
import time
from contextlib import suppress
from functools import partial
from typing import cast

import msgspec

from cellrace_gateway.access.fairness import hints_off_error
from cellrace_gateway.access.room_message import room_message
from cellrace_gateway.access.visibility import Viewer, delay_for, sight_of
from cellrace_gateway.api.calls import RUNNING_ROOM_SECONDS, Api, Call
from cellrace_gateway.api.exhibition import exhibition
from cellrace_gateway.gateway import Gateway, unproved_error
from cellrace_gateway.readers.rooms import LONG_ROOM_SECONDS
from cellrace_protocol.bodies.rooms import ListedRoom, Rooms
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import ANSWER_SECONDS
from cellrace_protocol.messages import Room
from cellrace_protocol.shapes import Player
from cellrace_store import topics
from cellrace_store.errors import StoreUnavailable
from cellrace_store.schema.snapshots import BOTS_BY_ID, Snapshot

LISTED_ROOMS = 100
LIST_SECONDS = 0.25
STORED_SECONDS = 1.0
LOBBY_SECONDS = 5.0
REPLAYS_A_SECOND = 10
LONG_ROOM_COMMANDS = 3000
LONG_ANSWER_SECONDS = 0.25
EXHIBITION_SECONDS = 20.0

api = Api()


@api("GET /api/rooms")
async def list_rooms(call: Call) -> Rooms:
    """Listed rooms that are open or live, best to watch first, and the last that ended."""
    return await call.gateway.recent.get("rooms", LIST_SECONDS, lambda: _rooms(call.gateway))


@api("GET /api/rooms/{room}", token="optional")
async def get_room(call: Call) -> Room:
    """The `room` message. Each seat whose board the caller may see has `commands` and `times`."""
    room, viewer = await call.room(full=True)
    sight = sight_of(room, viewer)
    if sight.hints_off and room.phase == "ended":
        raise hints_off_error()
    if room.phase != "ended" or sum(seat.seq for seat in room.seats) < LONG_ROOM_COMMANDS:
        return room_message(room, sight)

    async def encode() -> Room:
        return cast(Room, msgspec.Raw(msgspec.json.encode(room_message(room, sight))))

    await _take_turn(call.gateway)
    return await call.gateway.recent.get((room.room, room.v, sight), LONG_ROOM_SECONDS, encode)


@api("GET /api/exhibition")
async def get_exhibition(call: Call) -> Room:
    """An ended race of two bots, with `commands` and `times`. It is not stored."""

    async def stage() -> Room:
        proved = await call.store.deals.draw_with_line("freecell")
        if proved is None:
            raise unproved_error()
        return exhibition(*proved, call.store.clock.now())

    room = await call.gateway.recent.get("exhibition", EXHIBITION_SECONDS, stage)
    # A pool that is nearly empty gives its deals out again.
    await call.gateway.viewers.fairness.check(None, room.deal)
    return room


async def _take_turn(gateway: Gateway) -> None:
    """Answers of a megabyte go out one at a time, with a pause in which moves have the CPU."""
    now = time.monotonic()
    turn = max(now, gateway.next_long_answer)
    if turn - now > ANSWER_SECONDS:
        raise RequestError("unavailable", "too many long rooms are being read: try again")
    gateway.next_long_answer = turn + LONG_ANSWER_SECONDS
    await asyncio.sleep(turn - now)


async def _rooms(gateway: Gateway) -> Rooms:
    """No worker is asked, so the list stands when a partition is silent."""
    shown, ended_ids = await gateway.store.listings.newest(LISTED_ROOMS)
    current = [room or await _stored(gateway, key) for key, room in shown.items()]
    ended = [room for key in ended_ids if (room := await _stored(gateway, key))]
    running = [room for room in current if room and room.phase != "ended"]
    running = await gateway.store.listings.live(running, gateway.store.clock.now())
    running = await _as_spectators_see(gateway, running)
    if running:
        # A lobby expires, and a game stops being live, with no word from anyone.
        is_playing = any(room.phase != "lobby" for room in running)
        topics.recheck_in(RUNNING_ROOM_SECONDS if is_playing else LOBBY_SECONDS)
    names = await gateway.store.players.named(
        seat.player.id for room in running + ended for seat in room.seats
    )
    return Rooms(
        [_listed(room, names | BOTS_BY_ID) for room in sorted(running, key=_appeal, reverse=True)],
        [_listed(room, names | BOTS_BY_ID) for room in ended],
    )


async def _as_spectators_see(gateway: Gateway, rooms: list[Snapshot]) -> list[Snapshot]:
    """The rooms, with delayed ones taken back. The more those are, the longer each is kept."""
    now, anyone = gateway.store.clock.now(), Viewer(None, gateway.store.clock.today(), {})
    delayed = {room.room for room in rooms if delay_for(room, anyone, now)}
    seconds = max(STORED_SECONDS, len(delayed) / REPLAYS_A_SECOND)

    async def read(room: str) -> Snapshot | None:
        whole = await gateway.rooms.as_stored(room, full=True)
        if whole is None or not delay_for(whole, anyone, now):
            return whole
        return await gateway.rooms.delayed(whole)

    seen = []
    for room in rooms:
        if room.room not in delayed:
            seen.append(room)
        elif past := await gateway.recent.get(
            ("past", room.room), seconds, partial(read, room.room)
        ):
            seen.append(msgspec.structs.replace(past, watchers=room.watchers))
    return seen


async def _stored(gateway: Gateway, room: str) -> Snapshot | None:
    with suppress(StoreUnavailable):
        read = partial(gateway.rooms.as_stored, room)
        return await gateway.recent.get(("listed", room), STORED_SECONDS, read)
    return None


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


def _listed(room: Snapshot, names: dict[str, Player]) -> ListedRoom:
    moved = [seat.last_time for seat in room.seats if not seat.scripted]
    return ListedRoom(
        room=room.room,
        phase=room.phase,
        variant=room.variant,
        day=room.day,
        rated=room.rated,
        seats=room.rules.seats,
        players=[names[seat.player.id] for seat in room.seats],
        kinds=[seat.kind for seat in room.seats],
        homes=[seat.tally.home if seat.tally else 0 for seat in room.seats],
        watchers=room.watchers,
        starts_at=room.starts_at,
        progress=[(seat.tally.progress or 0) if seat.tally else 0 for seat in room.seats],
        places=[seat.place for seat in room.seats],
        title=room.rules.title,
        decided=room.is_decided,
        active_at=room.starts_at and room.starts_at + max(moved, default=0),
    )
