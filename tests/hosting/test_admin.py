import pytest

from cellrace_client import Client, RequestError
from tests.hosting.tools import output_of, refusal_of
from tests.support.games import own_entry, until, win


async def win_today(client):
    """Win the daily, wait until it is ranked, and return the day."""
    room = await client.create(deal="daily")
    await win(room)
    await until(client, "/api/me", lambda me: me["days"])
    assert await own_entry(client, room.state.day)
    return room.state.day


async def test_a_player_named_by_their_link_is_renamed(server):
    async with Client(server.url, name="Rude") as client:
        link = f"{server.url}/player/{client.player.id}"
        assert "'Rude'" in output_of("admin", "rename", link, "Вежливый", "--data", server.data)
        assert (await client.http("GET", "/api/me"))["profile"]["player"]["name"] == "Вежливый"
    assert "no player" in refusal_of("admin", "rename", "nobody", "Name", data=server.data)


async def test_a_struck_result_leaves_the_board_and_the_streak_and_gives_no_new_attempt(server):
    async with Client(server.url) as client:
        day, player = await win_today(client), client.player.id
        assert "no attempt" in refusal_of("admin", "strike", player, "2001-01-01", data=server.data)
        output_of("admin", "strike", player, day, data=server.data)
        assert await own_entry(client, day) is None
        assert (await client.http("GET", "/api/me"))["profile"]["streak"] == 0
        assert not (await client.create(deal="daily")).seat.ranked


async def test_a_banned_player_is_refused_until_unbanned_and_stays_off_the_board(server):
    async with Client(server.url) as client:
        day = await win_today(client)
    output_of("admin", "ban", client.player.id, data=server.data)
    with pytest.raises(RequestError, match="banned"):
        async with Client(server.url, token=client.token):
            pass
    output_of("admin", "unban", client.player.id, data=server.data)
    async with Client(server.url, token=client.token) as client:
        assert await own_entry(client, day) is None
