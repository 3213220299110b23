import pytest

from cellrace_client import Client, RequestError
from cellrace_protocol.shapes import Tally
from cellrace_store.clock import DAY
from cellrace_store.history import logs
from tests.archive.past import Past
from tests.hosting.tools import output_of, refusal_of
from tests.support.games import own_entry, until, win
from tests.support.sockets import call


async def win_today(client):
    """Win the daily, wait until it is ranked, and return the day."""
    room = await client.create(deal="daily")
    await win(room)
    await until(client, "/api/me", lambda me: me["days"])
    assert await own_entry(client, room.state.day)
    return room.state.day


async def test_a_player_named_by_their_link_is_renamed_and_cannot_change_it_until_unlocked(server):
    async with Client(server.url, name="Rude") as client:
        link = f"{server.url}/player/{client.player.id}"
        assert "'Rude'" in output_of("admin", "rename", link, "Вежливый", "--data", server.data)
        with pytest.raises(RequestError, match="locked"):
            await client.http("PATCH", "/api/me", {"name": "Rude"})
        me = await client.http("GET", "/api/me")
        assert (me["profile"]["player"]["name"], me["name_locked"]) == ("Вежливый", True)
        output_of("admin", "unlock", link, data=server.data)
        assert (await client.http("PATCH", "/api/me", {"name": "Ann"}))["name"] == "Ann"
        assert "24 characters" in refusal_of("admin", "rename", link, "x" * 25, data=server.data)
    assert "no player" in refusal_of("admin", "rename", "nobody", "Name", data=server.data)


async def test_a_struck_result_gives_no_new_attempt_and_can_be_put_back(server):
    async with Client(server.url) as client:
        day, player = await win_today(client), client.player.id
        assert "no attempt" in refusal_of("admin", "strike", player, "2001-01-01", data=server.data)
        assert "YYYY-MM-DD" in refusal_of("admin", "strike", player, "today", data=server.data)
        assert "not struck" in refusal_of("admin", "unstrike", player, day, data=server.data)
        output_of("admin", "strike", player, day, data=server.data)
        assert await own_entry(client, day) is None
        assert (await client.http("GET", "/api/me"))["profile"]["streak"] == 0
        assert not (await client.create(deal="daily")).seat.ranked
        output_of("admin", "unstrike", player, day, data=server.data)
        assert await own_entry(client, day)
        assert (await client.http("GET", "/api/me"))["profile"]["streak"] == 1


async def test_a_banned_player_is_refused_and_off_the_board_until_unbanned(server):
    async with Client(server.url) as client:
        day = await win_today(client)
    output_of("admin", "ban", client.player.id, data=server.data)
    with pytest.raises(RequestError, match="banned"):
        async with Client(server.url, token=client.token):
            pass
    refused = (await call(server.url, "GET", "/api/me", client.token)).json()
    assert (refused["code"], refused["reason"]) == ("unauthorized", "banned")
    board = await call(server.url, "GET", f"/api/daily/{day}/leaderboard?limit=200")
    assert client.player.id not in board.text
    output_of("admin", "unban", client.player.id, data=server.data)
    async with Client(server.url, token=client.token) as client:
        assert await own_entry(client, day)


async def test_the_host_names_a_moderator_and_takes_that_back(server):
    async with Client(server.url) as client:
        output_of("admin", "grant", client.player.id, data=server.data)
        last = (await client.http("GET", "/api/moderation/actions"))["actions"][0]
        assert (last["action"], last["by"]) == ("grant", None)
        output_of("admin", "revoke", client.player.id, data=server.data)
        with pytest.raises(RequestError, match="only a moderator"):
            await client.http("GET", "/api/moderation/actions")


async def test_stats_count_a_player_once_a_day_as_new_or_returning(store, redis_url):
    store.clock.offset = -DAY
    ann, _ = [await store.players.create(name) for name in ("Ann", "Ben")]
    bot = await store.players.create("Bot", bot=True)
    await store.players.authenticate(ann.token)
    store.clock.offset = 0
    await store.players.create("Cat")
    for player in (ann, ann, bot):
        await store.players.authenticate(player.token)
    past = Past(store)
    await past.game(ann.id)
    await past.game(ann.id, tally=Tally("resigned", 0, 0, 0, 0, 0))
    for _ in range(2):
        await logs.commit(store, await store.logs.get_many(past.rooms))
    lines = output_of("admin", "stats", "--days", 3, redis=redis_url).splitlines()
    assert [line.split()[1:] for line in lines] == [
        ["active", "new", "returning", "games"],
        ["0", "0", "0", "0"],
        ["2", "2", "0", "0"],
        ["2", "1", "1", "1"],
    ]
    assert lines[-1].startswith(store.clock.today())
