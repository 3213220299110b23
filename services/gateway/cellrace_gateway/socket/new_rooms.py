"""Turns a `create` request into the command for a worker: the deal, and what the daily allows."""

from cellrace_gateway.access.viewers import (
    attempt_running_error,
    daily_deal_error,
    deal_to_study,
    ended_seat,
)
from cellrace_gateway.access.visibility import Viewer
from cellrace_gateway.gateway import Gateway, unproved_error
from cellrace_protocol import requests
from cellrace_protocol.errors import RequestError
from cellrace_store.schema.commands import Create, Ghost, Person
from cellrace_store.schema.room_log import Rules


async def plan(
    gateway: Gateway, request: requests.Create, room: str, person: Person, viewer: Viewer
) -> Create:
    rules = Rules()
    if request.mode == "race":
        rules = Rules(
            request.seats, request.time_limit, request.hints, request.spectators, request.listed
        )
    create = Create(room, None, [person], request.mode, request.variant, "chosen", None, rules)
    create.bot = request.bot

    if request.position:
        await _take_position(gateway, create, request.position, viewer)
    elif request.ghost:
        await _take_ghost(gateway, create, request.ghost, viewer)
    elif request.deal == "daily":
        create.source, create.day = "daily", viewer.today if request.mode == "solo" else None
    elif request.deal is None:
        create.source, create.deal = "drawn", await gateway.draw(request.variant)
    else:
        create.deal = request.deal

    if create.source == "daily":
        if viewer.today in viewer.running:
            raise attempt_running_error(viewer.running[viewer.today])
        if await gateway.store.deals.of_day(viewer.today) is None:
            raise unproved_error()
    elif viewer.secret_day(None, create.deal):
        raise daily_deal_error()
    return create


async def _take_position(
    gateway: Gateway, create: Create, position: requests.Position, viewer: Viewer
) -> None:
    source = await gateway.workers.look(position.room, full=True)
    create.variant, create.deal = source.variant, deal_to_study(source, viewer)
    # The last command ended the game, so practice starts before it.
    commands = (ended_seat(source, position.seat).commands or [])[:-1]
    if position.seq > len(commands):
        message = f"that game can be taken up after 0 to {len(commands)} commands"
        raise RequestError("bad_message", message)
    create.opening = commands[: position.seq]


async def _take_ghost(
    gateway: Gateway, create: Create, ghost: requests.Ghost, viewer: Viewer
) -> None:
    source = await gateway.workers.look(ghost.room, full=True)
    seat = ended_seat(source, ghost.seat)
    if source.phase != "ended":
        raise RequestError("not_ended", "that race has not ended")
    script = list(zip(seat.times or [], seat.commands or [], strict=True))
    create.variant, create.ghost = source.variant, Ghost(seat.player, script)
    todays = await gateway.store.deals.of_day(viewer.today)
    if (source.variant, source.deal) == ("freecell", todays):
        create.source, create.day = "daily", viewer.today
    else:
        create.deal = source.deal
