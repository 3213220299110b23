"""Reports, the queue, and what moderators and nobody else can do."""

from contextlib import suppress

import pytest

from cellrace_daily.suspects import suspicions
from cellrace_engine import Game
from cellrace_gateway.api.operations import OPERATIONS
from cellrace_protocol.bodies.moderation import QuestionedGame
from cellrace_solver import solve
from cellrace_store import keys
from cellrace_store.data import cases
from tests.support.services import eventually


@pytest.fixture
async def moderator(connect, site):
    socket = await connect(player={"name": "Mod"})
    site.redis.hset(keys.player(socket.id).account, "moderator", 1)
    return socket


@pytest.fixture
def cases_of(http, moderator):
    async def cases_of(player):
        queue = (await http("GET /api/moderation/cases?limit=200", moderator)).json()
        return [case for case in queue["cases"] if case["player"]["id"] == player.id]

    return cases_of


@pytest.fixture
def act(http, moderator):
    async def act(action, player, **details):
        body = {"action": action, "player": player.id, **details}
        return (await http("POST /api/moderation/actions", moderator, json=body)).json()

    return act


async def win_daily(socket):
    room = await socket.ask("create", mode="solo", deal="daily")
    # On some deals the solver's first line is too far from par to be suspected.
    await socket.play(room["room"], solve(Game(room["deal"]), 0.5).commands)
    return room


async def test_nobody_but_a_moderator_reaches_any_of_it(http, connect, site, moderator):
    player = await connect()
    routes = [each for each in OPERATIONS if each.path.startswith("/api/moderation")]
    assert len(routes) == 5
    body = {"action": "ban", "player": player.id}
    for each in routes:
        route = f"{each.method} {each.path}"
        assert (await http(route, json=body)).status_code == 401
        assert (await http(route, player, json=body)).status_code == 403
        if each.method == "GET":
            assert (await http(route, moderator)).status_code == 200
            assert (await player.ask("track", path=each.path))["status"] == 403
    await http("PATCH /api/me", player, json={"name": "Ann", "moderator": True})
    assert not (await http("GET /api/me", player)).json()["moderator"]
    body = {"action": "grant", "player": player.id}
    assert (await http("POST /api/moderation/actions", moderator, json=body)).status_code == 400


async def test_a_reported_name_waits_until_a_rename_which_is_logged(
    http, connect, moderator, cases_of, act
):
    rude, ann, ben = [await connect(player={"name": name}) for name in ("Rude", "Ann", "Ben")]
    for reporter in (ann, ann, ben):
        assert (await http("POST /api/reports", reporter, json={"player": rude.id})).is_success
    await http("PATCH /api/me", rude, json={"name": "Innocent"})
    (case,) = await cases_of(rude)
    assert (case["name"], case["player"]["name"], case["reports"]) == ("Rude", "Innocent", 2)

    assert (await act("rename", rude, name=" "))["reason"] == "blank_text"
    assert (await act("rename", rude, name="Player 1"))["locked"]
    assert await cases_of(rude) == []
    refused = await http("PATCH /api/me", rude, json={"name": "Rude"})
    assert (refused.status_code, refused.json()["reason"]) == (403, "name_locked")
    last = (await http("GET /api/moderation/actions", moderator)).json()["actions"][0]
    assert last["by"] == {"id": moderator.id, "name": "Mod"}
    assert (last["action"], last["was"], last["name"]) == ("rename", "Innocent", "Player 1")

    await http("POST /api/reports", ann, json={"player": rude.id})
    await http("DELETE /api/me", rude)
    assert await cases_of(rude) == []
    assert "Innocent" not in (await http("GET /api/moderation/actions", moderator)).text


async def test_a_result_can_be_reported_only_for_a_game_of_that_player(
    http, connect, cases_of, act
):
    player, reporter = await connect(), await connect()
    room = (await player.ask("create", mode="solo", deal=1))["room"]
    await player.play(room, ["6a", "resign"])
    for about, where in [(reporter.id, room), (player.id, "nothing"), ("nobody", None)]:
        refused = await http("POST /api/reports", reporter, json={"player": about, "room": where})
        assert refused.status_code == 404
    await http("POST /api/reports", reporter, json={"player": player.id, "room": room})
    (case,) = await cases_of(player)
    assert (case["game"]["room"], case["game"]["day"], case["reasons"]) == (room, None, [])
    await act("dismiss", player, room=room)
    assert await cases_of(player) == []


async def test_a_solvers_line_is_queued_but_stands_until_it_is_struck(
    http, connect, moderator, cases_of, act
):
    cheat = await connect()
    room = await win_daily(cheat)
    day = room["day"]

    async def entry():
        return (await http(f"GET /api/daily/{day}/leaderboard", cheat)).json()["you"]

    (case,) = await eventually(lambda: cases_of(cheat))
    assert "pace" in case["reasons"]
    assert (case["game"]["room"], case["game"]["day"]) == (room["room"], day)
    assert await entry()
    # Being a moderator shows no more of today's boards.
    assert (await http(f"GET /api/rooms/{room['room']}", moderator)).json()["hidden"] == "daily"

    for action in ("strike", "ban"):
        await act(action, cheat, day=day)
    assert await cases_of(cheat) == []
    await act("unban", cheat)
    assert await entry() is None
    log = (await http("GET /api/moderation/actions?limit=3", moderator)).json()["actions"]
    assert [(each["action"], each["undoable"]) for each in log] == [
        ("unban", False),
        ("ban", False),
        ("strike", True),
    ]
    await act("unstrike", cheat, day=day)
    assert await entry()


