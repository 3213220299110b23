"""A site behind a proxy that signs people in. The tests' own address stands for that proxy."""

import asyncio
import socket
from contextlib import asynccontextmanager
from types import SimpleNamespace

import httpx
import psutil
import pytest
from websockets.exceptions import InvalidStatus

from cellrace.errors import UsageError
from cellrace.site_settings import SiteSettings
from cellrace_client import Client, RequestError
from cellrace_gateway.access.sign_in import Colleague
from cellrace_gateway.api.players.colleagues import first_name
from cellrace_gateway.server import serve
from cellrace_gateway.site import Site
from cellrace_store import keys
from cellrace_store.moderation import Moderation
from cellrace_store.overview import overview, problems
from tests.support.services import eventually, running
from tests.support.sockets import bare_socket

PRIVATE = Site(public_url="https://cards.example", user_header="Remote-User")
ANN, BOB = {"Remote-User": "ann@office.example"}, {"Remote-User": "bob"}


@asynccontextmanager
async def gateway(store, site=PRIVATE, proxies=("127.0.0.1",)):
    listener = socket.create_server(("127.0.0.1", 0))
    url = f"http://127.0.0.1:{listener.getsockname()[1]}"
    async with (
        running(serve(store, listener, False, proxies, site)),
        httpx.AsyncClient(base_url=url, trust_env=False, timeout=20) as http,
    ):
        yield http


@pytest.fixture
async def http(store):
    async with gateway(store) as client:
        yield client


async def sign_in(http, who, **body):
    return (await http.post("/api/players", headers=who, json=body)).raise_for_status().json()


def with_token(who, player):
    return who | {"Cellrace-Token": player["token"]}


async def test_a_colleague_is_one_player_on_every_device_and_nobody_else_is(http):
    devices = await asyncio.gather(*(sign_in(http, ANN) for _ in range(5)))
    assert {(each["id"], each["name"]) for each in devices} == {(devices[0]["id"], "ann")}
    for each in devices:
        assert (await http.get("/api/me/devices", headers=with_token(ANN, each))).is_success
    ann, bot = devices[0], await sign_in(http, ANN, bot=True, name="Hers")
    assert len({ann["id"], bot["id"], (await sign_in(http, with_token(BOB, ann)))["id"]}) == 3

    for player in ann, bot:
        refused = await http.get("/api/me", headers=with_token(BOB, player))
        assert refused.json()["reason"] == "other_user"
        async with bare_socket(str(http.base_url), additional_headers=BOB) as link:
            assert (await link.ask("hello", token=player["token"]))["reason"] == "other_user"
    for route in ("/api/me/transfer", "/api/me/recovery"):
        assert (await http.post(route, headers=with_token(ANN, ann))).json()["reason"] == "no_codes"

    await http.patch("/api/me", headers=with_token(ANN, ann), json={"name": "Annie"})
    assert (await sign_in(http, ANN))["name"] == "Annie"


async def test_a_request_that_no_proxy_vouches_for_is_refused(store, http):
    twice = [("Remote-User", "bob"), ("Remote-User", "ann")]
    async with gateway(store, proxies=["192.0.2.1"]) as direct:
        forged = ANN | {"X-Forwarded-For": "192.0.2.1"}
        for site, headers in (
            (http, {}),
            (http, {"Remote-User": ""}),
            (http, twice),
            (direct, forged),
        ):
            for path in ("/", "/api/ladder", "/api/preview.png", "/service-worker.js"):
                answer = await site.get(path, headers=headers)
                assert (answer.status_code, answer.json()["reason"]) == (403, "not_signed_in")
            assert (await site.get("/healthz", headers=headers)).is_success
            with pytest.raises(InvalidStatus, match="403"):
                async with bare_socket(str(site.base_url), additional_headers=headers):
                    pass


async def test_another_sites_page_cannot_use_a_visitors_sign_in(http):
    for origin, answer in ("https://other.example", "error"), (PRIVATE.public_url, "welcome"):
        async with bare_socket(str(http.base_url), additional_headers=ANN, origin=origin) as link:
            assert (await link.ask("hello"))["t"] == answer
    foreign = await http.post("/api/players", headers=ANN | {"Sec-Fetch-Site": "cross-site"})
    assert foreign.status_code == 403


async def test_a_player_from_before_the_site_was_private_is_kept_by_the_first_to_bring_it(
    store, http
):
    old = await store.players.create("Old hand")
    token = {"Cellrace-Token": old.token}
    assert (await http.get("/api/me", headers=ANN | token)).json()["reason"] == "other_user"
    assert (await sign_in(http, ANN | token))["id"] == old.id
    assert (await sign_in(http, ANN))["name"] == "Old hand"
    assert (await sign_in(http, BOB | token))["id"] != old.id
    assert await store.connection.call("TTL", keys.player(old.id).account) == -1


async def test_a_ban_outlasts_a_new_sign_in_and_a_deletion_leaves_no_trace(store, http):
    ann, bob = await sign_in(http, ANN), await sign_in(http, BOB)
    await Moderation(store, await store.players.account(bob["id"]), None).ban()
    for body in {}, {"bot": True}:
        assert (await http.post("/api/players", headers=BOB, json=body)).json()[
            "reason"
        ] == "banned"

    await http.delete("/api/me", headers=with_token(ANN, ann))
    assert await store.connection.call("KEYS", keys.colleague("*")) == [
        keys.colleague(keys.digest("bob")).encode()
    ]
    assert (await sign_in(http, ANN))["id"] != ann["id"]


