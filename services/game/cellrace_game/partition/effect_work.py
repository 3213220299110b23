"""Does the outside work that an effect asks for, and words the outcome as a command."""

import asyncio
import zlib
from contextlib import suppress
from typing import assert_never

from cellrace_game.metrics import SOLVER_SECONDS
from cellrace_protocol.errors import RequestError
from cellrace_solver import pacing, tasks
from cellrace_solver.pool import PoolBroken, PoolBusy, SolverPool
from cellrace_store import topics
from cellrace_store.data.event_lists import EventLists
from cellrace_store.errors import StoreUnavailable
from cellrace_store.partition.sender import deliver
from cellrace_store.schema.commands import (
    Advised,
    Claimed,
    ClaimVerdict,
    Credit,
    Drawn,
    DuelDealt,
    Ghost,
    Outcome,
    Scripted,
)
from cellrace_store.schema.effects import (
    Advise,
    Carry,
    Claim,
    DealDuel,
    Draw,
    Effect,
    Guard,
    Index,
    ListEvent,
    Listing,
    NoteEntry,
    ReportDuel,
    Script,
    Send,
)
from cellrace_store.schema.room_log import Advice
from cellrace_store.store import Store

BOT_GIVES_UP_MS = 45_000
HINT_SECONDS = 4.5


async def perform(effect_id: str, effect: Effect, store: Store, solver: SolverPool) -> Outcome:
    room = effect.room
    match effect:
        case Claim():
            return await _claim(effect_id, effect, store)
        case Advise():
            return Advised(room, None, effect_id, effect.seat, await _advise(effect, solver))
        case Script():
            return Scripted(room, None, effect_id, effect.seat, await _script(effect, solver))
        case Carry():
            return Credit(effect.to, None, effect_id, effect.wins, effect.places)
        case Draw():
            deal = await store.deals.draw(effect.variant, effect.players, effect.difficulty)
            if deal is None:
                raise StoreUnavailable("the deals are still being proved")
            return Drawn(room, None, effect_id, deal)
        case DealDuel():
            return await _deal_duel(effect_id, effect, store)
        case ReportDuel(tally=tally, script=script):
            with suppress(RequestError):
                await store.duels.change(
                    effect.duel, lambda duel, now: duel.finish(room, tally, script, now)
                )
        case Send():
            await deliver(store.connection, effect.commands)
        case ListEvent():
            lists = EventLists(store.connection)
            await lists.put(room, effect.at, effect.listed, effect.club, effect.is_cancelled)
        case NoteEntry():
            await EventLists(store.connection).note_entry(room, effect.player, effect.at)
        case Index(game=game):
            if game.ranked and game.day and game.ended_at:
                await store.days.end_attempt(game.day, effect.player, room)
            await store.games.index(effect.player, game)
        case Guard():
            await store.guards.add(effect.deal, room, effect.ends_at, effect.against)
            topics.announce(store.connection, f"{topics.DEAL}{effect.deal}")
        case Listing():
            await store.listings.put(room, effect.at, effect.ended)
        case _:
            assert_never(effect)
    return Outcome(room, None, effect_id)


async def _claim(effect_id: str, claim: Claim, store: Store) -> Claimed:
    deal = await store.deals.of_day(claim.day)
    if deal is None:
        raise StoreUnavailable(f"the deal of {claim.day} is not proved yet")
    verdicts: dict[str, tuple[ClaimVerdict, str]] = {}
    for player, may_rank in claim.players.items():
        attempt = await store.days.claim(claim.day, player, claim.room if may_rank else None)
        if attempt.room == claim.room:
            verdicts[player] = ("ranked", claim.room)
        elif attempt.state == "running" and attempt.room:
            verdicts[player] = ("elsewhere", attempt.room)
        else:
            verdicts[player] = ("unranked", claim.room)
    return Claimed(claim.room, claim.origin, effect_id, deal, verdicts)


async def _deal_duel(effect_id: str, effect: DealDuel, store: Store) -> DuelDealt:
    dealt = DuelDealt(effect.room, None, effect_id, None)
    with suppress(RequestError):
        duel = await store.duels.change(effect.duel, lambda d, now: d.deal_in(effect.room, now))
        if (own := duel.side_in(effect.room)) and own.is_dealt:
            dealt.deal = duel.deal
            if (rival := duel.rival_of(own.player)) and rival.script:
                names = await store.players.named([rival.player])
                dealt.rival = Ghost(names[rival.player], rival.script)
    return dealt


async def _advise(effect: Advise, solver: SolverPool) -> Advice | None:
    try:
        with SOLVER_SECONDS.labels("hint").time():
            async with asyncio.timeout(HINT_SECONDS):
                game = (effect.variant, effect.deal, effect.commands)
                found = await solver.run_within(
                    tasks.ANSWER_SECONDS, effect.player, tasks.advise, *game
                )
    except (PoolBusy, PoolBroken, TimeoutError):
        return None
    return Advice(len(effect.commands), found.verdict, found.line, found.undos)


async def _script(effect: Script, solver: SolverPool) -> list[tuple[int, str]]:
    game = (effect.variant, effect.deal)
    with SOLVER_SECONDS.labels("bot").time():
        line = await solver.run_within(tasks.ANSWER_SECONDS, effect.room, tasks.bot_line, *game)
    if line is None:
        return [(BOT_GIVES_UP_MS, "resign")]
    return pacing.pace_line(*game, line, effect.pace, zlib.crc32(effect.room.encode()))
