"""Two stores in different databases of one Redis."""

from cellrace_store import keys
from tests.hosting.tools import client_of
from tests.support.services import services
from tests.support.sockets import greeted_socket


async def test_a_game_that_is_resigned_on_a_copy_goes_on_at_the_live_site(redis_url):
    async with services(f"{redis_url}/0") as live, greeted_socket(live.url) as player:
        room = (await player.ask("create", mode="solo", deal=1))["room"]
        await player.play(room, ["6a"])
        with client_of(redis_url) as client:
            for key in client.scan_iter():
                if not keys.TRANSIENT.fullmatch(key):
                    client.copy(key, key, destination_db=3)
        with client_of(f"{redis_url}/3") as client:
            client.hdel(keys.META, "archive")  # The copy gets an archive of its own.
        async with (
            services(f"{redis_url}/3") as copy,
            greeted_socket(copy.url, player.token) as twin,
        ):
            await twin.ask("join", room=room)
            await twin.play(room, ["resign"], first=2)
            await player.play(room, ["6b"], first=2)
            stored = [await site.store.logs.record(room) for site in (live, copy)]
        assert [each.seats[0].commands for each in stored] == [["6a", "6b"], ["6a", "resign"]]
        assert "resign" not in str(player.seen)
