"""A page's title and description, from only what a visitor with no player may know."""

import re
from datetime import UTC, date, datetime
from itertools import takewhile
from typing import NamedTuple
from urllib.parse import parse_qs

from cellrace_engine.variants import VARIANTS
from cellrace_gateway.access.duel_message import duel_message
from cellrace_gateway.access.visibility import sight_of
from cellrace_gateway.events.answers import Names, names_of
from cellrace_gateway.events.entrant_names import names_in
from cellrace_gateway.events.standings import table_of
from cellrace_gateway.gateway import Gateway
from cellrace_protocol.namesakes import label
from cellrace_store.schema.purposes import EventGame
from cellrace_store.schema.room_log import RoomRecord
from cellrace_store.schema.snapshots import SeatState

NAMES_SHOWN = 3


class Preview(NamedTuple):
    title: str
    description: str


async def preview_of(gateway: Gateway, path: str, query: str) -> Preview | None:
    """None for a page that has nothing of its own to say. A missing subject raises."""
    asked = {name: values[0] for name, values in parse_qs(query).items()}
    match path.strip("/").split("/"):
        case ["daily"]:
            return await _daily(gateway, asked.get("day"))
        case ["event", event]:
            return await _event(gateway, event)
        case ["duel", duel]:
            return await _duel(gateway, duel)
        case ["room" | "replay", room]:
            return await _room(gateway, room, asked.get("seat"))
        case ["review", room, seat]:
            return await _room(gateway, room, seat)
    return None


async def _daily(gateway: Gateway, asked: str | None) -> Preview | None:
    today = gateway.store.clock.today()
    day = asked or today
    if not re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", day):
        return None
    [players] = await gateway.store.days.begun([day])
    if day != today and not players:
        return None
    when = date.fromisoformat(day)
    played = f" {_counted(players, 'player')}{' so far' * (day == today)}." if players else ""
    title = f"Daily FreeCell, {when.day} {when:%B %Y}"
    return Preview(title, f"One deal for everyone, and one ranked attempt.{played}")


async def _event(gateway: Gateway, event: str) -> Preview:
    copy = await gateway.viewers.event(None, event, may_be_stale=True)
    state, terms = copy.state, copy.state.terms
    kind = "challenge" if terms.challenge else "event"
    deals = "the daily deal" if terms.source == "daily" else _counted(terms.rounds, "deal")
    if state.is_cancelled:
        course = "It was cancelled."
    elif state.has_ended:
        table = await table_of(copy)
        lines, names = table.lines, await names_in(gateway.store, copy, table)
        first = list(takewhile(lambda p: lines[p][0] == 1 and lines[p][1] > 0, lines))
        course = f"Won by {_listed(first, names)}." if first else "It is over."
    elif state.began_at is None:
        course = f"It starts on {_moment(terms.starts_at)}." if terms.starts_at else "Enter now."
    else:
        course = f"Play by {_moment(terms.ends_at)}." if terms.ends_at else "It is under way."
    entered = f" {_counted(len(state.entrants), 'player')}." if state.entrants else ""
    return Preview(terms.title, f"A {_game(terms.variant)} {kind} on {deals}. {course}{entered}")


async def _duel(gateway: Gateway, duel_id: str) -> Preview:
    record = await gateway.store.duels.get(duel_id)
    duel = duel_message(record, None, await gateway.store.players.named(record.players))
    names = [label(each.player, in_sentence=True) for each in duel.players]
    winners = [name for name, each in zip(names, duel.players, strict=True) if each.place == 1]
    course = {
        "decided": f"{winners[0]} won." if len(winners) == 1 else "It was a draw.",
        "declined": "It was declined.",
        "expired": "It has expired.",
    }.get(duel.state, "One deal and one try each, whenever they like.")
    return Preview(f"FreeCell duel: {' against '.join(names)}", course)


async def _room(gateway: Gateway, room_id: str, seat: str | None) -> Preview | None:
    record = await gateway.rooms.record(room_id, may_be_stale=True)
    if (isinstance(record.purpose, EventGame) and record.purpose.club) or not record.seats:
        return None
    if record.duel is not None:
        return None if record.is_undecided_duel else await _duel(gateway, record.duel)
    game = "Daily FreeCell" if record.source == "daily" else _game(record.variant)
    if record.phase != "ended":
        return await _running_room(gateway, record, game)
    room, viewer = await gateway.viewers.look(None, room_id)
    if room.phase != "ended":
        return await _running_room(gateway, record, game)
    if room.deal is not None and sight_of(room, viewer).deal:
        game = f"{game}, deal #{room.deal}"
    if room.purpose.name == "practice":
        game = f"Practice: {game}"
    chosen = [each for index, each in enumerate(room.seats) if str(index) == seat]
    seats = chosen or sorted(room.seats, key=lambda each: each.place or len(room.seats))
    results = [_result(each, room.purpose.is_timed) for each in seats[:NAMES_SHOWN]]
    return Preview(room.rules.title or game, " ".join(results))


async def _running_room(gateway: Gateway, record: RoomRecord, game: str) -> Preview:
    players = [seat.player for seat in record.seats]
    names = _listed(players, await names_of(gateway.store, players[:NAMES_SHOWN]))
    if record.purpose.mode == "solo":
        return Preview(game, f"A game of {names}, still being played.")
    title = record.rules.title or f"{game} race"
    if record.phase != "lobby":
        return Preview(title, f"Racing now: {names}.")
    taken = f"Seats taken: {len(record.seats)} of {record.rules.seats}"
    return Preview(title, f"Race {names} on the same deal, live. {taken}.")


def _result(seat: SeatState, is_timed: bool) -> str:
    name, tally = label(seat.player, in_sentence=True), seat.tally
    if seat.kind != "human":
        name = f"{name} ({seat.kind})"
    if tally is None:
        return f"{name} did not play."
    if tally.status != "won":
        return f"{name} brought {_counted(tally.home, 'card')} home."
    minutes, seconds = divmod(round(seat.last_time / 1000), 60)
    time = f" and {minutes}:{seconds:02}" if is_timed else ""
    hints = f", with {_counted(tally.hints, 'hint')}" if tally.hints else ""
    return f"{name} finished in {_counted(tally.moves, 'move')}{time}{hints}."


def _listed(players: list[str], names: Names) -> str:
    shown = players[:NAMES_SHOWN]
    rest = f" and {len(players) - len(shown)} more" if players != shown else ""
    return ", ".join(label(names[player], in_sentence=True) for player in shown) + rest


def _game(variant: str) -> str:
    return VARIANTS[variant].title


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def _moment(milliseconds: int) -> str:
    moment = datetime.fromtimestamp(milliseconds // 1000, UTC)
    return f"{moment.day} {moment:%B at %H:%M} UTC"
