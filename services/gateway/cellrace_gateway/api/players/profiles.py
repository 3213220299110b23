"""What anyone may know of a player."""

from datetime import date, timedelta

from msgspec.structs import replace

from cellrace_gateway.access.visibility import Viewer
from cellrace_gateway.api.calls import Api, Call
from cellrace_gateway.api.events.results import results_of
from cellrace_gateway.gateway import Gateway
from cellrace_protocol.bodies.games import GameSummary, HeadToHead
from cellrace_protocol.bodies.players import Doings, Profile
from cellrace_protocol.errors import RequestError
from cellrace_protocol.shapes import Player
from cellrace_store.data.event_lists import EventLists
from cellrace_store.data.players import Account
from cellrace_store.data.summaries import counts
from cellrace_store.store import Store

RECENT_GAMES = 10
GAMES_LOOKED_AT = 50
RECENT_EVENTS = 10
EVENTS_LOOKED_AT = 30

api = Api()


@api("GET /api/players/{player}")
async def get_profile(call: Call) -> Profile:
    """A player's name, totals, streaks and rating."""
    return (await profile(call.store, await _public_account(call)))[0]


@api("GET /api/players/{player}/against", token="required")
async def get_record_against(call: Call) -> HeadToHead:
    """The caller's record against a player: races, dailies and event rounds."""
    rival = (await _public_account(call)).person.id
    if rival == call.person.id:
        return HeadToHead(0, 0, 0)
    return await call.store.records.against(call.person.id, rival)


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
        await call.store.records.against(rival, player) if rival else None,
        await results_of(call.gateway, player, viewer.player, RECENT_EVENTS),
    )


async def profile(
    store: Store, account: Account, with_history: bool = True
) -> tuple[Profile, dict[str, bool]]:
    """The profile, and whether each day with a ranked result was won.

    Only `with_history` does it ask the archive, and have totals, streaks and rating changes.
    """
    player = account.person.id
    skill = await store.ratings.skill(player)
    rating = skill.rating if skill.races else None
    found = Profile(Player(player, account.person.name), 0, 0, 0, 0, rating, [])
    found.provisional = bool(skill.races) and skill.provisional
    if not with_history:
        return found, {}
    totals, days = await store.games.totals(player), await store.days.of_player(player)
    found.played, found.won = totals.played, totals.won
    found.won_outright = totals.won - totals.beaten
    found.streak, found.best_streak = streaks(days, store.clock.today())
    found.history = await store.ratings.history(player)
    return found, days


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
    """The deals of the player's unfinished events and duels, which other games could give away."""
    deals = {duel.deal for duel in (await gateway.store.duels.holdings(player)).duels}
    events = await EventLists(gateway.store.connection).of_player(player, EVENTS_LOOKED_AT)
    for event in await gateway.store.logs.unarchived(events):
        copy = await gateway.events.find(event, may_be_stale=True)
        if copy and not copy.state.has_ended:
            deals.update(copy.state.terms.deals)
    return deals


def _is_public(game: GameSummary) -> bool:
    """An event shows its own games, to those whom it lets. A daily attempt is the daily's."""
    return counts(game) and not game.struck and (game.event is None or game.ranked)


def _unspoiled(game: GameSummary, viewer: Viewer) -> GameSummary:
    if viewer.secret_day(game.day, game.deal):
        game = replace(game, deal=None, difficulty=None)
    return replace(game, event=None)
