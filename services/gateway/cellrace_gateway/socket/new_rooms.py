"""`create` and `rematch`: the deal of a new room, and what the daily allows."""

from dataclasses import replace

from cellrace_gateway.access import addresses
from cellrace_gateway.access.visibility import (
    Viewer,
    attempt_running_error,
    daily_deal_error,
    deal_to_study,
    ended_seat,
    ghost_seat,
)
from cellrace_gateway.gateway import Gateway, unproved_error
from cellrace_gateway.rooms.client import Client
from cellrace_gateway.socket.entering import look_in, new_room_id, place_for, take_seat
from cellrace_protocol import requests
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import TITLE_LENGTH
from cellrace_store import keys
from cellrace_store.schema import commands
from cellrace_store.schema.commands import Ghost, Open, Person
from cellrace_store.schema.purposes import MatchRematch, Practice, Race, Solo
from cellrace_store.schema.room_log import Rules
from cellrace_store.schema.snapshots import Snapshot
from cellrace_store.schema.updates import Elsewhere

# How far a rematch follows its series.
SERIES_ROOMS = 1000


async def create(gateway: Gateway, client: Client, request: requests.Create) -> None:
    person = await gateway.identify(client.token)
    await gateway.addresses.spend(client.address, addresses.ROOMS)
    if isinstance(request.deal, int) and not (request.position or request.ghost):
        viewer = await gateway.viewers.of_deal(person.id, request.deal)
    else:
        viewer = await gateway.viewers.settle(person.id)
    room = fresh = new_room_id(gateway)
    if request.key is not None:
        room = await gateway.store.players.room_for_key(person.id, request.key, fresh)

    if room != fresh and await _was_opened(gateway, room):
        await look_in(gateway, client, room, request.ref)
    elif (request.mode, request.deal) == ("solo", "daily") and viewer.today in viewer.running:
        await take_seat(gateway, client, person, viewer.running[viewer.today], request.ref)
    else:
        with place_for(gateway, client, room):
            command = await _command(gateway, request, room, person, viewer)
            if command.source == "chosen":
                withheld_by = await gateway.viewers.fairness.withheld_by(person.id, command.deal)
                viewer = replace(viewer, withheld_by=withheld_by)
            reply = await gateway.feeds.enter(client, viewer, command, request.ref)
        if isinstance(reply, Elsewhere):
            await take_seat(gateway, client, person, reply.room, request.ref)


async def rematch(gateway: Gateway, client: Client, request: requests.Rematch) -> None:
    person = await gateway.identify(client.token)
    await gateway.addresses.spend(client.address, addresses.ROOMS)
    await gateway.viewers.is_admitted(person.id, await gateway.rooms.record(request.room))
    first = await gateway.rooms.look(request.room)
    if first.seat_of(person.id) is None:
        raise RequestError("not_seated", "you have no seat in this room")
    if not _is_over_for(first, person.id):
        raise RequestError("not_ended", "a rematch can be asked for once your game has ended")
    newest = await _newest(gateway, first)
    room = newest.room
    if _is_over_for(newest, person.id):
        with place_for(gateway, client):
            room = await _open_rematch(gateway, newest, person, request.deal)
    try:
        await take_seat(gateway, client, person, room, request.ref)
    except RequestError as error:
        if error.code != "already_started":
            raise
        await look_in(gateway, client, room, request.ref)


def _is_over_for(room: Snapshot, player: str) -> bool:
    index = room.seat_of(player)
    return (
        room.is_decided if index is None else room.phase == "ended" or room.seats[index].has_ended
    )


async def _newest(gateway: Gateway, room: Snapshot) -> Snapshot:
    """The last room of the series that still exists."""
    for _ in range(SERIES_ROOMS):
        if room.rematch is None or (later := await gateway.rooms.find(room.rematch)) is None:
            return room
        room = later
    raise RequestError("too_large", "this series is too long: ask from one of its last rooms")


