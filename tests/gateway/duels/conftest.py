"""One site for all these tests, inside their process, with a clock that they can move."""

from contextlib import AsyncExitStack

import pytest
import pytest_asyncio

from cellrace_store.clock import DAY
from cellrace_store.lifetimes import Lifetimes
from loadtests.support.processes import RedisServer
from tests.support.lines import winning_line
from tests.support.services import eventually, services
from tests.support.sockets import call, greeted_socket


class Duelling:
    """What people do in duels, over bare sockets and HTTP."""

    def __init__(self, site, stack):
        self.site, self.store, self._stack, self._sockets = site, site.store, stack, []

    async def player(self, **options):
        socket = await self._stack.enter_async_context(greeted_socket(self.site.url, **options))
        self._sockets.append(socket)
        return socket

    async def players(self, count):
        return [await self.player() for _ in range(count)]

    async def http(self, route, who=None, **body):
        method, path = route.split()
        return await call(self.site.url, method, path, who and who.token, json=body or None)

    async def get(self, path, who=None):
        answer = await self.http(f"GET {path}", who)
        assert answer.status_code == 200, answer.text
        return answer.json()

    async def until(self, path, who, condition):
        async def is_met():
            answer = await self.get(path, who)
            return condition(answer) and answer

        return await eventually(is_met)

    async def ask(self, who, rival=None, **body):
        """The id of the duel that `POST /api/duels` gives."""
        answer = await self.http("POST /api/duels", who, rival=rival and rival.id, **body)
        assert answer.status_code == 201, answer.text
        return answer.json()["duel"]

    async def begin(self, who, duel):
        room = await who.ask("duel", duel=duel)
        assert room.get("phase") == "countdown", room
        return await who.next("room", room=room["room"], phase="playing")

    async def end_game(self, who, room, win=False):
        await who.play(room["room"], winning_line(room["deal"]) if win else ["resign"])

    async def end(self, who, room, win=False):
        """End a duel's game, and wait until the duel has its result."""
        await self.end_game(who, room, win)
        await self.until(f"/api/duels/{room['duel']}", who, lambda d: d["state"] != "your_turn")

    async def play(self, who, duel, win=False):
        room = await self.begin(who, duel)
        await self.end(who, room, win)
        return room

    async def rated(self, duel):
        return await self.until(f"/api/duels/{duel}", None, lambda d: d["players"][-1]["rating"])

    async def tended(self):
        """Wait until the daily service has done all that is due."""

        async def is_done():
            return not await self.store.duels.due(1)

        await eventually(is_done)

    def wait(self, milliseconds):
        self.site.clock.offset += milliseconds

    async def clear(self):
        for socket in self._sockets:
            await self.store.duels.withdraw(socket.id or "")


@pytest_asyncio.fixture(scope="package", loop_scope="package")
async def moving_site(tmp_path_factory):
    with RedisServer(tmp_path_factory.mktemp("duels")) as redis:
        async with services(redis.url, lifetimes=Lifetimes(linger=0), countdown_ms=50) as site:
            yield site


@pytest_asyncio.fixture(loop_scope="package")
async def duels(moving_site):
    """Each test begins with no open duels, and early enough in a day not to meet midnight."""
    hour = DAY // 24
    if moving_site.clock.now() % DAY > DAY - hour:
        moving_site.clock.offset += hour
    async with AsyncExitStack() as stack:
        yield (duelling := Duelling(moving_site, stack))
        await duelling.clear()


in_one_loop = pytest.mark.asyncio(loop_scope="package")
