"""Events: making, entering and steering them, and their standings."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial

from starlette.responses import Response

from cellrace_gateway.access import addresses, event_rules
from cellrace_gateway.api.calls import PAGE, Api, Call, whole_number
from cellrace_gateway.api.clubs.access import own_club
from cellrace_gateway.api.ended_events import ended_messages
from cellrace_gateway.api.events.results import (
    all_entries,
    results_of,
    standings_for,
    standings_of,
)
from cellrace_gateway.api.events.terms import challenge_of, edited, terms_of
from cellrace_gateway.api.spreadsheets import Cell, csv_response
from cellrace_gateway.events import answers
from cellrace_gateway.gateway import Gateway
from cellrace_gateway.readers.events import EventCopy, no_such_event_error
from cellrace_protocol import messages
from cellrace_protocol.bodies.events import (
    EventEdit,
    EventResults,
    Events,
    NewEvent,
    StandingsPage,
)
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import (
    MAX_ROUNDS,
)
from cellrace_protocol.namesakes import label
from cellrace_store import keys
from cellrace_store.data.event_lists import EventLists
from cellrace_store.errors import ArchiveUnavailable
from cellrace_store.schema import commands, event_commands

LISTED_EVENTS = 100
ENTRIES_READ = 50

api = Api()


@api("POST /api/events", token="required", status=201, body=NewEvent)
async def create_event(call: Call) -> messages.Event:
    """Make an event, with the caller as its host."""
    gateway, host, wanted = call.gateway, call.person.id, call.body(NewEvent)
    await call.spend(addresses.EVENTS)
    await gateway.addresses.spend(f"player {host}", addresses.PLAYERS_EVENTS)
    recorded = await challenge_of(gateway, wanted, host)
    terms = await terms_of(gateway, wanted, host)
    event = keys.new_event_id(gateway.workers.new_partition())
    await gateway.workers.ask(event_commands.Found(event, None, host, terms, recorded))
    # The event lists itself too, but the host should not have to wait for that.
    at = terms.starts_at or call.store.clock.now()
    await EventLists(call.store.connection).put(event, at, terms.listed, terms.club, False)
    return await answers.event_answer(call.store, await gateway.events.get(event), host)


@api("GET /api/events", token="optional")
async def list_events(call: Call) -> Events:
    """Listed events that are running or coming, heats among them, soonest first."""
    work = partial(_listed, call.gateway)
    copies, names, listed = await call.gateway.recent.for_trackers("events", work)
    own = {
        copy.id: answers.event_message(copy, call.player, names)
        for copy in copies
        if event_rules.has_a_part(copy.state, call.player)
    }
    return Events([own.get(event.event, event) for event in listed.events]) if own else listed


@api("GET /api/me/entries", token="required")
async def list_my_entries(call: Call) -> Events:
    """Live events and heats that the caller has entered and that are not over, soonest first."""
    player, reader = call.person.id, call.gateway.events
    ids = await EventLists(call.store.connection).of_player(player, ENTRIES_READ)
    copies = []
    for event in await call.store.logs.unarchived(ids):
        # Only an event that has ended is in the archive, so its outage hides no entry.
        with suppress(ArchiveUnavailable):
            copy = await reader.find(event, may_be_stale=True)
            if copy and copy.state.terms.pace == "live" and copy.state.closed_at is None:
                copies.append(copy)
    names = await answers.names_of(call.store, (copy.state.host for copy in copies))
    return _soonest_first([copy for copy in copies if player in copy.state.entrants], player, names)


@api("GET /api/me/events", token="required", query=("limit",))
async def list_my_events(call: Call) -> EventResults:
    """The events that the caller hosts or has entered, newest first."""
    return EventResults(await results_of(call.gateway, call.person.id, call.player, call.page()[1]))


@api("GET /api/events/{event}", token="optional")
async def get_event(call: Call) -> messages.Event:
    """The `event` message."""
    event = call.path["event"]
    message = (await ended_messages(call.gateway, [event], call.player)).get(event)
    if message is None:
        return await answers.event_answer(call.store, await _event(call), call.player)
    if message.club and not await call.gateway.clubs.is_member(message.club, call.player):
        raise no_such_event_error()
    return message


@api("PATCH /api/events/{event}", token="required", body=EventEdit)
async def edit_event(call: Call) -> messages.Event:
    """The host changes an event that has not started."""
    copy, player = await _event(call), call.person.id
    if copy.state.host != player and not await _is_admin(call, copy):
        raise RequestError("not_host", "only the host may do that")
    if copy.state.phase != "waiting":
        raise RequestError("already_started", "the event has started")
    await call.spend(addresses.EVENTS)
    terms = await edited(call.gateway, copy.state.terms, call.body(EventEdit), player)
    return await _command(call, event_commands.Edit, terms)


@api("DELETE /api/events/{event}", token="required")
async def cancel_event(call: Call) -> messages.Event:
    """The host cancels an event that has not started."""
    return await _command(call, event_commands.EndEvent, True)


@api("POST /api/events/{event}/entry", token="required")
async def enter_event(call: Call) -> messages.Event:
    """Enter. Repeating it is harmless."""
    heat = call.gateway.events.coming_heats().get(call.path["event"])
    return await _command(call, event_commands.Enter, call.person.bot, heat)


@api("DELETE /api/events/{event}/entry", token="required")
async def withdraw_from_event(call: Call) -> messages.Event:
    """Withdraw, until one's first game is dealt. Repeating it is harmless."""
    if call.person.id not in (await _event(call)).state.entrants:
        return await get_event(call)
    return await _command(call, event_commands.Quit)


