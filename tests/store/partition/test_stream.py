"""A worker's reading of a stream, whose announcements may be lost, late or false."""

import asyncio

import pytest

from cellrace_store.errors import LeaseLost
from cellrace_store.keys import PartitionKeys
from cellrace_store.partition.commit import Commit
from cellrace_store.partition.lease import Lease
from cellrace_store.partition.sender import LONGEST_GAP, WRITES_UNDER_WAY, Sender, deliver
from cellrace_store.schema.commands import Tick
from tests.support.services import eventually, open_store

KEYS = PartitionKeys(0)


@pytest.fixture
async def announce(store):
    """Adds an entry, and returns its announcement."""
    heard = []
    link = await store.connection.link(None, lambda channel, message: heard.append(message))
    await link.call("SSUBSCRIBE", KEYS.commands + store.connection.channel_suffix)

    async def announce(name):
        await deliver(store.connection, [Tick(f"0-{name}", None)])
        await link.call("PING")
        return heard.pop()

    return announce


@pytest.fixture
async def lease(store):
    held = await Lease.acquire(store.connection, 0, "worker")
    assert await held.read() == []
    return held


async def names_after(lease, *announcements):
    for announcement in announcements:
        lease.stream.hear(announcement)
    return [each.room[2:] for _, commands in await lease.read() for each in commands]


async def test_each_entry_is_read_once_and_in_order_whatever_is_announced(lease, announce):
    a, _, c, d = [await announce(name) for name in "abcd"]
    assert await names_after(lease, a, a, c) == ["a", "b", "c", "d"]
    assert await names_after(lease, d, await announce("e")) == ["e"]
    await announce("f")
    lease.stream.look_again()
    assert await names_after(lease) == ["f"]


async def test_an_entry_that_the_stream_does_not_have_is_not_committed(lease, announce, store):
    announcement = await announce("a")
    await store.connection.call("DEL", KEYS.commands)
    assert await names_after(lease, announcement) == ["a"]
    with pytest.raises(LeaseLost):
        await lease.commit(Commit(KEYS))


@pytest.mark.parametrize("is_same_id", [True, False])
async def test_another_stream_s_entry_is_not_committed_with_this_one_s(lease, announce, is_same_id):
    own = await announce("a")
    entry_id = own.partition(b" ")[0]
    foreign = own.replace(b"0-a", b"0-z").replace(entry_id, entry_id if is_same_id else b"1-0")
    assert (await names_after(lease, foreign, own))[0] == "z"
    with pytest.raises(LeaseLost):
        await lease.commit(Commit(KEYS))


@pytest.mark.parametrize("is_sent_first", [True, False])
async def test_no_entry_is_skipped_when_the_cursor_is_ahead_of_redis_s_clock(
    store, announce, is_sent_first
):
    await store.connection.call("HSET", KEYS.state, "cursor", "4000000000000-0")
    early = is_sent_first and await announce("a")
    lease = await Lease.acquire(store.connection, 0, "worker")
    assert await names_after(lease, early or await announce("a")) == ["a"]


async def test_only_a_command_that_a_worker_is_there_for_skips_the_disk(new_redis):
    server = new_redis()
    store = await open_store(server.url)
    sender = Sender(store.connection, on_failure=lambda commands, cause: pytest.fail(cause))

    async def send(name, length):
        async def has_come():
            return await store.connection.call("XLEN", KEYS.commands) == length

        sender.send(0, Tick(f"0-{name}", None))
        await eventually(has_come)

    await send("no worker", 1)
    await store.connection.call("SET", KEYS.lease, "worker")
    await send("skips", 2)
    await deliver(store.connection, [Tick("0-a result", None)])
    await store.close()
    server.kill()
    server.start()
    store = await open_store(server.url)
    lease = await Lease.acquire(store.connection, 0, "worker")
    assert await names_after(lease) == ["no worker", "a result"]
    await store.close()


async def test_a_few_writes_go_ahead_of_their_answers_and_all_keep_their_order(new_redis):
    server = new_redis()
    store, other = await open_store(server.url), await open_store(server.url)
    sender = Sender(store.connection, on_failure=lambda commands, cause: pytest.fail(cause))
    names = [str(number) for number in range(WRITES_UNDER_WAY + 3)]

    async def have_come():
        return await other.connection.call("XLEN", KEYS.commands) == WRITES_UNDER_WAY + 1

    await other.connection.call("CLIENT", "PAUSE", 10_000, "WRITE")
    for name in names:
        sender.send(0, Tick(f"0-{name}", None))
        await asyncio.sleep(2 * LONGEST_GAP)
    await other.connection.call("CLIENT", "UNPAUSE")
    await eventually(have_come)
    assert await names_after(await Lease.acquire(other.connection, 0, "worker")) == names
    await store.close()
    await other.close()
