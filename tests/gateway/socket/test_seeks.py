"""Who is seen to wait for a quick match, and how one of them is accepted or challenged."""

import asyncio

import pytest


async def next_seeks(socket, count, path="/api/seeks"):
    while len(seeks := (await socket.next("tracked", path=path))["body"]["seeks"]) != count:
        pass
    return seeks


async def withdraw(*sockets):
    for socket in sockets:
        await socket.ask("unmatch")


async def test_a_seek_is_pushed_once_for_two_tabs_and_goes_with_its_last_tab(connect, http):
    watcher, first = await connect(), await connect()
    second = await connect(token=first.token)
    assert (await watcher.ask("track", path="/api/seeks"))["body"] == {"seeks": []}
    for tab in (first, second):
        await tab.ask("match")
    (seek,) = await next_seeks(watcher, 1)
    assert seek.keys() == {"player", "rating", "deal", "since"}
    assert (seek["player"]["id"], seek["rating"], seek["deal"]) == (first.id, 1500, None)
    await withdraw(first)
    assert len((await http("GET /api/seeks")).json()["seeks"]) == 1
    await second.socket.close()
    await next_seeks(watcher, 0)


async def test_a_seek_for_todays_deal_is_accepted_by_naming_its_player(connect, http):
    seeker, accepter = await connect(), await connect()
    await seeker.ask("match", deal="daily")
    (seek,) = (await http("GET /api/seeks")).json()["seeks"]
    await accepter.ask("match", deal=seek["deal"], rival=seek["player"]["id"])
    lobby, same = await asyncio.gather(seeker.next("room"), accepter.next("room"))
    assert (lobby["room"], lobby["rated"]) == (same["room"], True)
    assert lobby["day"] is not None
    assert (await http("GET /api/seeks")).json() == {"seeks": []}


async def test_only_the_challenged_player_sees_a_challenge_and_can_take_it(connect, http):
    challenger, rival, stranger = await connect(), await connect(), await connect()
    assert not (await challenger.ask("match", rival=rival.id)).get("seen")
    assert (await http("GET /api/seeks")).json() == {"seeks": []}
    assert (await http("GET /api/me/challenges", stranger)).json() == {"seeks": []}
    await stranger.ask("match", rival=challenger.id)

    (seek,) = (await rival.ask("track", path="/api/me/challenges"))["body"]["seeks"]
    assert seek["player"]["id"] == challenger.id
    await challenger.next("waiting", seen=True)
    await rival.ask("match", rival=challenger.id)
    lobby = await challenger.next("room")
    assert [seat["player"]["id"] for seat in lobby["seats"]] == [challenger.id, rival.id]
    await next_seeks(rival, 0, "/api/me/challenges")
    await withdraw(stranger)


@pytest.mark.parametrize("rival", ["", "nobody", "a" * 12, "{0}" * 99])
async def test_a_rival_must_be_another_player(connect, rival):
    socket = await connect()
    assert (await socket.ask("match", rival=rival))["code"] == "not_found"
    assert (await socket.ask("match", rival=socket.id))["code"] == "bad_message"
