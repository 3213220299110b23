"""Following a room when a crowd enters it, and when updates come late.

A primary that hung publishes what it was sent once it wakes, after newer updates have come.
"""

import asyncio
import json
from types import SimpleNamespace
from unittest.mock import Mock

import pytest

from cellrace_gateway.access.gates import ROOM_ENTRIES, Gate
from cellrace_gateway.access.visibility import Viewer
from cellrace_gateway.rooms.analysis import Analyses
from cellrace_gateway.rooms.client import Client, Deliveries
from cellrace_gateway.rooms.feeds import Feeds
from cellrace_gateway.workers import Workers
from cellrace_protocol.codecs import JSON
from cellrace_store.schema.commands import Look
from tests.support.lines import winning_line
from tests.support.services import eventually, open_store


class Delayed(Workers):
    """Holds a message back after `hold_next`, until `release`."""

    held = None

    def hold_next(self):
        self.held = asyncio.Future()
        return self.held

    def release(self):
        super()._receive(*self.held.result())

    def _receive(self, *message):
        if self.held and not self.held.done():
            self.held.set_result(message)
        else:
            super()._receive(*message)


class Scene:
    """A solo game on the real services, and a gateway's feeds that follow it."""

    def __init__(self, store, player, room):
        self.workers = Delayed(store, "late")
        analyses, gate = Analyses(Mock(), None, None, ""), Gate("entries", ROOM_ENTRIES)
        self.feeds = Feeds(self.workers, Mock(clock=store.clock), Deliveries(), analyses, gate)
        self.room, self._player = room, player
        self._viewer = Viewer(None, store.clock.today(), {})

    async def watch(self):
        """The `v` of each message that a new spectator gets, as they come."""
        versions = []

        def write(frame, is_binary):
            decoded = json.loads(frame)
            versions.extend(m["v"] for m in (decoded if isinstance(decoded, list) else [decoded]))

        client = Client(SimpleNamespace(write=write), JSON, "", Deliveries())
        await self.feeds.enter(client, self._viewer, Look(self.room, None), 1)
        return versions

    async def move(self, seq):
        v = (await self._player.play(self.room, [winning_line(1)[seq - 1]], seq))["v"]
        await self.until(lambda: self.feeds[self.room].v == v)
        return v

    async def until(self, condition):
        async def holds():
            return condition()

        await eventually(holds)


@pytest.fixture
async def scene(site, connect):
    player = await connect()
    room = (await player.ask("create", mode="solo", deal=1))["room"]
    store = await open_store(f"redis://127.0.0.1:{site.redis.get_connection_kwargs()['port']}")
    scene = Scene(store, player, room)
    running = asyncio.create_task(scene.workers.run())
    yield scene
    running.cancel()
    await asyncio.gather(running, return_exceptions=True)
    await store.close()


async def test_an_address_awaits_few_snapshots_at_once_and_all_are_answered(scene, monkeypatch):
    ask, asking, counts = scene.workers.ask, set(), []

    async def counted(command, on_reply):
        asking.add(on_reply)
        counts.append(len(asking))
        reply = await ask(command, on_reply)
        asking.remove(on_reply)
        return reply

    monkeypatch.setattr(scene.workers, "ask", counted)
    crowd = await asyncio.gather(*(scene.watch() for _ in range(100)))
    await scene.until(lambda: all(crowd))
    assert max(counts) == ROOM_ENTRIES.running_of_an_address


async def test_a_late_broadcast_takes_no_follower_back(scene):
    versions = await scene.watch()
    old = await scene.workers.look(scene.room)
    await scene.move(1)
    scene.workers.on_update(old)
    last = await scene.move(2)
    await scene.until(lambda: last in versions)
    assert versions == [old.v, old.v + 1, last]


async def test_a_late_answer_to_a_catching_up_takes_no_follower_back(scene):
    versions = await scene.watch()
    held = scene.workers.hold_next()
    scene.workers.on_resume([scene.room])
    await held
    await scene.move(1)
    scene.workers.release()
    last = await scene.move(2)
    await scene.until(lambda: last in versions)
    assert versions == [last - 2, last - 1, last]


async def test_a_newcomer_whose_answer_is_late_gets_the_room_as_it_is(scene):
    versions = await scene.watch()
    held = scene.workers.hold_next()
    entering = asyncio.create_task(scene.watch())
    await held
    await scene.move(1)
    scene.workers.release()
    newcomer = await entering
    last = await scene.move(2)
    await scene.until(lambda: last in versions and last in newcomer)
    assert (versions, newcomer) == ([last - 2, last - 1, last], [last - 1, last])


async def test_followers_go_back_with_a_store_that_has_lost_moves(scene):
    versions = await scene.watch()
    stored = await scene.workers.look(scene.room)
    scene.feeds[scene.room].v += 5
    scene.workers.on_update(stored)
    await scene.until(lambda: len(versions) == 2)
    assert versions == [stored.v, stored.v]
    assert await scene.move(1) == stored.v + 1
