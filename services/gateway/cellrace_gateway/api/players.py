"""Players: identities, profiles, their games and the ladder."""

from datetime import date, timedelta

from cellrace_gateway import addresses
from cellrace_gateway.api.calls import PAGE, Api, Call
from cellrace_gateway.names import made_up_name
from cellrace_protocol import bodies
from cellrace_protocol.errors import RequestError
from cellrace_protocol.limits import checked_name
from cellrace_protocol.shapes import Player
from cellrace_store.clock import DAY
from cellrace_store.players import TRANSFER_MS
from cellrace_store.store import Store

BEST_GAMES = 5

api = Api()


@api("POST /api/players", status=201, body=bodies.NewPlayer)
async def create_player(call: Call) -> bodies.Identity:
    """Make a guest. A name is made up where none is given."""
    wanted = call.body(bodies.NewPlayer)
    name = made_up_name() if wanted.name is None else _checked(wanted.name)
    await call.spend(addresses.PLAYERS)
    return await call.store.players.create(name, wanted.bot)


@api("GET /api/players/{player}")
async def get_profile(call: Call) -> bodies.Profile:
    """What anyone may know of a player."""
    return await _profile(call.store, call.path["player"])


@api("GET /api/me", token="required")
async def get_me(call: Call) -> bodies.Me:
    """The caller's profile, today's attempt, running games and best games."""
    player, players = call.person.id, call.store.players
    _, games = await players.ended_games(player)
    wins = [game for game in games if game.tally and game.tally.status == "won"]
    best = sorted(wins, key=lambda game: -game.tally.score if game.tally else 0)[:BEST_GAMES]
    oldest = call.store.clock.now() - call.store.lifetimes.game
    return bodies.Me(
        profile=await _profile(call.store, player),
        today=await call.gateway.viewers.attempt(call.store.clock.today(), player),
        running=[game for game in await players.running_games(player) if game.started_at > oldest],
        best=best,
        days=await players.days(player),
    )


@api("PATCH /api/me", token="required", body=bodies.NewName)
async def rename_me(call: Call) -> Player:
    """Change the caller's name."""
    name = _checked(call.body(bodies.NewName).name)
    await call.store.players.rename(call.person.id, name)
    return Player(call.person.id, name)


@api("DELETE /api/me", token="required", status=204)
async def delete_me(call: Call) -> None:
    """Remove the caller's name, tokens, results and rating."""
    await call.store.disown(call.person.id)
    await call.store.players.delete(call.person.id)


@api("GET /api/me/games", token="required", query=PAGE)
async def list_my_games(call: Call) -> bodies.Games:
    """The caller's ended games, newest first."""
    return bodies.Games(*await call.store.players.ended_games(call.person.id, *call.page()))


@api("GET /api/me/export", token="required")
async def export_me(call: Call) -> bodies.Export:
    """All that is stored about the caller, with each game's commands."""
    await call.spend(addresses.HEAVY_REQUESTS)
    me = await get_me(call)
    _, ended = await call.store.players.ended_games(call.person.id)
    return bodies.Export(me, [await _exported(call.store, game) for game in me.running + ended])


@api("POST /api/me/transfer", token="required", status=201)
async def offer_transfer(call: Call) -> bodies.Transfer:
    """A code that carries the caller's identity to another device, once."""
    await call.spend(addresses.PLAYERS)
    code = await call.store.players.offer_transfer(call.person.id)
    return bodies.Transfer(code, call.store.clock.now() + TRANSFER_MS)


@api("POST /api/transfers", status=201, body=bodies.TransferCode)
async def take_transfer(call: Call) -> bodies.Identity:
    """Trade a transfer code for one more token of its player."""
    code = call.body(bodies.TransferCode).code
    await call.spend(addresses.PLAYERS)
    identity = await call.store.players.take_transfer(code)
    if identity is None:
        raise RequestError("not_found", "the code is wrong, used or more than ten minutes old")
    return identity


@api("GET /api/ladder", token="optional", query=PAGE)
async def get_ladder(call: Call) -> bodies.Ladder:
    """Players by their rating from quick matches."""
    total, page = await call.store.ratings.page(*call.page())
    own = await call.store.ratings.ranks([call.caller.id] if call.caller else [])
    names = await call.store.players.named(placed.player for placed in page + own)
    rungs = [
        bodies.Rung(placed.rank, names[placed.player], placed.skill.rating, placed.skill.races)
        for placed in page + own
    ]
    return bodies.Ladder(total, rungs[: len(page)], rungs[-1] if own else None)


@api("GET /api/retention")
async def get_retention(call: Call) -> bodies.Retention:
    """How long this server keeps what is not ranked."""
    return bodies.Retention(call.store.lifetimes.game / DAY, call.store.lifetimes.idle / DAY)


def streaks(days: dict[str, bool], today: str) -> tuple[int, int]:
    """The streak that still stands, and the longest. Today breaks none until it is lost."""
    lengths: dict[date, int] = {}
    for day in sorted(date.fromisoformat(day) for day, won in days.items() if won):
        lengths[day] = lengths.get(day - timedelta(1), 0) + 1
    last = date.fromisoformat(today) - timedelta(today not in days)
    return lengths.get(last, 0), max(lengths.values(), default=0)


def _checked(name: str) -> str:
    try:
        return checked_name(name)
    except ValueError as error:
        raise RequestError("bad_message", str(error)) from None


async def _profile(store: Store, player: str) -> bodies.Profile:
    account = await store.players.account(player)
    if account is None or account.banned:
        raise RequestError("not_found", "there is no such player")
    skill = await store.ratings.skill(player)
    return bodies.Profile(
        Player(player, account.person.name),
        account.played,
        account.won,
        *streaks(await store.players.days(player), store.clock.today()),
        rating=skill.rating if skill.races else None,
        history=await store.ratings.history(player),
    )


async def _exported(store: Store, game: bodies.GameSummary) -> bodies.ExportedGame:
    record = await store.record(game.room)
    if record is None:
        return bodies.ExportedGame(game, [], [])
    seat = record.seats[game.seat]
    return bodies.ExportedGame(game, seat.commands, [game.started_at + time for time in seat.times])