@api("POST /api/events/{event}/start", token="required")
async def start_event(call: Call) -> messages.Event:
    """The host starts the event, and a live one's first pause begins."""
    return await _command(call, event_commands.Begin)


@api("POST /api/events/{event}/end", token="required")
async def end_event(call: Call) -> messages.Event:
    """The host ends the event early. Its running games are resigned."""
    return await _command(call, event_commands.EndEvent)


@api("POST /api/events/{event}/rounds/{round}/end", token="required")
async def end_round(call: Call) -> messages.Event:
    """The host ends a live event's running round early."""
    number = whole_number("round", call.path["round"], 1, MAX_ROUNDS)
    return await _command(call, event_commands.EndRound, number)


@api("DELETE /api/events/{event}/entrants/{player}", token="required")
async def remove_entrant(call: Call) -> messages.Event:
    """The host removes an entrant for good, with their games."""
    return await _command(call, event_commands.Expel, call.path["player"][:64])


@api("GET /api/events/{event}/standings", token="optional", query=PAGE)
async def get_standings(call: Call) -> StandingsPage:
    """A page of the standings, best first, and the caller's own entry."""
    return await standings_of(call.gateway, call.path["event"], call.player, *call.page())


@api("GET /api/events/{event}/standings.csv", token="optional", heavy=True)
async def get_standings_csv(call: Call) -> Response:
    """All of the standings, for a spreadsheet."""
    event = call.path["event"]
    standings = await standings_for(call.gateway, event, call.player)

    async def rows() -> AsyncIterator[list[Cell]]:
        numbers, parts = range(1, standings.rounds + 1), ("points", "result", "seconds", "score")
        of_rounds = (f"round {number} {part}" for number in numbers for part in parts)
        yield ["rank", "name", "points", "wins", "kind", *of_rounds]
        async for entry in all_entries(standings):
            row: list[Cell] = [
                entry.rank,
                label(entry.player),
                entry.points,
                entry.wins,
                entry.kind,
            ]
            for game in entry.games:
                row += (
                    [game.points, game.tally.status, game.time, game.tally.score]
                    if game
                    else [0, None, None, None]
                )
            yield row

    return await csv_response(f"standings-{event}", rows())


async def _listed(gateway: Gateway) -> tuple[list[EventCopy], answers.Names, Events]:
    """The listed events, their hosts' names, and the answer for someone with no part in any."""
    reader, lists = gateway.events, EventLists(gateway.store.connection)
    ids = {*await lists.listed(LISTED_EVENTS), *reader.coming_heats()}
    found = await asyncio.gather(*(reader.find(each, may_be_stale=True) for each in ids))
    copies = [
        copy for copy in found if copy and copy.state.terms.listed and copy.state.closed_at is None
    ]
    names = await answers.names_of(gateway.store, (copy.state.host for copy in copies))
    return copies, names, _soonest_first(copies, None, names)


def _soonest_first(copies: list[EventCopy], player: str | None, names: answers.Names) -> Events:
    events = [answers.event_message(copy, player, names) for copy in copies]
    return Events(sorted(events, key=lambda e: (e.phase != "running", e.starts_at or 0, e.event)))


async def _is_admin(call: Call, copy: EventCopy) -> bool:
    """A club's admins may do all that the host of its event can."""
    club = copy.state.terms.club
    return club is not None and (await own_club(call, club)).members[call.person.id].admin


async def _event(call: Call) -> EventCopy:
    return await call.gateway.viewers.event(call.player, call.path["event"])


async def _command(
    call: Call, kind: Callable[..., commands.Command], *fields: object
) -> messages.Event:
    """Send the caller's command to the event, and answer with the event after it."""
    copy = await call.gateway.viewers.event(call.player, call.path["event"], may_be_stale=True)
    command = kind(copy.id, None, call.person.id, *fields)
    if isinstance(command, event_commands.HostCommand):
        command.is_admin = await _is_admin(call, copy)
    try:
        await call.gateway.workers.ask(command)
    except RequestError as error:
        if error.code != "no_such_room":
            raise
        is_heat = copy.state.host is None and kind is not event_commands.Enter
        raise (
            RequestError("not_host", "a heat has no host") if is_heat else no_such_event_error()
        ) from None
    return await get_event(call)
