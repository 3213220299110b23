"""Turns results into leaderboards, streaks and ratings. Handling one twice changes nothing."""

from contextlib import suppress

from msgspec.structs import replace
from openskill.models import PlackettLuce

from cellrace_daily import suspects
from cellrace_daily.metrics import RESULTS
from cellrace_engine import Refusal, replay
from cellrace_protocol.from_engine import tally_of
from cellrace_store.data.ratings import Skill
from cellrace_store.errors import ArchiveUnavailable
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
    # Results of format 1 have no `progress`, and a later version may measure it otherwise.
    replayed = tally_of(game, result.tally.hints)
    if (
        replace(replayed, progress=result.tally.progress) != result.tally
        or game.status == "playing"
    ):
        raise UnusableResult(f"the result in {result.room} replays to {replayed}")

    if await store.days.rank(replace(result, tally=replayed)):
        RESULTS.labels("ranked").inc()
        await store.players.keep(result.player)
        # A result this late may have to go unexamined: the results behind it must not wait.
        with suppress(ArchiveUnavailable):
            await suspects.examine(store, result, deal)
    await mind_standing(store, result.player)


async def _rate(store: Store, result: Raced) -> None:
    """A race counts for the others even if one of its players has been deleted or banned since."""
    players = list(result.places)

    def rate(skills: list[Skill]) -> list[Skill]:
        teams = [[_MODEL.rating(skill.mu, skill.sigma)] for skill in skills]
        rated = _MODEL.rate(teams, ranks=[float(place) for place in result.places.values()])
        return [
            Skill(team[0].mu, team[0].sigma, skill.races + 1)
            for team, skill in zip(rated, skills, strict=True)
        ]

    await store.pairs.count(players, result.room, result.at)
    await store.ratings.apply(result.room, result.at, players, rate)
    for player in players:
        await store.players.keep(player)
        await mind_standing(store, player)
    RESULTS.labels("rated").inc()


async def mind_standing(store: Store, player: str) -> None:
    """Call this after a write, which may have come later than the player's deletion or ban."""
    account = await store.players.account(player)
    if account is None:
        await store.erase_in_redis(player)
    elif account.banned:
        await store.apply_ban(player)
