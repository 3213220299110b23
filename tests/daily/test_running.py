"""The lists of running games and attempts."""

from cellrace_client import Client
from tests.support.games import until
from tests.support.lines import winning_line
from tests.support.services import services


async def test_running_games_show_their_progress_and_outlast_a_silent_worker(redis_url):
    async with services(redis_url) as site, Client(site.url) as ann, Client(site.url) as bob:
        live = f"/api/daily/{site.clock.today()}/live"
        ahead, behind = [await each.create(deal="daily") for each in (ann, bob)]
        for command in winning_line(ahead.state.deal)[:-1]:
            tally = await ahead.play(command)
        for deal in range(1, 53):
            await (await ann.create(deal=deal)).leave()
        await until(ann, "/api/me/running", lambda found: found["total"] == 53)
        (last,) = (await ann.http("GET", "/api/me/running?offset=52"))["games"]
        assert (last["deal"], last["tally"]["progress"]) == (ahead.state.deal, tally.progress)
        runners = (await ann.http("GET", live))["runners"]
        assert [each["room"] for each in runners] == [ahead.id, behind.id]

        site.workers[0].cancel()
        await until(ann, live, lambda found: (found["total"], found["runners"]) == (2, []))
        (last,) = (await ann.http("GET", "/api/me/running?offset=52"))["games"]
        assert (last["game"]["room"], last["tally"]) == (ahead.id, None)
