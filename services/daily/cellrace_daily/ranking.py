"""Turns results into leaderboards, streaks and ratings. Handling one twice changes nothing."""

from openskill.models import PlackettLuce

from cellrace_daily.metrics import RESULTS
from cellrace_engine import Refusal, replay
from cellrace_protocol.shapes import Tally
from cellrace_store.data.ratings import Skill
from cellrace_store.schema.results import Attempted, Raced, Result, UnusableResult
from cellrace_store.store import Store

_MODEL = PlackettLuce()


async def handle(store: Store, result: Result) -> None:
    if isinstance(result, Attempted):
        await _rank(store, result)
    else:
        await _rate(store, result)


async def _rank(store: Store, result: Attempted) -> None:
    deal = await store.deals.of_day(result.day)
    if deal is None:
        raise UnusableResult(f"the day of the result in {result.room} has no deal")
    try:
        game = replay(deal, "freecell", result.commands)
    except Refusal as refusal:
        raise UnusableResult(f"the result in {result.room} does not replay: {refusal}") from None
    replayed = Tally(game.status, game.home, game.moves, game.undos, result.tally.hints, game.score)
    if replayed != result.tally or game.status == "playing":
        raise UnusableResult(f"the result in {result.room} replays to {replayed}")

    if not await _is_in_good_standing(store, result.player):
        await store.days.strike(result.day, result.player)
    elif await store.days.rank(result):
        await store.games.set_day(result.player, result.day, game.status == "won")
        await store.players.keep(result.player)
        RESULTS.labels("ranked").inc()


async def _rate(store: Store, result: Raced) -> None:
    players = list(result.places)
    if not all([await _is_in_good_standing(store, player) for player in players]):
        return

    def rate(skills: list[Skill]) -> list[Skill]:
        teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
        rated = _MODEL.rate(teams, ranks=[float(place) for place in result.places.values()])
        return [
            Skill(team[0].mu, team[0].sigma, skill.races + 1)
            for team, skill in zip(rated, skills, strict=True)
        ]

    await store.ratings.apply(result.room, result.at, players, rate)
    for player in players:
        await store.players.keep(player)
    RESULTS.labels("rated").inc()


async def _is_in_good_standing(store: Store, player: str) -> bool:
    account = await store.players.account(player)
    return account is not None and not account.banned
