"""Leases, epochs and the commit."""

import msgspec
import pytest

from cellrace_store.errors import LeaseLost
from cellrace_store.keys import PartitionKeys
from cellrace_store.lifetimes import FOREVER
from cellrace_store.partition.commit import Commit
from cellrace_store.partition.lease import Lease
from cellrace_store.partition.sender import Sender
from cellrace_store.schema.commands import Tick
from cellrace_store.schema.updates import Answer, Noted, Update, Version

KEYS = PartitionKeys(0)


@pytest.fixture
def acquire(store):
    return lambda worker: Lease.acquire(store.connection, 0, worker)


@pytest.fixture
async def sender(store):
    made = Sender(store.connection, on_failure=lambda commands, cause: pytest.fail(cause))
    yield made
    made.close()


async def read(lease):
    lease.stream.look_again()
    while not (entries := await lease.read()):
        lease.stream.look_again()
    return [command.room for _, commands in entries for command in commands]


def writing(text):
    batch = Commit(KEYS)
    batch.write_log("0-room", text, FOREVER)
    return batch


async def test_a_held_lease_is_not_given_to_another_worker_until_it_is_released(acquire):
    first = await acquire("a")
    assert await acquire("b") is None
    await first.release()
    assert (await acquire("b")).epoch > first.epoch


async def test_a_commit_under_an_old_epoch_writes_nothing(acquire, store):
    old = await acquire("a")
    await store.connection.call("DEL", KEYS.lease)
    new = await acquire("b")
    with pytest.raises(LeaseLost):
        await old.commit(writing(b"old"))
    assert await new.logs(["0-room"]) == [None]
    assert await store.connection.call("GET", KEYS.lease) == b"b"


async def test_the_next_owner_reads_exactly_what_was_not_committed(acquire, sender, store):
    first = await acquire("a")
    sender.send(0, Tick("committed", None))
    assert await read(first) == ["committed"]
    await first.commit(writing(b"log"))
    assert await store.connection.call("XLEN", KEYS.commands) == 0
    sender.send(0, Tick("only read", None))
    assert await read(first) == ["only read"]
    assert await read(await acquire("a")) == ["only read"]


async def test_a_commit_may_be_larger_than_luas_stack(acquire):
    lease, batch = await acquire("a"), Commit(KEYS)
    for number in range(9000):
        batch.append_log(f"0-{number}", b"move")
        batch.set_deadline(f"0-{number}", 1_900_000_000_001)
    await lease.commit(batch)
    assert await lease.logs(["0-8999"]) == [b"move"]
    assert set((await lease.deadlines()).values()) == {1_900_000_000_001}


def test_updates_share_a_message_unless_that_would_reorder_those_of_a_room():
    batch = Commit(KEYS)
    batch.publish(
        [
            ("g", "a", Answer(1, Noted())),
            (None, "a", Version("a", 1)),
            ("g", "b", Answer(2, Noted())),
            ("g", "a", Answer(3, Noted())),
        ]
    )
    assert len(batch.publications) == 2 * 3
    assert [
        getattr(event, "request", "event")
        for event in [
            e
            for data in batch.publications[1::2]
            for e in msgspec.msgpack.decode(data, type=list[Update])
        ]
    ] == [1, 2, "event", 3]
