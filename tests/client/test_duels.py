"""Duels through the Python client: with the archive down, and across a backup."""

import asyncio
import subprocess

from cellrace_client import Client
from cellrace_store.lifetimes import Lifetimes
from loadtests.support.processes import CELLRACE, archive_of
from tests.archive.test_routes import down
from tests.support.games import until, win
from tests.support.services import services

QUICKLY = {"lifetimes": Lifetimes(linger=0), "countdown_ms": 50}


async def play_open_duel(client):
    duel = await client.new_duel()
    await win(await client.duel(duel.duel))
    await until(client, f"/api/duels/{duel.duel}", lambda found: found["state"] != "your_turn")
    return duel.duel


async def is_rated(client, duel):
    await until(client, f"/api/duels/{duel}", lambda found: found["players"][0]["rating"])


async def test_a_duel_is_played_and_rated_while_the_archive_is_down(new_redis, postgres):
    archive = postgres.new_database()
    async with (
        services(new_redis(appendonly="no").url, archive=archive, **QUICKLY) as site,
        Client(site.url) as ann,
        Client(site.url) as bob,
    ):
        duel = await play_open_duel(ann)
        await until(ann, "/api/me/games", lambda games: games["total"])
        with down(postgres, archive):
            assert await play_open_duel(bob) == duel
            await is_rated(ann, duel)
            [news] = (await ann.http("GET", "/api/me/duels"))["ended"]
            assert (news["state"], news["against"]) == ("decided", None)
        await until(ann, "/api/me", lambda me: me["profile"]["played"])
        assert (await ann.duels())[0].against.races == 1


async def test_a_waiting_duel_is_taken_after_a_restore(new_redis, tmp_path):
    old, new, file = new_redis(appendonly="no").url, new_redis(appendonly="no").url, tmp_path / "b"

    def run(command, url):
        words = [*CELLRACE, command, file, "--redis", url, "--archive", archive_of(url)]
        return asyncio.to_thread(subprocess.run, words, check=True)

    async with services(old, **QUICKLY) as site, Client(site.url) as ann:
        duel = await play_open_duel(ann)
        await run("backup", old)
    await run("restore", new)
    async with services(new, **QUICKLY) as site, Client(site.url) as bob:
        assert await play_open_duel(bob) == duel
        await is_rated(bob, duel)
        declined = await bob.new_duel(ann.player.id)
        await bob.decline(declined.duel)
        assert [each.state for each in await bob.duels()] == ["declined", "decided"]