async def test_the_python_client_signs_in_or_says_why_it_cannot(http):
    url, who = str(http.base_url), {"Remote-User": "Аня".encode()}
    async with Client(url, headers=BOB) as bob:
        assert bob.player.name == "bob"
    for options in {}, {"anonymous": True}, {"token": bob.token}:
        with pytest.raises(RequestError) as refused:
            await Client(url, **options).__aenter__()
        assert refused.value.reason == "not_signed_in"
    assert (await sign_in(http, who))["name"] == "Аня"


async def test_basic_auth_is_no_token_and_a_page_is_never_sent_a_401(store):
    basic = {"Authorization": "Basic YW5uOnNlY3JldA=="}
    async with gateway(store, Site()) as http:
        player = await sign_in(http, basic)
        assert (await http.get("/api/days", headers=basic)).is_success
        assert (await http.get("/api/me/devices", headers=with_token(basic, player))).is_success
        refused = await http.get("/api/me", headers=basic | {"Cellrace-Token": "ended"})
        assert (refused.status_code, refused.json()["code"]) == (403, "unauthorized")


async def test_previews_and_codes_have_the_public_address_or_else_the_pages_own(store, http):
    page = (await http.get("/rules?x=1", headers=ANN)).text
    assert '"og:url" content="https://cards.example/rules?x=1"' in page
    assert '"og:image" content="https://cards.example/api/preview.png' in page
    link = {"link": "https://cards.example/race"}
    assert (await http.post("/api/qr", headers=ANN, json=link)).is_success

    async with gateway(store, Site()) as plain:
        assert '"og:url" content="/rules"' in (await plain.get("/rules")).text
        forwarded = {"X-Forwarded-Host": "cards.example", "X-Forwarded-Proto": "https"}
        page = (await plain.get("/rules", headers=forwarded)).text
        assert '"og:url" content="https://cards.example/rules"' in page
        origin = {"Origin": "https://cards.example"}
        assert (await plain.post("/api/qr", headers=origin, json=link)).is_success


async def test_the_machines_address_is_offered_only_to_the_machine_itself(store, monkeypatch):
    known = {"lo": "127.0.0.1", "docker0": "172.17.0.1", "eth0": "192.0.2.7"}
    found = {
        name: [SimpleNamespace(family=socket.AF_INET, address=at)] for name, at in known.items()
    }
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: found)
    monkeypatch.setattr(
        psutil, "net_if_stats", lambda: dict.fromkeys(known, SimpleNamespace(isup=True))
    )
    async with gateway(store, Site(listens_everywhere=True), proxies=()) as http:
        url = (await http.get("/api/site")).json()["machine_url"]
        assert url == f"http://192.0.2.7:{http.base_url.port}"
        assert (await http.post("/api/qr", json={"link": f"{url}/race"})).is_success
        proxied = await http.get("/api/site", headers={"X-Forwarded-For": "192.0.2.9"})
        assert proxied.json()["machine_url"] is None


async def test_a_dropped_websocket_is_a_problem_until_a_browser_gets_through(store, http):
    async def is_named(expected):
        return ("proxy" in dict(problems(await overview(store)))) == expected

    assert await is_named(False)
    dropped = await http.get("/ws", headers=ANN | {"Sec-WebSocket-Key": "x"})
    assert dropped.status_code == 426
    await eventually(lambda: is_named(True))
    url = str(http.base_url)
    async with bare_socket(url, additional_headers=ANN, origin=PRIVATE.public_url) as link:
        await link.ask("hello")
    await eventually(lambda: is_named(False))


@pytest.mark.parametrize(
    ("sent", "name"), [("ann.lee@office.example", "ann.lee"), ("é" * 30, "é" * 24)]
)
def test_a_player_is_first_named_after_the_header(sent, name):
    assert first_name(Colleague(sent), PRIVATE) == name
    assert first_name(Colleague(f"@{sent}"), PRIVATE) not in ("", name)


@pytest.mark.parametrize(
    ("typed", "url"),
    [
        (" HTTPS://Cards.Example.org:443/ ", "https://cards.example.org"),
        ("http://[fd00::1]:8000", "http://[fd00::1]:8000"),
        ("https://карты.example", "https://xn--80atti9b.example"),
    ],
)
def test_a_public_url_is_written_as_a_browser_writes_it(typed, url):
    assert SiteSettings(public_url=typed).load().public_url == url


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"public_url": "https://example.org/cards"}, "a host name of its own"),
        ({"public_url": "cards.example.org"}, "such as https://"),
        ({"public_url": "https://example.org:port"}, "such as https://"),
        ({"public_url": "https://ann:secret@example.org"}, "no name or password"),
        ({"user_header": "Remote-User"}, "--proxies"),
        ({"user_header": "Remote User"}, "name of a proxy's header"),
    ],
)
def test_a_setting_that_cannot_work_is_refused_with_its_cause(settings, cause):
    with pytest.raises(UsageError, match=cause):
        SiteSettings(**settings).load()
