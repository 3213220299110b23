"""Players: identities, profiles, export and deletion."""

from datetime import date, timedelta

from cellrace_gateway.access import addresses
from cellrace_gateway.api.calls import Api, Call
from cellrace_gateway.api.guest_names import made_up_name
from cellrace_gateway.api.user_agents import device_label
from cellrace_protocol.bodies.games import GameSummary
from cellrace_protocol.bodies.players import (
    Export,
    ExportedGame,
    Identity,
    Me,
    NewName,
    NewPlayer,
    Profile,
)
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Player
from cellrace_store.store import Store

BEST_GAMES = 5

api = Api()


@api("POST /api/players", status=201, body=NewPlayer)
async def create_player(call: Call) -> Identity:
    """Make a guest. A name is made up where none is given."""
    wanted = call.body(NewPlayer)
    name = made_up_name() if wanted.name is None else call.gateway.site.checked_text(wanted.name)
    await call.spend(addresses.PLAYERS)
    identity = await call.store.players.create(name, wanted.bot, device_label(call))
    if wanted.name is not None:
        await call.store.directory.note_name(identity.id)
    return identity


@api("GET /api/players/{player}")
async def get_profile(call: Call) -> Profile:
    """What anyone may know of a player."""
    return await _profile(call.store, call.path["player"])


@api("GET /api/me", token="required")
async def get_me(call: Call) -> Me:
    """The caller's profile, today's attempt, running games and best games."""
    player, games = call.person.id, call.store.games
    _, ended = await games.ended(player)
    wins = [game for game in ended if game.tally and game.tally.status == "won"]
    best = sorted(wins, key=lambda game: -game.tally.score if game.tally else 0)[:BEST_GAMES]
    oldest = call.store.clock.now() - call.store.lifetimes.game
    return Me(
        profile=await _profile(call.store, player),
        today=await call.gateway.viewers.attempt(call.store.clock.today(), player),
        running=[game for game in await games.running(player) if game.started_at > oldest],
        best=best,
        days=await games.days(player),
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
    """Remove the caller's name, tokens, results and rating."""
    await call.store.disown(call.person.id)
    await call.store.players.delete(call.person.id)
    await call.store.notices.post(call.person.id)


@api("GET /api/me/export", token="required")
async def export_me(call: Call) -> Export:
    """All that is stored about the caller, with each game's commands."""
    await call.spend(addresses.HEAVY_REQUESTS)
    me = await get_me(call)
    _, ended = await call.store.games.ended(call.person.id)
    return Export(me, [await _exported(call.store, game) for game in me.running + ended])


def streaks(days: dict[str, bool], today: str) -> tuple[int, int]:
    """The streak that still stands, and the longest. Today breaks none until it is lost."""
    lengths: dict[date, int] = {}
    for day in sorted(date.fromisoformat(day) for day, won in days.items() if won):
        lengths[day] = lengths.get(day - timedelta(1), 0) + 1
    last = date.fromisoformat(today) - timedelta(today not in days)
    return lengths.get(last, 0), max(lengths.values(), default=0)


async def _profile(store: Store, player: str) -> Profile:
    account = await store.players.account(player)
    if account is None or account.banned:
        raise RequestError("not_found", "there is no such player")
    skill = await store.ratings.skill(player)
    return Profile(
        Player(player, account.person.name),
        account.played,
        account.won,
        *streaks(await store.games.days(player), store.clock.today()),
        rating=skill.rating if skill.races else None,
        history=await store.ratings.history(player),
    )


async def _exported(store: Store, game: GameSummary) -> ExportedGame:
    record = await store.logs.record(game.room)
    if record is None:
        return ExportedGame(game, [], [])
    seat = record.seats[game.seat]
    return ExportedGame(game, seat.commands, [game.started_at + time for time in seat.times])
