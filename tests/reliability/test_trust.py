"""What one client cannot do to another, or to the store."""

import re

from cellrace_store import keys
from cellrace_store.clock import DAY
from tests.support.services import eventually, services
from tests.support.sockets import bare_socket, call, greeted_socket

# Keys that never expire. Their number is fixed, and so is each one's size, or it grows by the day.
FIXTURES = re.compile(
    r"cr:(meta|workers|processes|searches:(par|review)|\{deals\}:.*|\{listed\}:(open|ended|snapshots)"
    r"|\{cr:searches:(par|review)\}:askers|\{cr:meta\}:marks"
    r"|\{\d+\}:(commands|state|deadlines|effects|results|unreadable))"
)


async def test_nobody_moves_for_another_seat(guarded):
    async with (
        greeted_socket(guarded.url) as host,
        greeted_socket(guarded.urls[1]) as rival,
        greeted_socket(guarded.url) as stranger,
        greeted_socket(guarded.url, anonymous=True) as nobody,
    ):
        room = (await host.ask("create", mode="race", deal=1))["room"]
        await rival.ask("join", room=room)
        as_host = {"room": room, "seat": 0, "you": 0, "player": host.id}
        assert (await rival.ask("remove", **as_host))["code"] == "not_host"
        assert (await stranger.ask("ready", **as_host))["code"] == "not_seated"
        await stranger.send("leave", **as_host)
        for player in host, rival:
            await player.ask("ready", room=room)
        await rival.next("room", phase="playing")

        resign = {"seq": 1, "move": "resign", **as_host}
        for other, code in (stranger, "not_seated"), (nobody, "unauthorized"):
            assert (await other.ask("play", **resign))["code"] == code
            await other.ask("watch", room=room)
            assert (await other.ask("play", **resign))["code"] == code
        forged = f"{host.id}.{stranger.token.partition('.')[2]}"
        for token in forged, host.id, host.token[:-1]:
            assert (await nobody.ask("hello", token=token))["code"] == "unauthorized"
        assert (await rival.ask("play", **resign))["seat"] == 1
        seats = (await host.ask("join", room=room))["seats"]
        assert [seat["tally"]["status"] for seat in seats] == ["playing", "resigned"]


async def test_no_token_reaches_a_log_or_the_store_or_is_taken_from_a_query(guarded):
    async with greeted_socket(guarded.url) as player, bare_socket(guarded.url) as clumsy:
        token, secret = player.token, player.token.partition(".")[2]
        await clumsy.ask("hello", token=token, presence="wrong")
        await clumsy.ask(token)
        room = (await player.ask("create", mode="solo", deal=1, key=token))["room"]
        await player.play(room, ["6a"])
        await clumsy.socket.send(token * 200)
        await clumsy.socket.wait_closed()
    assert (await call(guarded.url, "GET", "/api/me", token)).status_code == 200
    assert (await call(guarded.url, "PATCH", "/api/me", token, content=b"{")).status_code == 400
    for name in "token", "access_token":
        assert (await call(guarded.url, "GET", f"/api/me?{name}={token}")).status_code == 401

    assert "Took partition" in guarded.logs()
    assert secret not in guarded.logs()
    journal = b"".join(path.read_bytes() for path in guarded.folder.rglob("*.aof"))
    assert player.id.encode() in journal
    assert secret.encode() not in journal


async def test_guests_lobbies_and_games_expire_as_the_settings_say(guarded):
    def days_left(key):
        return round(guarded.redis.pttl(key) / DAY)

    async with greeted_socket(guarded.url) as player:
        account = keys.player(player.id).account
        lobby = (await player.ask("create", mode="race", deal=1))["room"]
        assert (days_left(account), days_left(keys.log(lobby))) == (2, 2)
        game = (await player.ask("create", mode="solo", deal=1))["room"]
        await player.play(game, ["6a"])
        assert days_left(keys.log(game)) == 30

        async def outlives_the_game():
            return days_left(account) == days_left(keys.player(player.id).running) == 32

        await eventually(outlives_the_game)
        # No archiver runs here, and an ended game must not expire before it is archived.
        await player.play(game, ["resign"], 2)
        assert guarded.redis.pttl(keys.log(game)) == -1
        for key in account, keys.log(game):
            guarded.redis.pexpire(key, 0)
        assert (await player.ask("watch", room=game))["code"] == "no_such_room"
        assert (await player.ask("create", mode="solo", deal=1))["code"] == "unauthorized"


async def test_only_a_ranked_result_leaves_keys_that_never_expire(redis_url):
    async with (
        services(redis_url) as site,
        greeted_socket(site.url) as first,
        greeted_socket(site.url) as second,
        greeted_socket(site.url, anonymous=True) as nobody,
    ):
        redis, today = site.store.connection.call, site.clock.today()

        async def lasting():
            own = [keys.PartitionKeys(partition) for partition in range(site.store.partitions)]

            async def is_quiet():
                pending = [("HLEN", each.effects) for each in own]
                pending += [("XLEN", each.results) for each in own]
                pending += [("HLEN", each.unarchived) for each in own]
                return not any(await site.store.connection.many(pending))

            await eventually(is_quiet)
            found = [key.decode() for key in await redis("KEYS", "*")]
            return {k for k in found if not FIXTURES.fullmatch(k) and await redis("PTTL", k) == -1}

        ended = (await first.ask("create", mode="solo", key="any text"))["room"]
        await first.play(ended, ["resign"])
        await first.ask("rematch", room=ended)
        await first.ask("create", mode="solo", position={"room": ended, "seq": 0})
        await first.ask("create", mode="race", ghost={"room": ended}, listed=True)
        await first.ask("create", mode="race", bot="swift")
        for player in first, second:
            await player.ask("match")
        await second.next("room")
        daily = (await second.ask("create", mode="race", deal="daily"))["room"]
        await first.ask("watch", room=daily, reveal=True)
        assert not (await first.ask("create", mode="solo", deal="daily"))["seats"][0]["ranked"]
        await nobody.ask("watch", room="0-nosuchroom00")
        assert [each for each in first.seen + second.seen if each["t"] == "error"] == []
        for route in [
            "POST /api/players",
            "POST /api/me/transfer",
            "GET /api/me/export",
            "GET /api/exhibition",
            "GET /api/rooms",
            "GET /api/days?month=2001-01",
            "GET /api/daily/2001-01-01/leaderboard",
            "GET /api/daily/2001-01-01/live",
            f"GET /api/rooms/{ended}/par",
            f"GET /api/rooms/{ended}/seats/0/review",
        ]:
            assert (await call(site.url, *route.split(), first.token)).is_success, route
        await eventually(lambda: site.store.reviews.get(f"{ended}:0"))
        assert await lasting() == set()

        ranked = (await second.ask("create", mode="solo", deal="daily"))["room"]
        await second.play(ranked, ["resign"])
        day, own = keys.day(today), keys.player(second.id)
        assert await lasting() == {
            *(own.account, own.days),
            *(day.attempts, day.board, day.entries),
        }
