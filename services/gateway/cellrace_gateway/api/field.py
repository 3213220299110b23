"""The field of a day, or of an event's round. It reads a fixed number of games, however many."""

import asyncio
from collections.abc import Awaitable, Callable, Hashable
from datetime import date
from typing import NamedTuple

import msgspec

from cellrace_gateway.api.calls import Api, Call, whole_number
from cellrace_gateway.events.entrant_names import names_in
from cellrace_gateway.events.spectated import copy_for
from cellrace_gateway.events.standings import table_of
from cellrace_gateway.field.traces import thinned, trace_of
from cellrace_protocol.bodies.field import Field, FieldGhost, Role, Trace
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import MAX_ROUNDS
from cellrace_protocol.shapes import SeatKind
from cellrace_store.data.boards import Ranked

SAMPLE = 32
SAMPLE_POINTS = 24
CLUB_GHOSTS = 2
SHARED_SECONDS = 10.0

api = Api()


class Result(NamedTuple):
    player: str
    kind: SeatKind
    room: str
    seat: int


@api("GET /api/daily/{day}/field", token="optional")
async def get_daily_field(call: Call) -> Field:
    """A day's ranked results as ghosts. It has progress and times, and no card, move or number."""
    try:
        day, days = msgspec.convert(call.path["day"], date).isoformat(), call.store.days
    except msgspec.ValidationError:
        raise RequestError("bad_message", "a day is written YYYY-MM-DD") from None

    def result(ranked: Ranked) -> Result:
        return Result(ranked.player, "human", ranked.standing.room, ranked.standing.seat)

    async def at(place: int) -> Result | None:
        return next(map(result, (await days.page(day, place, 1))[1]), None)

    total, _, mates = await days.look(day, 0, 0, await _mates(call))
    best_first = sorted(mates, key=lambda ranked: ranked.rank)
    return await _field(call, day, total, at, [*map(result, best_first)])


@api("GET /api/events/{event}/rounds/{round}/field", token="optional")
async def get_round_field(call: Call) -> Field:
    """A round's ended games as ghosts. It has progress and times, and no card, move or number."""
    number = whole_number("round", call.path["round"], 1, MAX_ROUNDS)
    copy = await call.gateway.viewers.event(call.player, call.path["event"])
    seen = copy_for(copy, call.player, call.store.clock.now())
    table = await table_of(seen)
    round_ = table.rounds.get(number)
    if round_ is None:
        return Field(0, [], [])
    games = round_.games
    ended = [player for player in round_.points if games[player][0].is_finished]

    def result(player: str) -> Result:
        game, entrant = games[player][0], copy.state.entrants.get(player)
        return Result(player, "bot" if entrant and entrant.bot else "human", game.room, game.seat)

    async def at(place: int) -> Result:
        return result(ended[place])

    mates = set(await _mates(call))
    of_mates = [result(player) for player in ended if player in mates] if mates else []
    field = await _field(call, (seen, number), len(ended), at, of_mates)
    names = await names_in(call.store, copy, table, (ghost.player.id for ghost in field.ghosts))
    for ghost in field.ghosts:
        ghost.player = names[ghost.player.id]
    return field


async def _mates(call: Call) -> list[str]:
    return await call.gateway.clubs.mates(call.player) if call.player else []


async def _field(
    call: Call,
    key: Hashable,
    total: int,
    at: Callable[[int], Awaitable[Result | None]],
    mates: list[Result],
) -> Field:
    """`at` gives the result at a place, counted from 0. `mates` come best first."""
    gateway = call.gateway

    async def draw_sample() -> list[Trace]:
        size, sample = min(total, SAMPLE), []
        places = ((2 * step + 1) * total // (2 * size) for step in range(size))
        for result in filter(None, await asyncio.gather(*map(at, places))):
            if (trace := await trace_of(gateway, result.room, result.seat)) is not None:
                sample.append(trace if total == size else thinned(trace, SAMPLE_POINTS))
        return sample

    # A field that is shown whole must not lag behind its `total`.
    shared = ("field", key, min(total, SAMPLE + 1))
    sample = await gateway.recent.get(shared, SHARED_SECONDS, draw_sample)
    wanted: list[tuple[Role, Result | None]] = [("club", mate) for mate in mates[:CLUB_GHOSTS]]
    if total:
        wanted.append(("leader", await at(0)))
    if total > 2:
        wanted.append(("median", await at(total // 2)))
    names = await call.store.players.named(result.player for _, result in wanted if result)
    ghosts: dict[str, FieldGhost] = {}
    for role, result in wanted:
        if result is None or result.player in ghosts:
            continue
        if (trace := await trace_of(gateway, result.room, result.seat)) is not None:
            ghosts[result.player] = FieldGhost(names[result.player], result.kind, role, trace)
    return Field(total, list(ghosts.values()), sample)
