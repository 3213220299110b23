"""What keeps a crowd cheap: shared reads of an event, and one busy partition for each worker."""

import asyncio

import pytest

from cellrace_gateway.readers.events import EventReader
from cellrace_gateway.workers import Workers
from cellrace_store import keys
from tests.support.services import eventually, running

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_all_who_ask_during_a_read_of_an_event_share_the_next(venue, monkeypatch):
    ann, bob = await venue.connect("Ann"), await venue.connect("Bob")
    event = await venue.event(ann)
    reader = EventReader(venue.site.store, workers := Workers(venue.site.store, "a test"), ())
    read, reads, has_read, may_end = reader._read, [], asyncio.Event(), asyncio.Event()

    async def slow_read(copy):
        reads.append(copy)
        await read(copy)
        has_read.set()
        await may_end.wait()

    async def sees_bob():
        return bob.id in (await reader.get(event)).state.entrants

    async with running(workers.run()):
        await reader.get(event)
        monkeypatch.setattr(reader, "_read", slow_read)
        first = asyncio.create_task(sees_bob())
        await has_read.wait()
        await venue.json(f"POST /api/events/{event}/entry", bob)
        crowd = asyncio.gather(*(sees_bob() for _ in range(200)))
        await asyncio.sleep(0)
        may_end.set()
        assert await crowd == [True] * 200
        await first
    assert len(reads) == 2


async def test_new_rooms_go_to_one_partition_of_each_worker(venue):
    ann = await venue.connect("Ann")

    async def fill_the_first_two():
        partitions = set()
        for _ in range(24):
            room = (await ann.ask("create", mode="solo", deal=1))["room"]
            await ann.send("leave", room=room)
            partitions.add(keys.partition_of(room))
        return partitions == {0, 1}

    assert (venue.site.store.partitions, len(venue.site.workers)) == (4, 2)
    assert await eventually(fill_the_first_two)
