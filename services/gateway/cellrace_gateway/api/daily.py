"""The daily game: today, the calendar, leaderboards, and who is playing."""

import calendar
import re
from datetime import date
from functools import partial

from cellrace_gateway.api.calls import PAGE, Api, Call
from cellrace_gateway.api.snapshots import rooms_that_answer
from cellrace_gateway.gateway import Gateway
from cellrace_protocol.bodies.daily import Daily, Day, Days, Entry, Leaderboard, Runner, Runners
from cellrace_protocol.errors import RequestError
from cellrace_store.clock import day_close, day_end
from cellrace_store.store import Store

RUNNERS = 12
RUNNERS_SECONDS = 0.5

api = Api()


@api("GET /api/daily")
async def get_daily(call: Call) -> Daily:
    """Today, when it ends, and how many players have begun it. Never the deal."""
    today = call.store.clock.today()
    return Daily(today, day_end(today), *await call.store.days.begun([today]))


@api("GET /api/days", token="optional", query=("month",))
async def list_days(call: Call) -> Days:
    """The days of a month (`YYYY-MM`) that had a deal, up to today."""
    viewer = await call.viewer()
    first = _date(f"{call.query.get('month') or viewer.today[:7]}-01", "a month is written YYYY-MM")
    length = calendar.monthrange(first.year, first.month)[1]
    month = (first.replace(day=number + 1).isoformat() for number in range(length))
    days = [day for day in month if day <= viewer.today]
    deals, begun = await call.store.deals.of_days(days), await call.store.days.begun(days)
    now = call.store.clock.now()
    return Days(
        [
            Day(day, now >= day_close(day), players, None if day in viewer.secrets else deal)
            for day, deal, players in zip(days, deals, begun, strict=True)
            if deal is not None
        ]
    )


@api("GET /api/daily/{day}/leaderboard", token="optional", query=PAGE)
async def get_leaderboard(call: Call) -> Leaderboard:
    """A page of a day's results, best first."""
    store, day, page = call.store, _day(call), call.page()
    work = partial(_entries, store, day, *page, [])
    board = await call.gateway.recent.for_trackers(("board", day, page), work)
    if call.player is None:
        return board
    you = (await _entries(store, day, 0, 0, [call.player])).you
    struck = you is None and await store.days.is_struck(day, call.player)
    return Leaderboard(day, board.total, board.entries, you, struck) if you or struck else board


async def _entries(
    store: Store, day: str, offset: int, limit: int, caller: list[str]
) -> Leaderboard:
    total, page, own = await store.days.look(day, offset, limit, caller)
    names = await store.players.named(ranked.player for ranked in page + own)
    entries = [
        Entry(
            each.rank,
            names[each.player],
            each.standing.tally,
            each.standing.room,
            each.standing.seat,
            each.standing.time,
        )
        for each in page + own
    ]
    return Leaderboard(day, total, entries[: len(page)], entries[-1] if own else None, False)


@api("GET /api/daily/{day}/live")
async def list_runners(call: Call) -> Runners:
    """How many attempts are being played now, and some of them, the furthest first."""
    gateway, day = call.gateway, _day(call)
    return await gateway.recent.get(("live", day), RUNNERS_SECONDS, lambda: _runners(gateway, day))


async def _runners(gateway: Gateway, day: str) -> Runners:
    total, attempts = await gateway.store.days.running(day, RUNNERS)
    rooms = await rooms_that_answer(gateway, (room for room, _ in attempts))
    runners = []
    for room, player in attempts:
        if room in rooms and (index := rooms[room].seat_of(player)) is not None:
            seat = rooms[room].seats[index]
            if seat.tally and seat.tally.status == "playing":
                runners.append(Runner(seat.player, seat.tally, room))
    return Runners(day, total, sorted(runners, key=_advance, reverse=True))


def _advance(runner: Runner) -> tuple[int, int]:
    return runner.tally.progress or 0, runner.tally.home


def _day(call: Call) -> str:
    return _date(call.path["day"], "a day is written YYYY-MM-DD").isoformat()


def _date(text: str, form: str) -> date:
    try:
        if re.fullmatch("[0-9]{4}-[0-9]{2}-[0-9]{2}", text):
            return date.fromisoformat(text)
    except ValueError as error:
        form = f"{form}: {error}"
    raise RequestError("bad_message", form)
