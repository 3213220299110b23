"""A player's own account: making it, reading it, its name, its export and its deletion."""

import asyncio
from collections.abc import AsyncIterator
from typing import cast

import msgspec

from cellrace_gateway.access import addresses
from cellrace_gateway.access.sign_in import colleague_of
from cellrace_gateway.access.visibility import sight_of
from cellrace_gateway.api.calls import HEADERS, Api, Call
from cellrace_gateway.api.clubs.routes import list_clubs
from cellrace_gateway.api.duels import list_blocks, shown_duels
from cellrace_gateway.api.events.results import results_of
from cellrace_gateway.api.players.colleagues import player_for
from cellrace_gateway.api.players.devices import list_devices
from cellrace_gateway.api.players.guest_names import made_up_name
from cellrace_gateway.api.players.profiles import profile
from cellrace_gateway.api.players.user_agents import device_label
from cellrace_gateway.api.sending import Parts, streamed
from cellrace_protocol.bodies.games import GameSummary
from cellrace_protocol.bodies.players import Export, ExportedGame, Identity, Me, NewName, NewPlayer
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Player
from cellrace_store.data.duels import ENDED_OF_A_PLAYER
from cellrace_store.data.event_lists import OF_A_PLAYER
from cellrace_store.data.games import RUNNING_GAMES
from cellrace_store.data.logs import record_of
from cellrace_store.data.players import unknown_token_error
from cellrace_store.deletion import delete_player
from cellrace_store.errors import ArchiveUnavailable

GAMES_A_PART = 20

api = Api()


@api("POST /api/players", status=201, body=NewPlayer)
async def create_player(call: Call) -> Identity:
    """Make a guest. A name is made up where none is given.

    On a private site, this gives a token of the caller's own player, unless a bot is asked for.
    """
    wanted = call.body(NewPlayer)
    if colleague := colleague_of(call.request):
        return await player_for(call, colleague, wanted)
    name = made_up_name() if wanted.name is None else call.gateway.site.checked_text(wanted.name)
    await call.spend(addresses.PLAYERS)
    identity = await call.store.players.create(
        name, wanted.bot, device_label(call), wanted.load_test
    )
    if wanted.name is not None:
        await call.store.directory.note_name(identity.id)
    return identity


@api("GET /api/me", token="required")
async def get_me(call: Call) -> Me:
    """The caller's profile, today's attempt, running games and best games."""
    store, player, games = call.store, call.person.id, call.store.games
    account = await store.players.account(player)
    if account is None:
        raise unknown_token_error()
    # Every page asks for this before a game, and play goes on without the archive.
    try:
        (public, days), best = await profile(store, account), await games.best(player)
        is_unavailable = False
    except ArchiveUnavailable:
        (public, days), best = await profile(store, account, with_history=False), []
        is_unavailable = True
    return Me(
        profile=public,
        today=await call.gateway.viewers.attempt(store.clock.today(), player),
        running=await games.with_names(await games.running(player)),
        best=await games.with_names(best),
        days=days,
        has_recovery_code=account.has_recovery_code,
        name_locked=account.locked,
        moderator=account.moderator,
        history_unavailable=is_unavailable,
        struck=await store.days.struck(player),
    )


@api("PATCH /api/me", token="required", body=NewName)
async def rename_me(call: Call) -> Player:
    """Change the caller's name."""
    name = call.gateway.site.checked_text(call.body(NewName).name)
    if not await call.store.players.rename(call.person.id, name):
        raise RequestError("forbidden", "a moderator has locked your name", "name_locked")
    if name != call.person.name:
        await call.store.directory.note_name(call.person.id)
        await call.store.notices.post(call.person.id)
    return Player(call.person.id, name)


@api("DELETE /api/me", token="required", status=204)
async def delete_me(call: Call) -> None:
    """Remove the caller's name, tokens, results and rating, and resign their games."""
    await delete_player(call.store, call.person.id)


@api("GET /api/me/export", token="required", heavy=True)
async def export_me(call: Call) -> Export:
    """All that is stored about the caller, with each game's commands."""
    me = await get_me(call)
    if me.history_unavailable:
        raise RequestError(
            "unavailable", "past games cannot be read just now: try again", "history"
        )
    _, duels = await call.store.duels.page(call.person.id, 0, 2 * ENDED_OF_A_PLAYER)
    rest = Export(
        me,
        [],
        (await list_devices(call)).devices,
        await results_of(call.gateway, call.person.id, call.person.id, OF_A_PLAYER),
        (await list_clubs(call)).clubs,
        await shown_duels(call, duels, records=0),
        (await list_blocks(call)).players,
    )
    return cast(Export, await streamed(_with_games(call, rest), HEADERS, "application/json"))


async def _with_games(call: Call, export: Export) -> Parts:
    """The export as JSON. A player can have any number of games, so they are read in parts."""
    fields = msgspec.structs.asdict(export)
    del fields["games"]
    yield msgspec.json.encode(fields).removesuffix(b"}") + b',"games":['
    comma = b""
    async for games in _all_games(call):
        logs = await call.store.logs.get_many([game.room for game in games])
        for game in await call.store.games.with_names(games):
            yield comma + msgspec.json.encode(_exported(game, logs.get(game.room)))
            comma = b","
            await asyncio.sleep(0)
    yield b"]}"


async def _all_games(call: Call) -> AsyncIterator[list[GameSummary]]:
    running = await call.store.games.running(call.person.id, RUNNING_GAMES)
    await _add_deals(call, running)
    for start in range(0, len(running), GAMES_A_PART):
        yield running[start : start + GAMES_A_PART]
    part = []
    async for game in call.store.games.all_ended(call.person.id):
        part.append(game)
        if len(part) == GAMES_A_PART:
            yield part
            part = []
    yield part


async def _add_deals(call: Call, running: list[GameSummary]) -> None:
    """Give each running game its deal, if its room shows that to the caller."""
    viewer = await call.viewer()
    for game in running:
        room = await call.gateway.rooms.as_stored(game.room)
        if room and sight_of(room, viewer).deal:
            game.deal = room.deal


def _exported(game: GameSummary, log: bytes | None) -> ExportedGame:
    record = record_of(log)
    if record is None:
        return ExportedGame(game, [], [])
    seat = record.seats[game.seat]
    return ExportedGame(game, seat.commands, [game.started_at + time for time in seat.times])
