"""Devices, transfer and recovery codes, and the cookie."""

import asyncio

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from cellrace_store import keys
from cellrace_store.data.devices import DEVICES

KEY = "a secret of this one browser"
FIREFOX = "Mozilla/5.0 (Android 14; Mobile; rv:128.0) Gecko/128.0 Firefox/128.0"


class Holder:
    def __init__(self, response):
        assert response.status_code == 201, response.text
        vars(self).update(response.json())


@pytest.fixture
async def ann(http):
    return Holder(await http("POST /api/players", json={"name": "Ann"}))


@pytest.fixture
async def browser(site):
    """A client that keeps cookies, and sends `Origin` as our own page does on plain HTTP."""
    url = site.urls[0]
    async with httpx.AsyncClient(base_url=url, headers={"Origin": url}, trust_env=False) as client:
        yield client


async def code_of(http, kind, player):
    return Holder(await http(f"POST /api/me/{kind}", player)).code


async def status_of(http, player):
    return (await http("GET /api/me", player)).status_code


async def devices_of(http, player):
    return (await http("GET /api/me/devices", player)).json()["devices"]


async def keep_in_cookie(browser, player, **headers):
    headers["Authorization"] = f"Bearer {player.token}"
    return (await browser.put("/api/cookie", headers=headers)).raise_for_status()


async def test_a_recovery_code_works_once_is_stored_hashed_and_keeps_its_player(http, site, ann):
    account = keys.player(ann.id).account
    assert site.redis.pttl(account) > 0
    replaced, code = [await code_of(http, "recovery", ann) for _ in range(2)]
    assert site.redis.pttl(account) == -1
    assert code.replace("-", "")[-20:] not in repr(site.redis.hgetall(account)).upper()

    back = Holder(await http("POST /api/recoveries", json={"code": code}))
    assert (back.id, back.name) == (ann.id, "Ann")
    assert [await status_of(http, each) for each in (ann, back)] == [200, 200]
    for wrong in (code, replaced, back.code[:-1], "", "ж" * 32):
        refused = await http("POST /api/recoveries", json={"code": wrong})
        assert (refused.status_code, refused.json()["reason"]) == (404, "wrong_code")
    assert Holder(await http("POST /api/recoveries", json={"code": back.code})).id == ann.id


async def test_of_two_devices_that_ask_for_a_first_recovery_code_only_one_gets_it(http, ann):
    devices = ann, await second_device(http, ann)
    answers = await asyncio.gather(
        *(http("POST /api/me/recovery", device, json={"replace": False}) for device in devices)
    )
    made, refused = sorted(answers, key=lambda answer: answer.status_code)
    assert (refused.status_code, refused.json()["reason"]) == (403, "has_recovery_code")
    assert Holder(await http("POST /api/recoveries", json=made.json())).id == ann.id


@pytest.mark.parametrize("dash", ["", " ", "\u2013", "-\n", "\u00a0"])
async def test_a_code_is_read_however_it_was_written_down(http, ann, dash):
    typed = f" {(await code_of(http, 'recovery', ann)).lower().replace('-', dash)}\n"
    assert Holder(await http("POST /api/recoveries", json={"code": typed})).id == ann.id


@pytest.mark.parametrize(("kind", "route"), [("transfer", "transfers"), ("recovery", "recoveries")])
async def test_a_lost_answer_can_be_asked_for_again_only_with_the_same_key(http, ann, kind, route):
    body = {"code": await code_of(http, kind, ann), "key": KEY}
    owner = {"kind": kind, "player": {"id": ann.id, "name": "Ann"}}
    takers = []
    for _ in range(2):
        assert (await http("POST /api/codes", json=body)).json() == owner
        takers.append(Holder(await http(f"POST /api/{route}", json=body)))
    assert [await status_of(http, each) for each in takers] == [401, 200]
    assert len(await devices_of(http, ann)) == 2
    for key in (None, "the secret of another browser"):
        for path in ("codes", route):
            assert (await http(f"POST /api/{path}", json=body | {"key": key})).status_code == 404


@pytest.mark.parametrize(("kind", "route"), [("transfer", "transfers"), ("recovery", "recoveries")])
async def test_a_device_that_was_signed_out_cannot_come_back_by_a_retry(http, ann, kind, route):
    body = {"code": await code_of(http, kind, ann), "key": KEY}
    Holder(await http(f"POST /api/{route}", json=body))
    await http(f"DELETE /api/me/devices/{(await devices_of(http, ann))[1]['id']}", ann)
    assert (await http(f"POST /api/{route}", json=body)).status_code == 404


async def second_device(http, player):
    body = {"code": await code_of(http, "transfer", player)}
    return Holder(await http("POST /api/transfers", json=body))


async def sign_out(http, device, by):
    (await http(f"DELETE /api/me/devices/{keys.digest(device.token)}", by)).raise_for_status()


@pytest.mark.parametrize(("kind", "route"), [("transfer", "transfers"), ("recovery", "recoveries")])
async def test_the_codes_of_a_device_end_when_it_is_signed_out(http, ann, kind, route):
    thief = await second_device(http, ann)
    body = {"code": await code_of(http, kind, thief)}
    await sign_out(http, thief, by=ann)
    for path in ("codes", route):
        assert (await http(f"POST /api/{path}", json=body)).json()["reason"] == "wrong_code"
    assert not (await http("GET /api/me", ann)).json()["has_recovery_code"]


