"""What anyone may know of a player."""

from datetime import date, timedelta

from msgspec.structs import replace

from cellrace_gateway.access.visibility import Viewer
from cellrace_gateway.api.calls import Api, Call
from cellrace_gateway.api.events.routes import results_of
from cellrace_gateway.gateway import Gateway
from cellrace_protocol.bodies.games import GameSummary
from cellrace_protocol.bodies.players import Doings, Profile
from cellrace_protocol.bodies.ratings import RatingChange
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Player
from cellrace_store.data.event_lists import EventLists
from cellrace_store.data.players import Account
from cellrace_store.store import Store

RECENT_GAMES = 10
GAMES_LOOKED_AT = 50
RECENT_EVENTS = 10
EVENTS_LOOKED_AT = 30

api = Api()


@api("GET /api/players/{player}")
async def get_profile(call: Call) -> Profile:
    """A player's name, totals, streaks and rating."""
    store, account = call.store, await _public_account(call)
    player = account.person.id
    return await profile(
        store, account, await store.days.of_player(player), await store.ratings.history(player)
    )


@api("GET /api/players/{player}/recent", token="optional")
async def get_doings(call: Call) -> Doings:
    """A player's latest games and events, and the caller's record against them."""
    player, games = (await _public_account(call)).person.id, call.store.games
    viewer = await call.viewer()
    _, ended = await games.ended(player, 0, GAMES_LOOKED_AT)
    in_play = await _deals_in_play(call.gateway, player)
    public = [game for game in ended if _is_public(game) and game.deal not in in_play]
    rival = viewer.player if viewer.player != player else None
    return Doings(
        await games.with_names([_unspoiled(game, viewer) for game in public[:RECENT_GAMES]]),
        await games.against(rival, player) if rival else None,
        await results_of(call.gateway, player, viewer.player, RECENT_EVENTS),
    )


async def profile(
    store: Store, account: Account, days: dict[str, bool], history: list[RatingChange]
) -> Profile:
    skill = await store.ratings.skill(account.person.id)
    return Profile(
        Player(account.person.id, account.person.name),
        account.played,
        account.won,
        *streaks(days, store.clock.today()),
        rating=skill.rating if skill.races else None,
        history=history,
        provisional=bool(skill.races) and skill.provisional,
    )


def streaks(days: dict[str, bool], today: str) -> tuple[int, int]:
    """The streak that still stands, and the longest. Today breaks none until it is lost."""
    lengths: dict[date, int] = {}
    for day in sorted(date.fromisoformat(day) for day, won in days.items() if won):
        lengths[day] = lengths.get(day - timedelta(1), 0) + 1
    last = date.fromisoformat(today) - timedelta(today not in days)
    return lengths.get(last, 0), max(lengths.values(), default=0)


async def _public_account(call: Call) -> Account:
    account = await call.store.players.account(call.path["player"])
    if account is None or account.banned:
        raise RequestError("not_found", "there is no such player")
    return account


async def _deals_in_play(gateway: Gateway, player: str) -> set[int]:
    """The deals of the player's unfinished events, which a game of their own would give away."""
    deals: set[int] = set()
    for event in await EventLists(gateway.store.connection).of_player(player, EVENTS_LOOKED_AT):
        copy = await gateway.events.find(event, may_be_stale=True)
        if copy and not copy.state.has_ended:
            deals.update(copy.state.terms.deals)
    return deals


def _is_public(game: GameSummary) -> bool:
    """An event shows its own games, to those whom it lets. A daily attempt is the daily's."""
    return not game.practice and (game.event is None or game.ranked)


def _unspoiled(game: GameSummary, viewer: Viewer) -> GameSummary:
    if viewer.secret_day(game.day, game.deal):
        game = replace(game, deal=None, difficulty=None)
    return replace(game, event=None)
