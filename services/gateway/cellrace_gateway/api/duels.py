"""Duels, and the players whose challenges a player blocks."""

from collections.abc import Sequence
from contextlib import suppress
from typing import cast

import msgspec
from starlette.responses import Response

from cellrace_gateway.access import addresses
from cellrace_gateway.access.duel_message import duel_message
from cellrace_gateway.api.calls import HEADERS, PAGE, Api, Call
from cellrace_protocol.bodies.duels import Blocks, Duel, DuelNews, Duels, NewDuel
from cellrace_protocol.errors import RequestError
from cellrace_store import topics
from cellrace_store.duel_making import duel_for
from cellrace_store.errors import ArchiveUnavailable
from cellrace_store.schema.duels import DuelRecord

NEWS = 10
# Each record against a rival costs the archive three queries.
RECORDS_AN_ANSWER = 2 * NEWS

api = Api()


@api("POST /api/duels", token="required", status=201, body=NewDuel)
async def create_duel(call: Call) -> Duel:
    """Challenge a `rival`, or take or make an open duel. One that the caller had already is 200."""
    wanted = call.body(NewDuel)
    await call.spend(addresses.ROOMS)
    duel, is_new = await duel_for(call.store, call.person, wanted.rival, wanted.key)
    [shown] = await shown_duels(call, [duel], records=0)
    if is_new:
        return shown
    return cast(Duel, Response(msgspec.json.encode(shown), 200, HEADERS, "application/json"))


@api("GET /api/duels", token="required", query=PAGE)
async def list_duels(call: Call) -> Duels:
    """The caller's duels: their turn first, then those that wait, then the ended, newest first."""
    total, duels = await call.store.duels.page(call.person.id, *call.page())
    return Duels(total, await shown_duels(call, duels))


@api("GET /api/duels/{duel}", token="optional")
async def get_duel(call: Call) -> Duel:
    """A duel. What is hidden from the caller is null."""
    return (await shown_duels(call, [await call.store.duels.get(call.path["duel"])]))[0]


@api("DELETE /api/duels/{duel}", token="required", status=204)
async def decline_duel(call: Call) -> None:
    """Decline or withdraw a duel, until the caller's cards are dealt."""
    duel = await call.store.duels.get(call.path["duel"])
    if duel.side_of(call.player) is None:
        raise RequestError("forbidden", "this duel is not yours")
    await call.store.duels.change(duel.id, lambda duel, now: duel.decline(call.person.id, now))


@api("GET /api/me/duels", token="required")
async def get_duel_news(call: Call) -> DuelNews:
    """The duels that wait for the caller, and those whose end the caller has not read."""
    player = call.person.id
    undecided = (await call.store.duels.holdings(player)).duels
    turns = sorted((d for d in undecided if d.is_turn_of(player)), key=lambda d: d.due_at or 0)
    first = turns[:NEWS]
    shown = await shown_duels(call, first + await call.store.duels.unread(player, NEWS))
    waiting = len(undecided) - len(turns)
    return DuelNews(shown[: len(first)], shown[len(first) :], len(turns), waiting)


@api("POST /api/duels/{duel}/read", token="required", status=204)
async def mark_duel_read(call: Call) -> None:
    """Take an ended duel out of the caller's news."""
    duel = await call.store.duels.get(call.path["duel"])
    await call.store.duels.mark_read(call.person.id, duel.id)


@api("GET /api/me/blocks", token="required")
async def list_blocks(call: Call) -> Blocks:
    """The players whose challenges the caller blocks, the latest first."""
    blocked = await call.store.pairs.blocked_by(call.person.id)
    names = await call.store.players.named(blocked)
    return Blocks([names[player] for player in blocked])


@api("PUT /api/me/blocks/{player}", token="required", status=204)
async def block_player(call: Call) -> None:
    """Refuse a player's challenges from now on, and decline the one that waits."""
    store, player, other = call.store, call.person.id, call.path["player"]
    if other == player:
        raise RequestError("bad_message", "a player cannot block themselves", "self")
    if await store.players.account(other) is None:
        raise RequestError("not_found", "there is no such player")
    # A guest who expired would leave the list behind.
    await store.players.keep(player)
    await store.pairs.block(player, other)
    for duel in (await store.duels.holdings(player)).duels:
        if duel.is_named and duel.side_of(other):
            with suppress(RequestError):
                await store.duels.change(duel.id, lambda duel, now: duel.decline(player, now))


@api("DELETE /api/me/blocks/{player}", token="required", status=204)
async def unblock_player(call: Call) -> None:
    """Take a player's challenges again."""
    await call.store.pairs.unblock(call.person.id, call.path["player"])


async def shown_duels(
    call: Call, duels: Sequence[DuelRecord], records: int = RECORDS_AN_ANSWER
) -> list[Duel]:
    """The duels as the caller may see them. The first `records` have the record between the two."""
    store, viewer = call.store, call.player
    names = await store.players.named(player for duel in duels for player in duel.players)
    shown = [duel_message(duel, viewer, names) for duel in duels]
    for duel, message in zip(duels, shown, strict=True):
        # The pair's count for today is looked at again when each of them asks for their cards.
        if message.rated and not duel.outcome and not all(side.room for side in duel.sides):
            message.rated = await store.pairs.may_be_rated(duel.players)
    try:
        for duel, message in zip(duels[:records], shown, strict=False):
            rival = duel.rival_of(viewer)
            if viewer and duel.side_of(viewer) and rival and not names[rival.player].deleted:
                message.against = await store.records.against(viewer, rival.player)
    except ArchiveUnavailable:
        topics.recheck_in(topics.RETRY_SECONDS)
    return shown
