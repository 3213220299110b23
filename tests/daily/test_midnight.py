"""Days begin, end and close, by an injected clock."""

import pytest

from cellrace_client import Client, RequestError
from cellrace_store.clock import DAY, day_close, day_end, day_of, day_start
from tests.support.games import ranked, until, win
from tests.support.lines import winning_line
from tests.support.services import eventually, services

FIRST, SECOND = "2031-02-28", "2031-03-01"


async def test_a_day_ends_at_midnight_and_closes_an_hour_later(redis_url):
    async with (
        services(redis_url, start_at=day_end(FIRST) - 600_000) as site,
        Client(site.url) as late,
        Client(site.url) as idle,
        Client(site.url, anonymous=True) as visitor,
    ):
        finished, abandoned = [await each.create(deal="daily") for each in (late, idle)]
        deal = finished.state.deal
        for move in winning_line(deal)[:10]:
            tally = await abandoned.play(move)

        site.set_time(day_end(FIRST) + 1000)
        today = await visitor.http("GET", "/api/daily")
        assert today == {"day": SECOND, "ends_at": day_end(SECOND), "players": 0}
        await win(finished)
        second = await late.create(deal="daily")
        assert (second.state.day, second.seat.ranked) == (SECOND, True)
        assert second.state.deal != deal
        await win(second)
        assert (await visitor.watch(finished.id)).state.hidden == "daily"
        with pytest.raises(RequestError, match="daily_deal"):
            await idle.create(deal=deal)

        site.set_time(day_close(FIRST))
        await abandoned.ended()
        entries = await ranked(visitor, FIRST, 2)
        assert [entry["tally"]["status"] for entry in entries] == ["won", "resigned"]
        assert entries[1]["tally"]["score"] == tally.score
        assert (await visitor.watch(finished.id)).state.deal == deal
        (day,) = (await visitor.http("GET", "/api/days?month=2031-02"))["days"]
        assert day == {"day": FIRST, "closed": True, "players": 2, "deal": deal}
        assert (await idle.create(deal=deal)).seat.ranked is False

        await until(late, "/api/me", lambda me: me["profile"]["streak"] == 2)

        async def is_proved_ahead():
            return await site.store.deals.of_day(day_of(day_start(SECOND) + 3 * DAY))

        assert winning_line(await eventually(is_proved_ahead))
        assert len((await visitor.http("GET", "/api/days"))["days"]) == 1
