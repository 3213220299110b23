"""A player's games, what they add up to, and how long they are kept."""

import asyncio
from contextlib import suppress
from typing import get_args

import msgspec

from cellrace_gateway.access import addresses
from cellrace_gateway.access.visibility import sight_of
from cellrace_gateway.api.calls import PAGE, Api, Call, whole_number
from cellrace_gateway.api.snapshots import rooms_that_answer
from cellrace_protocol.bodies.games import (
    DealRecords,
    Games,
    GameSummary,
    Record,
    Results,
    Retention,
    RunningGame,
    RunningGames,
    Win,
)
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import MAX_DEAL
from cellrace_protocol.shapes import Difficulty, Tally, Variant
from cellrace_store.clock import DAY
from cellrace_store.store import Store

# Each of these games costs its worker a snapshot.
RUNNING_A_PAGE = 50
CHARTED_WINS = 30
PARS_ASKED = 3

api = Api()


@api("GET /api/me/games", token="required", query=PAGE)
async def list_my_games(call: Call) -> Games:
    """The caller's ended games, newest first."""
    total, games = await call.store.games.ended(call.person.id, *call.page())
    return Games(total, await call.store.games.with_names(games))


@api("GET /api/me/running", token="required", query=PAGE)
async def list_my_running_games(call: Call) -> RunningGames:
    """The caller's running games, newest first and at most 50 a page, and how far each is."""
    offset, limit = call.page()
    games = call.store.games
    total, page = await games.running_page(call.person.id, offset, min(limit, RUNNING_A_PAGE))
    viewer = await call.viewer()
    rooms = await rooms_that_answer(call.gateway, (game.room for game in page))
    running = []
    for game in await games.with_names(page):
        if (room := rooms.get(game.room)) is None:
            running.append(RunningGame(game, None, None))
        elif (tally := room.seats[game.seat].tally) and tally.status == "playing":
            running.append(
                RunningGame(game, room.deal if sight_of(room, viewer).deal else None, tally)
            )
        else:
            total -= 1  # Its end has not reached the list yet.
    return RunningGames(total, running)


@api("GET /api/me/record", token="required")
async def get_my_record(call: Call) -> Record:
    """The caller's streak of wins, results and best times, and latest wins against par."""
    totals = await call.store.games.totals(call.person.id)
    _, games = await call.store.games.ended(call.person.id)
    wins = [
        (game, game.tally)
        for game in reversed(games)
        if game.tally and game.tally.status == "won" and not (game.practice or game.struck)
    ][-CHARTED_WINS:]
    results = [
        msgspec.convert(
            {
                **vars(sums),
                "variant": variant,
                "difficulty": difficulty or None,
                "best_time": sums.best_time and sums.best_time / 1000,
            },
            Results,
        )
        for (variant, difficulty), sums in totals.kinds.items()
        if variant and sums.played
    ]
    charted = await asyncio.gather(*(_against_par(call.store, *win) for win in wins))
    unsolved = [game for (game, _), win in zip(wins, charted, strict=True) if win.par is None]
    for game in [game for game in unsolved if not game.event][-PARS_ASKED:]:
        await _ask_for_par(call, game)
    return Record(
        totals.streak,
        totals.best_streak,
        sorted(results, key=_order),
        charted,
    )


@api("GET /api/deals/{deal}/records", token="optional", query=("variant",))
async def get_deal_records(call: Call) -> DealRecords:
    """The best score and time on a deal, and the caller's own. A secret daily deal has none."""
    deal = whole_number("deal", call.path["deal"], 1, MAX_DEAL)
    variant = call.query.get("variant") or "freecell"
    if variant not in get_args(Variant):
        raise RequestError("bad_message", f"`variant` is one of {', '.join(get_args(Variant))}")
    if (await call.gateway.viewers.of_deal(call.player, deal)).secret_day(None, deal):
        return DealRecords()
    await call.gateway.viewers.fairness.check(call.player, deal)
    return await call.store.records.of_deal(variant, deal, call.player)


@api("GET /api/retention")
async def get_retention(call: Call) -> Retention:
    """How long this server keeps what is not ranked."""
    return Retention(call.store.lifetimes.game / DAY, call.store.lifetimes.idle / DAY)


def _order(results: Results) -> tuple[int, int]:
    difficulties = (None, *get_args(Difficulty))
    return get_args(Variant).index(results.variant), difficulties.index(results.difficulty)


async def _against_par(store: Store, game: GameSummary, tally: Tally) -> Win:
    # An event may keep a round's par secret from those who have played it.
    par = None if game.event else await store.pars.get(f"{game.variant}:{game.deal}")
    moves = len(par.commands) if par and par.commands else None
    return Win(game.room, game.ended_at or 0, tally.moves, moves)


async def _ask_for_par(call: Call, game: GameSummary) -> None:
    """For a later look at the record. It is no matter if the solver has no time for it."""
    pars, subject = call.store.pars, f"{game.variant}:{game.deal}"
    if await pars.get(subject) is None and not await pars.is_queued(subject):
        with suppress(RequestError):
            await call.spend(addresses.SEARCHES)
            await pars.ask(subject, call.person.id)