@pytest.mark.parametrize(("kind", "route"), [("transfer", "transfers"), ("recovery", "recoveries")])
async def test_signing_a_device_out_leaves_the_codes_of_the_others(http, ann, kind, route):
    old = await second_device(http, ann)
    body = {"code": await code_of(http, kind, ann)}
    await sign_out(http, old, by=ann)
    assert Holder(await http(f"POST /api/{route}", json=body)).id == ann.id


async def test_signing_oneself_out_keeps_only_the_recovery_code(http, ann):
    transfer, recovery = [await code_of(http, kind, ann) for kind in ("transfer", "recovery")]
    await sign_out(http, ann, by=ann)
    assert (await http("POST /api/transfers", json={"code": transfer})).status_code == 404
    assert Holder(await http("POST /api/recoveries", json={"code": recovery})).id == ann.id


async def test_a_recovery_code_is_not_saved_by_making_it_on_a_device_that_then_leaves(http, ann):
    thief = await second_device(http, ann)
    decoy = await second_device(http, thief)
    body = {"code": await code_of(http, "recovery", decoy)}
    await sign_out(http, decoy, by=decoy)
    await sign_out(http, thief, by=ann)
    assert (await http("POST /api/recoveries", json=body)).status_code == 404


@pytest.mark.parametrize(("kind", "route"), [("transfer", "transfers"), ("recovery", "recoveries")])
async def test_no_code_works_for_a_banned_or_deleted_player(http, site, ann, kind, route):
    body, account = {"code": await code_of(http, kind, ann)}, keys.player(ann.id).account
    site.redis.hset(account, "banned", 1)
    assert (await http(f"POST /api/{route}", json=body)).json()["reason"] == "banned"
    site.redis.hset(account, "banned", 0)
    body = {"code": await code_of(http, kind, ann)}
    await http("DELETE /api/me", ann)
    assert (await http(f"POST /api/{route}", json=body)).json()["reason"] == "wrong_code"


async def test_of_those_who_use_one_recovery_code_at_once_one_gets_in(http, ann):
    body = {"code": await code_of(http, "recovery", ann)}
    answers = await asyncio.gather(*(http("POST /api/recoveries", json=body) for _ in range(5)))
    assert sorted(each.status_code for each in answers) == [201, 404, 404, 404, 404]


async def test_signing_a_device_out_closes_its_sockets_and_no_others(http, connect, browser, ann):
    body = {"code": await code_of(http, "transfer", ann)}
    phone = Holder(await browser.post("/api/transfers", json=body, headers={"User-Agent": FIREFOX}))
    kept, *closed = [await connect(token=each.token) for each in (ann, phone, phone)]
    devices = await devices_of(http, ann)
    assert [(each["label"], each["current"]) for each in devices] == [
        (None, True),
        ("Firefox, Android", False),
    ]
    assert (await kept.ask("track", path="/api/me/devices"))["body"] == {"devices": devices}
    route = f"DELETE /api/me/devices/{devices[1]['id']}"
    await http(route, await connect())
    assert await status_of(http, phone) == 200

    assert (await http(route, ann)).status_code == 204
    for socket in closed:
        assert (await socket.next("error"))["code"] == "unauthorized"
        with pytest.raises(ConnectionClosed):
            await socket.next("pong")
    assert await status_of(http, phone) == 401
    assert (await kept.ask("ping"))["t"] == "pong"


async def test_the_device_used_longest_ago_makes_room_for_a_new_one(store):
    first = await store.players.create("Ann")
    tokens = []
    for _ in range(DEVICES):
        store.clock.offset += 3_600_000
        await store.players.authenticate(first.token)
        code = await store.devices.offer_transfer(first.id, first.token)
        tokens.append((await store.devices.take_transfer(code, None, "")).token)
    kept = {device.id for device in await store.devices.of(first.id, first.token)}
    assert kept == set(map(keys.digest, [first.token, *tokens[1:]]))


async def test_the_cookie_gives_the_player_back_and_serves_for_nothing_else(browser, ann):
    assert (await browser.post("/api/cookie")).json() == {"identity": None}
    attributes = (await keep_in_cookie(browser, ann)).headers["Set-Cookie"].lower().split("; ")
    assert {"httponly", "samesite=strict", "path=/api/cookie", "max-age=34560000"} == {
        *attributes[1:]
    }
    assert (await browser.post("/api/cookie")).json() == {"identity": vars(ann)}
    for method in ("GET", "DELETE"):
        refused = await browser.request(method, "/api/me", headers={"Cookie": attributes[0]})
        assert refused.status_code == 401
    await browser.delete("/api/cookie")
    assert (await browser.post("/api/cookie")).json() == {"identity": None}


async def test_the_cookie_of_a_site_on_https_is_secure(browser, ann):
    answer = await keep_in_cookie(browser, ann, Origin="https://cards.example")
    assert "Secure" in answer.headers["Set-Cookie"]


@pytest.mark.parametrize(
    "headers",
    [{"Origin": "http://127.0.0.1:1"}, {"Origin": "null"}, {"Sec-Fetch-Site": "same-site"}],
)
async def test_the_cookie_gives_nothing_to_another_origin(browser, ann, headers):
    await keep_in_cookie(browser, ann)
    assert (await browser.post("/api/cookie", headers=headers)).status_code == 403


async def test_the_cookie_of_a_device_that_was_signed_out_gives_nothing(http, browser, ann):
    await keep_in_cookie(browser, ann)
    await http(f"DELETE /api/me/devices/{(await devices_of(http, ann))[0]['id']}", ann)
    assert (await browser.post("/api/cookie")).json() == {"identity": None}
