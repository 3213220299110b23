"""Players, pages and failures over HTTP."""

import re

import pytest

from cellrace_gateway.api.players.profiles import streaks
from cellrace_store import keys
from tests.support.services import eventually


@pytest.mark.parametrize("name", ["<b>x</b>", "Ёжик", "名前", "🂡" * 24])
async def test_a_name_in_any_script_comes_back_as_typed(http, connect, name):
    made = await http("POST /api/players", json={"name": name})
    assert (made.status_code, made.json()["name"]) == (201, name)
    socket = await connect(token=made.json()["token"])
    assert (await socket.ask("create", mode="solo"))["seats"][0]["player"]["name"] == name


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"name": "%s"}' % (b"x" * 25), "24 characters"),
        (b'{"name": "a\\u202eb"}', "text-direction"),
        (b'{"name": "a\\nb"}', "control"),
        (b'{"name": "  "}', "visible"),
        (b'{"name": 5}', "name"),
        (b'{"name": "\xff"}', "body"),
        (b"[" * 5000, "body"),
    ],
    ids=range(7),
)
async def test_a_bad_name_is_refused_with_its_cause(http, body, cause):
    response = await http("POST /api/players", content=body)
    assert (response.status_code, response.json()["code"]) == (400, "bad_message")
    assert cause in response.json()["message"]


async def test_a_player_with_no_name_gets_one_and_only_a_hash_of_the_token_is_stored(http, site):
    made = (await http("POST /api/players")).json()
    assert made["name"]
    secret = made["token"].partition(".")[2]
    assert len(secret) >= 32
    assert secret not in repr(site.redis.hgetall(keys.player(made["id"]).account))


async def test_a_transfer_code_works_once_and_both_devices_stay_in(http, connect):
    player = await connect()
    await http("PATCH /api/me", player, json={"name": "Renamed"})
    code = (await http("POST /api/me/transfer", player)).json()["code"]
    taken = (await http("POST /api/transfers", json={"code": f" {code.lower()} "})).json()
    assert (taken["id"], taken["name"]) == (player.id, "Renamed")
    assert (await connect(token=taken["token"])).id == (await connect(token=player.token)).id
    assert (await http("POST /api/transfers", json={"code": code})).status_code == 404


async def test_the_export_has_running_and_ended_games(http, connect):
    player = await connect()
    for commands in (["6a"], ["6b", "resign"]):
        await player.play((await player.ask("create", mode="solo", deal=1))["room"], commands)

    async def games():
        export = (await http("GET /api/me/export", player)).json()
        return export["me"]["profile"]["played"] and len(export["games"]) == 2 and export["games"]

    assert [game["commands"] for game in await eventually(games)] == [["6a"], ["6b", "resign"]]


@pytest.mark.parametrize(
    ("route", "status", "code"),
    [
        ("GET /api/me", 401, "unauthorized"),
        ("GET /api/nothing", 404, "not_found"),
        ("GET /api/rooms/nothing", 404, "no_such_room"),
        ("GET /api/players/nobody", 404, "not_found"),
        ("PUT /api/daily", 405, "bad_message"),
        ("GET /api/daily/2026-02-30/leaderboard", 400, "bad_message"),
        ("GET /api/daily/20260101/leaderboard", 400, "bad_message"),
        ("GET /api/daily/2026-01-01/leaderboard?limit=0", 400, "bad_message"),
        ("GET /api/daily/2026-01-01/leaderboard?offset=-1", 400, "bad_message"),
        ("GET /api/days?month=2026-13", 400, "bad_message"),
    ],
)
async def test_a_failure_has_a_status_a_code_and_a_message(http, route, status, code):
    response = await http(route)
    assert (response.status_code, response.json()["code"]) == (status, code)
    assert response.json()["message"]


async def test_pages_have_a_strict_policy_and_their_files_are_cached_for_good(http):
    page = await http("GET /deal/1")
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    script = await http("GET " + re.search(r'src="(/static/[^"]+\.js)"', page.text)[1])
    assert "immutable" in script.headers["Cache-Control"]
    assert script.headers["Content-Type"].startswith("text/javascript")
    assert (await http("GET /static/x/..%2F..%2Fpyproject.toml")).status_code == 404
    assert (await http("GET /nowhere")).status_code == 404


@pytest.mark.parametrize(
    ("results", "expected"),
    [
        ({}, (0, 0)),
        ({"02-28": True, "03-01": True}, (2, 2)),
        ({"02-28": True, "03-01": True, "03-02": True}, (3, 3)),
        ({"02-28": True, "03-01": True, "03-02": False}, (0, 2)),
        ({"02-27": True, "02-28": True, "03-02": True}, (1, 2)),
        ({"02-28": True}, (0, 1)),
    ],
)
def test_a_streak_is_a_row_of_won_days(results, expected):
    assert streaks({f"2027-{day}": won for day, won in results.items()}, "2027-03-02") == expected
