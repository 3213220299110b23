"""The limits by address, which two gateways share. The numbers are those of docs/protocol.md."""

import itertools
from contextlib import AsyncExitStack, asynccontextmanager, suppress

import httpx
import pytest
from websockets.exceptions import ConnectionClosed

from cellrace.running import allow_many_sockets
from cellrace_store import keys
from loadtests.support.processes import free_port, service, wait_for
from tests.support.services import eventually
from tests.support.sockets import bare_socket

# Set aside for examples, and only ever the text of a header here.
_ADDRESSES = (f"192.0.2.{number}" for number in itertools.count(1))


@pytest.fixture
def address():
    return next(_ADDRESSES)


def key_of(guarded, kind, address):
    guarded.redis.set(keys.SALT, "salt", nx=True)
    return keys.allowance(kind, address, guarded.redis.get(keys.SALT).decode())


def use_up(guarded, kind, address, count):
    guarded.redis.set(key_of(guarded, kind, address), count, ex=3600)


async def request(url, method, path, forwarded, source="127.0.0.1", **options):
    transport = httpx.AsyncHTTPTransport(local_address=source, verify=False)
    async with httpx.AsyncClient(transport=transport, timeout=20, trust_env=False) as http:
        headers = {"X-Forwarded-For": forwarded}
        return await http.request(method, url + path, headers=headers, **options)


async def new_player(url, forwarded, source="127.0.0.1"):
    return await request(url, "POST", "/api/players", forwarded, source)


@asynccontextmanager
async def socket_from(url, address):
    async with bare_socket(url, additional_headers={"X-Forwarded-For": address}) as socket:
        yield socket


@pytest.mark.parametrize(
    ("kind", "count", "seconds", "method", "path", "body"),
    [
        ("new-players", 600, 3600, "POST", "/api/players", b""),
        ("new-players", 600, 3600, "POST", "/api/transfers", b'{"code":"GUESS"}'),
        ("imports-and-exports", 120, 60, "POST", "/api/imports?deal=1", b"6a"),
        ("requests-to-look", 12_000, 60, "GET", "/api/daily", b""),
        ("requests-to-change", 6000, 60, "POST", "/api/me/transfer", b""),
    ],
)
async def test_an_allowance_of_requests_is_shared(
    guarded, address, kind, count, seconds, method, path, body
):
    async def answer(url, address):
        return await request(url, method, path, address, content=body)

    usual = (await answer(guarded.url, address)).status_code
    assert seconds / 2 < guarded.redis.ttl(key_of(guarded, kind, address)) <= seconds
    use_up(guarded, kind, address, count - 2)
    answers = [await answer(url, address) for url in guarded.urls * 2]
    assert [each.status_code for each in answers] == [usual, usual, 429, 429]
    assert answers[-1].json()["code"] == "rate_limited"
    assert (await answer(guarded.url, next(_ADDRESSES))).status_code == usual


async def test_looking_never_uses_up_what_playing_needs(guarded, address):
    use_up(guarded, "requests-to-look", address, 12_000)
    assert (await request(guarded.url, "GET", "/api/daily", address)).status_code == 429
    token = (await new_player(guarded.url, address)).json()["token"]
    async with socket_from(guarded.url, address) as player:
        await player.ask("hello", token=token)
        assert (await player.ask("track", path="/api/ladder"))["status"] == 200
        assert (await player.ask("create", mode="solo", deal=1))["t"] == "room"


async def test_the_allowance_of_rooms_is_shared(guarded, address):
    use_up(guarded, "new-rooms", address, 1200 - 2)
    codes = []
    for url in guarded.urls * 2:
        async with socket_from(url, address) as player:
            await player.ask("hello", token=(await new_player(url, address)).json()["token"])
            codes.append((await player.ask("create", mode="race", deal=1)).get("code"))
    assert codes == [None, None, "rate_limited", "rate_limited"]


async def test_the_allowance_of_hints_is_shared_and_a_failed_hint_is_given_back(guarded, address):
    async def is_given_back():
        return guarded.redis.get(key_of(guarded, "hints", address)) == b"599"

    for url in guarded.urls:
        async with socket_from(url, address) as player:
            await player.ask("hello", token=(await new_player(url, address)).json()["token"])
            room = (await player.ask("create", mode="race", deal=1))["room"]
            use_up(guarded, "hints", address, 599)
            assert (await player.ask("hint", room=room))["code"] == "hints_off"
            await eventually(is_given_back)
            use_up(guarded, "hints", address, 600)
            assert (await player.ask("hint", room=room))["code"] == "rate_limited"


async def test_an_address_has_500_connections_over_all_gateways(guarded, address):
    allow_many_sockets()

    async def greeting(url, address):
        async with socket_from(url, address) as socket:
            with suppress(ConnectionClosed):
                await socket.send("hello")
            answer = await socket.next()
            if answer["t"] == "error":
                await socket.socket.wait_closed()
            return answer.get("code", answer["t"]), socket.socket.close_code

    async with AsyncExitStack() as stack:
        for url in guarded.urls * 250:
            last = await stack.enter_async_context(socket_from(url, address))
            assert (await last.ask("hello"))["t"] == "welcome"
        for url in guarded.urls:
            assert await greeting(url, address) == ("rate_limited", 1008)
        assert await greeting(guarded.url, next(_ADDRESSES)) == ("welcome", None)
        await last.socket.close()

        async def is_admitted():
            return await greeting(guarded.urls[0], address) == ("welcome", None)

        await eventually(is_admitted)


async def test_forwarded_for_is_believed_only_from_a_proxy(guarded, address):
    use_up(guarded, "new-players", address, 600)
    assert (await new_player(guarded.url, address)).status_code == 429
    # What a client wrote itself stands before the address that the proxy has added.
    assert (await new_player(guarded.url, f"198.51.100.1, {address}")).status_code == 429
    assert (await new_player(guarded.url, address, source="127.0.0.2")).status_code == 201
    use_up(guarded, "new-players", "127.0.0.2", 600)
    assert (await new_player(guarded.url, "198.51.100.1", source="127.0.0.2")).status_code == 429


async def test_with_no_proxies_forwarded_for_is_ignored(guarded, address, tmp_path):
    port, log = free_port(), tmp_path / "gateway.log"
    use_up(guarded, "new-players", address, 600)
    with service("gateway", guarded.redis_url, log, port=port):
        wait_for(lambda: "Serving" in log.read_text(), "the gateway to start")
        assert (await new_player(f"http://127.0.0.1:{port}", address)).status_code == 201


async def test_an_ipv6_network_of_64_bits_is_one_address(guarded):
    use_up(guarded, "new-players", "2001:db8:0:1::/64", 599)
    hosts = ["2001:db8:0:1::a", "2001:db8:0:1:ffff::b", "2001:db8:0:2::a"]
    assert [(await new_player(guarded.url, each)).status_code for each in hosts] == [201, 429, 201]