async def test_a_struck_daily_is_told_uncounted_unreportable_and_no_ghost(
    http, connect, cases_of, act
):
    cheat, other = await connect(), await connect()
    room = await win_daily(cheat)
    day, game = room["day"], {"room": room["room"], "seat": 0}
    await eventually(lambda: cases_of(cheat))
    await other.play((await other.ask("create", mode="solo", deal="daily"))["room"], ["resign"])
    before = (await http("GET /api/daily")).json()["players"]

    await act("strike", cheat, day=day)
    me = (await http("GET /api/me", cheat)).json()
    assert (me["struck"], me["today"]["struck"]) == ([day], True)
    for who in (cheat, other):
        board = (await http(f"GET /api/daily/{day}/leaderboard", who)).json()
        assert board["struck"] == (who is cheat)
    assert (await http("GET /api/daily")).json()["players"] == before - 1
    report = {"player": cheat.id, "room": room["room"]}
    assert (await http("POST /api/reports", other, json=report)).status_code == 204
    assert await cases_of(cheat) == []
    assert (await other.ask("create", mode="race", ghost=game))["reason"] == "struck"
    terms = {"title": "Beat it", "pace": "open", "challenge": game}
    assert (await http("POST /api/events", other, json=terms)).json()["reason"] == "struck"

    await act("unstrike", cheat, day=day)
    assert (await other.ask("create", mode="race", ghost=game))["t"] == "room"
    assert (await http("GET /api/daily")).json()["players"] == before
    await http("DELETE /api/me", cheat)
    assert (await http("GET /api/daily")).json()["players"] == before - 1


async def test_undoing_a_ban_brings_back_the_cases_that_were_not_settled(
    http, connect, moderator, cases_of, act
):
    cheat = await connect()
    day = (await win_daily(cheat))["day"]
    (suspect,) = await eventually(lambda: cases_of(cheat))
    await http("POST /api/reports", moderator, json={"player": cheat.id})
    await act("ban", cheat)
    assert await cases_of(cheat) == []
    await act("rename", cheat, name="Player 2")
    await act("unban", cheat)
    (back,) = await cases_of(cheat)
    assert (back["game"], back["reasons"]) == (suspect["game"], suspect["reasons"])

    for action in ("ban", "strike", "unban"):
        await act(action, cheat, day=day)
    assert await cases_of(cheat) == []


async def test_no_key_holds_a_name_of_a_deleted_player(http, site, connect, moderator, act):
    def holders(name):
        readers = {
            b"string": site.redis.get,
            b"hash": site.redis.hgetall,
            b"list": lambda key: site.redis.lrange(key, 0, -1),
            b"set": site.redis.smembers,
            b"zset": lambda key: site.redis.zrange(key, 0, -1),
            b"stream": site.redis.xrange,
            b"none": lambda key: None,
        }
        return [k for k in site.redis.keys() if name in repr(readers[site.redis.type(k)](k))]  # noqa: SIM118

    async def is_forgotten():
        return not holders("Zyxwv")

    async def is_listed():
        return site.redis.hexists(keys.LISTED_SNAPSHOTS, lobby["room"])

    player = await connect(player={"name": "Zyxwv first"})
    await win_daily(player)
    await http("POST /api/clubs", player, json={"name": "Club"})
    await http("POST /api/events", player, json={"title": "Event", "pace": "live", "deals": [1]})
    lobby = await player.ask("create", mode="race", listed=True)
    await eventually(is_listed)
    await act("rename", player, name="Zyxwv second")
    await http("POST /api/reports", moderator, json={"player": player.id})
    assert holders("Zyxwv first") != []
    await http("DELETE /api/me", player)
    with suppress(TimeoutError):
        await eventually(is_forgotten, 10)
    assert holders("Zyxwv") == []


async def test_a_moderator_cannot_ban_a_moderator(moderator, act):
    assert (await act("ban", moderator))["reason"] == "is_moderator"


async def test_players_are_found_by_part_of_a_name_by_link_and_as_the_newest(
    http, connect, moderator, act
):
    async def found(**query):
        answer = await http("GET /api/moderation/players", moderator, params=query)
        return [player["id"] for player in answer.json()["players"]]

    first = await connect(player={"name": "Ёрш [*] один"})
    second = await connect(player={"name": "Другой ёрш"})
    await connect()
    assert (await found())[:2] == [second.id, first.id]
    await act("ban", second)
    assert {*await found(q="ЁРШ")} == {first.id, second.id}
    assert await found(q="[*]") == await found(q=f"http://site/player/{first.id}") == [first.id]


@pytest.mark.parametrize(
    ("commands", "seconds", "par", "reasons"),
    [
        (34, 9, 32, ["pace", "near_par"]),
        (34, 20, 32, []),
        (70, 20, 45, []),
        (70, 16, 45, ["pace", "near_par"]),
        (90, 9, 32, []),
        (34, 9, None, ["pace", "no_par"]),
    ],
)
def test_only_a_win_that_is_both_too_fast_and_near_par_is_suspect(commands, seconds, par, reasons):
    game = QuestionedGame("room", 0, "2027-01-01", commands, seconds)
    assert suspicions(game, commands, par) == reasons


async def test_a_queue_full_of_reports_still_takes_the_servers_own_cases(store, monkeypatch):
    monkeypatch.setattr(cases, "REPORTED_CASES", 1)
    made = [await store.players.create(name) for name in ("Ann", "Ben")]
    ann, ben = (await store.players.accounts(each.id for each in made)).values()
    assert [await store.cases.report(each, None, "x") for each in (ann, ben, ann)] == [1, 0, 1]
    assert await store.cases.suspect(ben, QuestionedGame("room", 0, None, 1, 1), ["pace"])
    await store.players.delete(ann.person.id)
    total, (left,) = await store.cases.page(0, 10)
    assert (total, left.player.name) == (1, "Ben")
