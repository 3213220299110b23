"""A club's league: its members' ranked daily results, week by week. It tells no deal."""

from collections.abc import AsyncIterator
from functools import partial

from msgspec import structs
from starlette.responses import Response

from cellrace_gateway.api.calls import PAGE, Api, Call
from cellrace_gateway.api.clubs.access import own_club
from cellrace_gateway.api.spreadsheets import Cell, csv_response
from cellrace_gateway.gateway import Gateway
from cellrace_protocol.bodies.clubs import (
    ClubDay,
    ClubEntry,
    ClubOfDay,
    ClubsOfDay,
    ClubTable,
    PastWeek,
    PastWeeks,
)
from cellrace_protocol.bodies.daily import Entry
from cellrace_protocol.errors import RequestError
from cellrace_protocol.namesakes import label, told_apart
from cellrace_protocol.shapes import Player
from cellrace_store.clock import day_start
from cellrace_store.data.boards import Ranked
from cellrace_store.data.clubs import StoredClub
from cellrace_store.moderation import checked_day
from cellrace_store.schema.event_order import WINS, plain, ranked
from cellrace_store.store import Store
from cellrace_store.weeks import WEEK, Week

TABLE_SECONDS = 0.5
WEEKS_A_PAGE = 10
SHOWN_MATES = 5

api = Api()


@api("GET /api/clubs/{club}/table", token="optional", query=("week", *PAGE))
async def get_club_table(call: Call) -> ClubTable:
    """A week (`YYYY-Www`), by default this one: each day is a round.

    It is whole unless `offset` or `limit` is given. A page has the first `limit` of `idle`.
    """
    table = await _asked_table(call)
    you = next((entry for entry in table.entries if entry.player.id == call.player), None)
    if not any(name in call.query for name in PAGE):
        return structs.replace(table, you=you)
    offset, limit = call.page()
    entries = table.entries[offset : offset + limit]
    return structs.replace(table, entries=entries, idle=table.idle[:limit], you=you)


@api("GET /api/clubs/{club}/table.csv", token="optional", query=("week",), heavy=True)
async def get_club_table_csv(call: Call) -> Response:
    """The same table, for a spreadsheet."""
    table = await _asked_table(call)

    async def rows() -> AsyncIterator[list[Cell]]:
        yield ["rank", "name", "points", "wins", *table.dates]
        for entry in table.entries:
            days = (day.points if day else None for day in entry.days)
            yield [entry.rank, label(entry.player), entry.points, entry.wins, *days]

    return await csv_response(f"club-{table.week}", rows())


@api("GET /api/clubs/{club}/weeks", token="optional", query=PAGE)
async def list_past_weeks(call: Call) -> PastWeeks:
    """The weeks before this one, newest first and at most ten a page, with their winners."""
    club, (offset, limit) = (await own_club(call)).stored, call.page()
    this = Week.of(call.store.clock.now()).starts_at
    starts = range(this - WEEK, Week.of(club.created_at).starts_at - 1, -WEEK)
    weeks = []
    for start in starts[offset : offset + min(limit, WEEKS_A_PAGE)]:
        table = await _table(call.gateway, club, Week(start))
        winners = [entry.player for entry in table.entries if entry.rank == 1]
        weeks.append(PastWeek(table.week, table.dates[0], table.total, winners))
    return PastWeeks(len(starts), weeks)


@api("GET /api/daily/{day}/clubs", token="required")
async def list_clubs_of_day(call: Call) -> ClubsOfDay:
    """Where the caller stands on that day in each of their clubs, and the best of their mates."""
    day, player, found = checked_day(call.path["day"]), call.person.id, []
    for club in await call.gateway.clubs.of_player(player):
        roster = await call.gateway.clubs.roster(club, Week.of(day_start(day)))
        work = partial(_day, call.store, day, roster)
        results = await call.gateway.recent.get((day, *roster), TABLE_SECONDS, work)
        own = next((place for place, _, each in results if each.player == player), None)
        best = [(place, each) for place, _, each in results if each.player != player][:SHOWN_MATES]
        names = await _names(call.gateway, club, roster) if best else {}
        mates = [
            Entry(
                place,
                names[each.player],
                each.standing.tally,
                each.standing.room,
                each.standing.seat,
                each.standing.time,
            )
            for place, each in best
        ]
        found.append(ClubOfDay(club.id, club.name, len(results), own, mates))
    return ClubsOfDay(found)


async def _asked_table(call: Call) -> ClubTable:
    club, name = (await own_club(call)).stored, call.query.get("week")
    try:
        week = Week.named(name) if name else Week.of(call.store.clock.now())
    except ValueError:
        raise RequestError("bad_message", "`week` is an ISO week, written YYYY-Www") from None
    return await _table(call.gateway, club, week)


async def _table(gateway: Gateway, club: StoredClub, week: Week) -> ClubTable:
    """All who look at once share one answer, but never one from before a change of members."""
    roster = await gateway.clubs.roster(club, week)
    work = partial(_work_out, gateway, club, roster, week)
    return await gateway.recent.get((club.id, week, *roster), TABLE_SECONDS, work)


async def _names(gateway: Gateway, club: StoredClub, roster: list[str]) -> dict[str, Player]:
    """The names of a week's roster, told apart from each other and from today's members."""
    return told_apart(await gateway.store.players.named([*roster, *club.members]))


async def _work_out(gateway: Gateway, club: StoredClub, roster: list[str], week: Week) -> ClubTable:
    store, names = gateway.store, await _names(gateway, club, roster)
    days: dict[str, list[ClubDay | None]] = {p: [None] * 7 for p in roster if not names[p].deleted}
    for index, day in enumerate(week.days):
        for place, points, each in await _day(store, day, list(days)):
            result = each.standing
            days[each.player][index] = ClubDay(
                place, plain(points), result.tally, result.room, result.seat
            )
    played = {player: [day for day in own if day] for player, own in days.items() if any(own)}
    totals = {player: sum((day.points for day in own), 0.0) for player, own in played.items()}
    wins = {player: sum(day.tally.status == "won" for day in own) for player, own in played.items()}
    keys = {player: -int(2 * total) * WINS - wins[player] for player, total in totals.items()}
    entries = [
        ClubEntry(rank, names[player], plain(totals[player]), wins[player], days[player])
        for player, (rank, _) in ranked(keys).items()
    ]
    idle = [names[player] for player, own in days.items() if not any(own)]
    dates, today = week.days, store.clock.today()
    todays = [own[dates.index(today)] for own in days.values()] if today in dates else []
    return ClubTable(
        week.name,
        len(entries),
        entries,
        idle,
        dates,
        today,
        frozen=store.clock.now() >= week.frozen_at,
        idle_total=len(idle),
        played_today=sum(day is not None for day in todays),
    )


async def _day(store: Store, day: str, players: list[str]) -> list[tuple[int, float, Ranked]]:
    """These players' results in the leaderboard's order, as a round of their own."""
    results = await store.days.ranks(day, players) if day <= store.clock.today() else []
    shares = ranked({index: each.rank for index, each in enumerate(results)})
    return [(*share, results[index]) for index, share in shares.items()]