async def _open_rematch(gateway: Gateway, old: Snapshot, person: Person, deal: int | None) -> str:
    fresh = keys.new_room_id(keys.partition_of(old.room))
    command = commands.Rematch(old.room, None, person, fresh, deal, expired=old.rematch)
    command.had_a_seat = old.seat_of(person.id) is None
    if deal is not None:
        command.source = "chosen"
        if (await gateway.viewers.settle(person.id)).secret_day(None, deal):
            raise daily_deal_error()
        if any(seat.scripted for seat in old.seats):
            await gateway.viewers.fairness.check(person.id, deal)
    elif old.purpose.mode == "solo":
        command.deal = await gateway.draw(old.variant, person.id, old.rules.difficulty)
    elif isinstance(old.purpose, MatchRematch):
        command.rated = await _is_rematch_rated(gateway, old)
    reply = await gateway.workers.ask(command)
    assert isinstance(reply, Elsewhere)
    return reply.room


async def _is_rematch_rated(gateway: Gateway, old: Snapshot) -> bool:
    pairs, players = gateway.store.pairs, [seat.player.id for seat in old.seats]
    if old.rated:
        # A rematch can be asked for before the daily service has had the last result.
        await pairs.count(players, old.room, old.starts_at or 0)
    return all(seat.kind == "human" for seat in old.seats) and await pairs.may_be_rated(players)


async def _was_opened(gateway: Gateway, room: str) -> bool:
    found = await gateway.rooms.find(room)
    return found is not None and (found.purpose.mode == "race" or found.phase != "lobby")


async def _command(
    gateway: Gateway, request: requests.Create, room: str, person: Person, viewer: Viewer
) -> Open:
    rules = Rules(difficulty=request.difficulty)
    command = Open(
        room, None, [person], Solo(request.untimed), request.variant, "chosen", None, rules
    )
    if request.mode == "race":
        title = (request.title or "").strip() or None
        command.purpose, command.bot = Race(), request.bot
        command.rules = Rules(
            *(request.seats, request.time_limit, request.hints, request.spectators, request.listed),
            start=request.start,
            title=title and gateway.site.checked_text(title, TITLE_LENGTH, "title"),
            difficulty=request.difficulty,
            delay=request.delay,
        )

    if request.position:
        await _take_position(gateway, command, request.position, person.id)
    elif request.ghost:
        await _take_ghost(gateway, command, request.ghost, person.id)
    elif request.deal == "daily":
        command.source, command.day = "daily", viewer.today if request.mode == "solo" else None
    elif request.deal is not None:
        command.deal = request.deal
    else:
        # A race draws at its countdown, when it knows who plays.
        command.source = "drawn"
        if request.mode == "solo":
            command.deal = await gateway.draw(request.variant, person.id, request.difficulty)

    if command.source == "daily":
        if viewer.today in viewer.running:
            raise attempt_running_error(viewer.running[viewer.today])
        if await gateway.store.deals.of_day(viewer.today) is None:
            raise unproved_error()
    elif viewer.secret_day(None, command.deal):
        raise daily_deal_error()
    if command.bot:
        await gateway.viewers.fairness.check(person.id, command.deal)
    return command


async def _take_position(
    gateway: Gateway, command: Open, position: requests.Position, player: str
) -> None:
    source, viewer = await gateway.viewers.look(player, position.room, full=True)
    command.variant, command.deal = source.variant, deal_to_study(source, viewer)
    # The last command ended the game, so practice starts before it.
    played = (ended_seat(source, position.seat).commands or [])[:-1]
    if position.seq > len(played):
        message = f"that game can be taken up after 0 to {len(played)} commands"
        raise RequestError("bad_message", message)
    command.purpose, command.opening = Practice(position.seq), played[: position.seq]


async def _take_ghost(gateway: Gateway, command: Open, ghost: requests.Ghost, player: str) -> None:
    source, viewer = await gateway.viewers.look(player, ghost.room, full=True)
    seat = ghost_seat(source, ghost.seat, viewer)
    await gateway.viewers.check_not_struck(source, seat)
    if not source.purpose.is_timed:
        raise RequestError("bad_message", "that game was played offline, and has no pace")
    script = list(zip(seat.times or [], seat.commands or [], strict=True))
    command.variant, command.ghost = source.variant, Ghost(seat.player, script)
    todays = await gateway.store.deals.of_day(viewer.today)
    if (source.variant, source.deal) == ("freecell", todays):
        command.source, command.day = "daily", viewer.today
    else:
        command.deal = source.deal
